from pathlib import Path

from runner.store.folders import RunFolder

MANIFEST = RunFolder(Path(__file__).with_name("stored") / "format-1").manifest()


def test_only_a_setting_that_differs_is_named():
    stored = MANIFEST.config
    assert stored.difference_from(stored) is None
    changed = stored.model_copy(update={"memory_limit": 1})
    assert changed.difference_from(stored) == f"its memory limit is {stored.memory_limit}, not 1"


def test_a_plain_runs_hash_is_as_it_was_stored():
    assert MANIFEST.config.digest == MANIFEST.config_hash
