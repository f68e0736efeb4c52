import jsonschema
import pytest
import yaml

from runner.cli.schema import schema, schema_of
from tests.support.files import ROOT


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [
        ("trajectory", "trajectories/**/trajectory.yaml"),
        ("defects", "trajectories/**/defects.yaml"),
        ("plan", "docs/examples/*.yaml"),
        ("guards", "tests/guards.yaml"),
        ("agent", "runner/agents/clis/*.yaml"),
    ],
)
def test_our_own_files_fit_their_schemas_and_a_wrong_key_does_not(kind, pattern):
    validator = jsonschema.Draft202012Validator(schema_of(kind))
    files = [yaml.safe_load(path.read_bytes()) for path in ROOT.glob(pattern)]
    assert [error.message for file in files for error in validator.iter_errors(file)] == []
    assert not validator.is_valid(files[0] | {"colour": "red"})


@pytest.mark.parametrize("kind", schema.params[0].type.choices)
def test_each_section_and_key_has_help(kind):
    whole = schema_of(kind)
    sections = [whole, *whole["$defs"].values()] if "$defs" in whole else [whole]
    parts = [(each["title"], each) for each in sections]
    parts += [pair for each in sections for pair in each["properties"].items()]
    assert [name for name, part in parts if not part.get("description")] == []
