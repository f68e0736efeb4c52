import json

import pytest

from tests.support.commands import counts, run

pytestmark = pytest.mark.timeout(1800)

PROBLEMS = [
    *("cfgpipe", "code_search", "database_migration", "dynamic_config_service_api"),
    *("env_manager", "etl_pipeline", "file_backup", "log_query"),
]
REPLAYS = [
    ("baseline_20260603T0121", "code_search"),
    ("baseline_20260603T1458", "etl_pipeline"),
    ("baseline_20260603T1623", "dynamic_config_service_api"),
    ("baseline_20260604T1405", "l2m"),
    ("baseline_20260604T1405", "log_query"),
    ("just-solve_none_20260531T1813", "file_backup"),
    ("just-solve_none_20260601T2146", "database_migration"),
    ("just-solve_none_20260601T2146", "forge"),
]


@pytest.mark.parametrize("name", PROBLEMS)
def test_reference_counts(name, problems, oracle, out):
    expected = oracle("reference-test-counts")[name]
    rows = run(problems / name, "reference", out)
    assert {f"checkpoint_{row['checkpoint']}": counts(row) for row in rows} == expected


@pytest.mark.parametrize("name", PROBLEMS)
def test_empty_workspace_counts(name, problems, oracle, out):
    expected = oracle("noise-floor")[name]["empty"]
    assert counts(run(problems / name, "null", out, "--checkpoints", 1)[0]) == expected


@pytest.mark.parametrize(("recording", "name"), REPLAYS)
def test_replayed_counts(recording, name, problems, recorded_runs, out):
    folder = recorded_runs / f"claude_code-2.0.51_{recording}" / name
    files = sorted(folder.glob("checkpoint_*/evaluation.json"))
    rows = run(problems / name, f"replay:{folder}", out, "--checkpoints", len(files))
    assert [counts(row) for row in rows] == [_recorded_counts(file) for file in files]


def _recorded_counts(file):
    evaluation = json.loads(file.read_text())
    passed, total = evaluation["pass_counts"], evaluation["total_counts"]
    return {
        group.lower(): f"{passed.get(group, 0)}/{total.get(group, 0)}"
        for group in ("Core", "Functionality", "Error", "Regression")
    }
