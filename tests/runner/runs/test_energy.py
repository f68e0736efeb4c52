"""Energy, from stand-in counters: a library with NVML's functions, and a folder like RAPL's."""

import json
import subprocess
import threading

import pytest

from runner.runs import energy, energy_counters
from runner.store.records import TurnEnd
from tests.support.commands import longwatch, report, run
from tests.support.files import write
from tests.support.sandboxes import SANDBOX

LOCAL = "http://127.0.0.1:1"
# Two accelerators that each draw 50 W, and hold so many MiB.
NVML = r"""
#include <time.h>
typedef unsigned long long big;
int nvmlInitWithFlags(unsigned flags) { return 0; }
int nvmlShutdown(void) { return 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) { *device = &device; return 0; }
int nvmlDeviceGetMemoryInfo(void *device, big *memory) { memory[2] = (big) MIB << 20; return 0; }
int nvmlDeviceGetTotalEnergyConsumption(void *device, big *millijoules) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *millijoules = 50 * (now.tv_sec * 1000ULL + now.tv_nsec / 1000000);
    return 0;
}
"""


class Rapl:
    """A package's counter, which wraps at 100 joules, and two zones that must not be added."""

    def __init__(self, folder):
        self.folder, self.joules = folder, 0
        for zone, name in {"0": "package-0", "0:0": "core", "1": "psys"}.items():
            write(folder / f"intel-rapl:{zone}", {"name": name, "max_energy_range_uj": "100000000"})
        self.use(90)

    def use(self, joules):
        self.joules = (self.joules + joules) % 100
        for zone in self.folder.iterdir():
            write(zone, {"new": str(self.joules * 10**6)}).joinpath("new").replace(
                zone / "energy_uj"
            )
        return TurnEnd()


@pytest.fixture
def rapl(tmp_path, monkeypatch):
    counter = Rapl(tmp_path / "powercap")
    monkeypatch.setenv("LONGWATCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(energy_counters, "POWERCAP", counter.folder)
    monkeypatch.setattr(energy_counters, "_KINDS", [energy_counters._Rapl])
    monkeypatch.setattr(energy, "_stand_idle", lambda: counter.use(2))
    return counter


def test_rapl_counts_its_packages_across_a_wrap(rapl):
    found = energy.with_energy(lambda: rapl.use(30), LOCAL).energy
    assert (found.counter, found.joules, found.accelerator_memory) == ("rapl", 30, None)


def test_turns_that_overlap_have_no_energy_and_the_next_one_has(rapl):
    inner = []

    def outer():
        other = threading.Thread(target=lambda: inner.append(energy.with_energy(TurnEnd, LOCAL)))
        other.start()
        other.join()
        return rapl.use(30)

    ends = [energy.with_energy(outer, LOCAL), *inner]
    assert [(end.energy.reason, end.energy.joules) for end in ends] == [("turns_overlap", None)] * 2
    assert energy.with_energy(lambda: rapl.use(5), LOCAL).energy.joules == 5


def test_what_cannot_be_measured_has_its_reason(rapl):
    def reason(url, turn=TurnEnd):
        return energy.with_energy(turn, url).energy.reason

    assert (reason(None), reason("https://models.invalid")) == ("no_endpoint", "remote_endpoint")
    assert reason(LOCAL) == "counter_failed"
    (rapl.folder / "intel-rapl:0/energy_uj").unlink()
    assert reason(LOCAL) == "no_counter"


def test_a_report_gives_the_reason_in_place_of_the_figures(calc, out):
    [row] = run(calc, "null", out, "--energy", "--checkpoints", 1)
    assert (row["joules"], "no model is asked" in row["energy_reason"]) == (None, True)


@pytest.mark.parametrize(
    ("memory", "verdicts"), [(4000, "passed passed"), (200, "not_measured missed")]
)
def test_a_plan_holds_a_local_model_to_its_energy(calc, out, model, tmp_path, memory, verdicts):
    library = tmp_path / "libnvidia-ml.so.1"
    build = ["cc", "-shared", "-fPIC", f"-DMIB={memory}", "-x", "c", "-o", library, "-"]
    subprocess.run(build, input=NVML, text=True, check=True)
    plan = f"""
        trajectories: calc
        checkpoints: 1
        energy: true
        arms: [{{agent: openai, model: scripted, base_url: "{model.url}"}}]
        bars: [{{metric: idle_watts, at_most: 150}}, {{metric: accelerator_memory, at_least: 2000}}]
    """
    words = ["--plan", write(tmp_path, {"plan.yaml": plan}) / "plan.yaml", "--out", out]
    env = {"LD_LIBRARY_PATH": str(tmp_path), "LONGWATCH_CACHE_DIR": str(tmp_path / "cache")}
    code = int("missed" in verdicts)
    done = longwatch("run", *words, "--sandbox", SANDBOX, "--format=json", env=env, code=code)
    assert " ".join(bar["verdict"] for bar in json.loads(done.stdout)["bars"]) == verdicts
    [row] = report(out / "arms/openai")["checkpoints"]
    assert (row["energy_counter"], row["accelerator_memory"]) == ("nvml", 2 * memory)
    assert row["idle_watts"] == pytest.approx(100, rel=0.1)
    assert row["joules"] >= 99 * row["agent_seconds"]
    assert row["tokens_per_joule"] == row["tokens"]["output"] / row["joules"]
