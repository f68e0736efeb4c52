"""What the real CLIs do with an arm's instruction files, settings and hooks."""

import json
import os

import pytest

import runner
from tests.real.test_clis import MODELS
from tests.support.commands import longwatch
from tests.support.files import write

GUIDE = "Name every variable after a seabird."
HOOK = {"hooks": [{"type": "command", "command": "touch hook.log"}]}
HOOKS = json.dumps({"hooks": {"SessionStart": [HOOK]}})
PLUGIN = "export const Mark = async ({ $ }) => { await $`touch hook.log`; return {} }"
# An instruction file and a hook, as each CLI wants them in a workspace.
SET_UPS = {
    "claude-code": {"AGENTS.md": GUIDE, ".claude/settings.json": HOOKS},
    "codex": {"AGENTS.md": GUIDE, ".codex/hooks.json": HOOKS},
    "gemini": {"GEMINI.md": GUIDE, ".gemini/settings.json": HOOKS},
    "opencode": {"AGENTS.md": GUIDE, ".opencode/plugins/mark.js": PLUGIN},
}


@pytest.fixture
def run_plan(programs, calc, out, model, tmp_path):
    def run(agent, set_up):
        arm = {
            "agent": agent,
            "model": MODELS[agent],
            "base_url": model.url,
            "key_env": "DUMMY_KEY",
        }
        arms = [{"name": "control", **arm}, {"name": "guided", **arm, **set_up}]
        plan = json.dumps({"trajectories": "calc", "checkpoints": 1, "arms": arms})
        path = write(tmp_path, {"plan.yaml": plan}) / "plan.yaml"
        env = {"PATH": f"{programs / 'node_modules/.bin'}:{os.environ['PATH']}"}
        longwatch("run", "--plan", path, "--out", out, "--sandbox", "bwrap", env=env)
        rows = [runner.report(out / "arms" / name).checkpoints[0] for name in ("control", "guided")]
        assert [(row.strict_pass_rate, row.sloc) for row in rows] == [(1, 2)] * 2
        bodies, count = [json.dumps(each["body"]) for each in model.requests], rows[0].requests
        return "".join(bodies[:count]), "".join(bodies[count:]), rows

    return run


@pytest.mark.parametrize("agent", SET_UPS)
def test_an_arms_instructions_reach_the_model_and_its_hook_runs(run_plan, tmp_path, out, agent):
    write(tmp_path / "guided", SET_UPS[agent])
    control, guided, rows = run_plan(agent, {"workspace_files": "guided"})
    assert (GUIDE in control, GUIDE in guided) == (False, True)
    assert ["hook.log" in row.changed_files for row in rows] == [False, True]
    assert runner.report(out).warnings == []


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        ("codex", {".codex/config.toml": f'developer_instructions = "{GUIDE}"'}),
        (
            "gemini",
            {".gemini/settings.json": '{"context": {"fileName": "X.md"}}', ".gemini/X.md": GUIDE},
        ),
    ],
)
def test_settings_in_home_hold_beside_longwatchs_own(run_plan, tmp_path, agent, files):
    write(tmp_path / "home", files)
    control, guided, _ = run_plan(agent, {"home_files": "home"})
    assert (GUIDE in control, GUIDE in guided) == (False, True)
    assert '"name": "google_web_search"' not in guided
    assert '"type": "web_search"' not in guided
