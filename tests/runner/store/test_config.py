from runner.store.differences import how_it_differs
from runner.store.folders import RunFolder
from tests.support.files import FORMAT_1

MANIFEST = RunFolder(FORMAT_1).manifest()


def test_only_a_setting_that_differs_is_named():
    stored = MANIFEST.config
    assert how_it_differs(stored, stored) is None
    changed = stored.model_copy(update={"memory_limit": 1})
    assert how_it_differs(stored, changed) == f"its memory limit is {stored.memory_limit}, not 1"


def test_a_plain_runs_hash_is_as_it_was_stored():
    assert MANIFEST.config.digest == MANIFEST.config_hash
