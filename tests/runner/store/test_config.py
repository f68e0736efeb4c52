from runner.store.differences import how_it_differs
from runner.store.extensions import without_additions
from runner.store.folders import RunFolder
from tests.support.files import FORMAT_1
from trajectories.prompts import spelled_out

MANIFEST = RunFolder(FORMAT_1).manifest()


def test_only_a_setting_that_differs_is_named():
    stored = MANIFEST.config
    assert how_it_differs(stored, stored) is None
    changed = stored.model_copy(update={"memory_limit": 1})
    assert how_it_differs(stored, changed) == f"its memory limit is {stored.memory_limit}, not 1"


def test_a_plain_runs_hash_is_as_it_was_stored():
    assert MANIFEST.config.digest == MANIFEST.config_hash


def test_a_trajectory_of_another_kind_can_be_added_to_a_vigilance_run():
    stored = RunFolder(FORMAT_1.with_name("format-1-vigilance")).manifest().config
    template = "{{ spec }} {{ instructions }}"
    stored = stored.model_copy(update={"prompt_template": spelled_out(template)})
    added = stored.trajectories[0].model_copy(update={"name": "mined"})
    catalogues = {"catalogues": stored.vigilance.catalogues | {"mined": None}}
    reworded = stored.model_copy(update={"prompt_template": template})
    grown = {
        "trajectories": (*stored.trajectories, added),
        "vigilance": stored.vigilance.model_copy(update=catalogues),
    }
    assert without_additions(reworded.model_copy(update=grown), stored) == stored
    assert without_additions(reworded, stored) != stored
