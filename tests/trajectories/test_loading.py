import pytest

from tests.support.calc import CALC
from tests.support.files import ALIASES, write
from trajectories import TrajectoryError, load_trajectories
from trajectories.prompts import DEFAULT_TEMPLATE, load_template, render_prompt

HEAD = "format: 1\nentry_file: calc.py\n"
STEPS = "checkpoints:\n  - title: One\n  - title: Two\n"
PROBLEM = {
    "config.yaml": """
        name: sums
        version: 1
        entry_file: main
        timeout: 7
        static_assets: {tables: {path: data}}
        checkpoints:
          checkpoint_2: {order: 2, timeout: 9, include_prior_tests: false}
          checkpoint_1: {order: 1, state: Draft}
    """,
    "checkpoint_1.md": "<!-- keep\nout -->\nRun `%%%ENTRYPOINT:entry_command%%%`.",
    "checkpoint_2.md": "Edit %%%ENTRYPOINT:entry_file%%%. <!-- stays -->",
    "data/table.txt": "1",
    "tests/test_checkpoint_1.py": "",
    "tests/test_checkpoint_2.py": "",
}


def test_own_format(calc):
    [trajectory] = load_trajectories(calc)
    first, second = trajectory.checkpoints
    assert first.spec == "# Add\n\n`add A B` prints the sum. Voilà."
    assert second.removes == ("notes.txt",)
    assert trajectory.test_files(second) == ["test_checkpoint_1.py", "test_checkpoint_2.py"]


def test_scbench_problem(tmp_path):
    [problem] = load_trajectories(write(tmp_path, PROBLEM))
    first, second = problem.checkpoints
    assert (first.spec, second.spec) == ("Run `python main.py`.", "Edit main.py. <!-- stays -->")
    assert (first.test_timeout, second.test_timeout) == (7, 9)
    assert problem.test_files(second) == ["test_checkpoint_2.py"]
    assert (problem.python, problem.assets) == ("3.12", {"tables": "data"})


def test_folder_of_both_formats(calc, tmp_path):
    write(tmp_path / "sums", PROBLEM)
    write(tmp_path, {"scripts/tests/test_tool.py": "", "README.md": ""})
    assert [each.name for each in load_trajectories(tmp_path)] == ["calc", "sums"]


def test_a_child_without_settings_is_not_passed_over(calc, tmp_path):
    write(tmp_path, {"half/checkpoint_1.md": "spec"})
    with pytest.raises(TrajectoryError, match="half: no trajectory here"):
        load_trajectories(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bom_crlf_and_odd_paths_change_nothing(encoding, calc, tmp_path):
    saved = write(tmp_path / "mon dossier é", CALC)
    for path in [saved / "trajectory.yaml", *saved.glob("*.md")]:
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    [clean], [other] = load_trajectories(calc), load_trajectories(saved)
    assert other.digest == clean.digest


@pytest.mark.parametrize("file", ["checkpoint_2.md", "tests/conftest.py", "starter/new.py"])
def test_digest_follows_content(file, calc):
    before = load_trajectories(calc)[0].digest
    write(calc, {"tests/__pycache__/conftest.pyc": "stale"})
    assert load_trajectories(calc)[0].digest == before
    assert load_trajectories(write(calc, {file: "changed"}))[0].digest != before


def test_scalars_are_read_as_people_mean_them(calc):
    text = HEAD + 'python: 3.10\ntimeout: "5"\ndescription:\n' + STEPS
    [trajectory] = load_trajectories(write(calc, {"trajectory.yaml": text}))
    assert (trajectory.python, trajectory.checkpoints[0].test_timeout) == ("3.10", 5)


def test_a_key_in_braces_may_be_left_empty(calc):
    text = HEAD + "checkpoints: [{title: 'a, b', timeout: }, {timeout: , title: c}]"
    [trajectory] = load_trajectories(write(calc, {"trajectory.yaml": text}))
    assert [step.test_timeout for step in trajectory.checkpoints] == [30, 30]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "timeuot: 5\n" + STEPS, ":3: unknown key 'timeuot'. Did you mean 'timeout'?"),
        (HEAD + STEPS + "    colour: red\n", ":6: unknown key 'colour'. Choose from: title,"),
        (HEAD + "timeout: soon\n" + STEPS, ":3: timeout: Input should be a valid number"),
        (HEAD + "timeout: 0\n" + STEPS, ":3: timeout: Input should be greater than 0"),
        (HEAD + "format: 1\n" + STEPS, ":3: 'format' is given twice"),
        (HEAD + "name: ../up\n" + STEPS, "'../up' cannot be a name"),
        (HEAD + "test_dependencies: [-e .]\n" + STEPS, "'-e .' must name a package"),
        (HEAD + STEPS + "    removes: [../x]\n", ":6: removes: '../x' must be a relative path"),
        (HEAD + "checkpoints:\n  - title: One\n", "lists only 1 checkpoints"),
        (HEAD + "checkpoints: []\n", ":3: checkpoints: List should have at least 1 item"),
        ("format: 1\n" + STEPS, "the key 'entry_file' is missing"),
        ("format: 2\nentry_file: a.py\n" + STEPS, "Upgrade it to read 2"),
        ("format: 1\n\tname: x\n", ":2: this is not valid YAML"),
        ("format: 1\nname:\xa0x\nentry_file: a.py\n", ":2: a no-break space follows"),
        ("- a list\n", "expected `key: value` lines"),
        ("loop: &a [*a]\n", "with its aliases written out"),
        pytest.param(ALIASES, "with its aliases written out", id="nested aliases"),
        pytest.param("a: " + "[" * 5000, "this is not plain YAML", id="deep nesting"),
        pytest.param("#" * (2 << 20), "larger than the limit of 1 MiB", id="large"),
        (HEAD + "timeuot:\n" + STEPS, ":3: unknown key 'timeuot'"),
        (HEAD + "checkpoints: [{title: a, timeout: 1,5}]", ":3: a comma inside {...} ends a value"),
        (HEAD + "checkpoints: [{title: Add, subtract }]", "so 'subtract' stands alone"),
        (HEAD + "description: {{ x }}\n" + STEPS, ":3: a list or {...} stands where a key"),
        (b"name: caf\xe9\n", "Save it as UTF-8"),
    ],
)
def test_bad_settings_name_the_file_and_the_mend(text, message, calc):
    with pytest.raises(TrajectoryError) as caught:
        load_trajectories(write(calc, {"trajectory.yaml": text}))
    assert message in str(caught.value)
    assert str(calc) in str(caught.value)


@pytest.mark.parametrize("file", ["checkpoint_2.md", "tests/test_checkpoint_2.py"])
def test_missing_file(file, calc):
    (calc / file).unlink()
    with pytest.raises(TrajectoryError, match=f"{file}: .* missing"):
        load_trajectories(calc)


def test_unknown_name_gets_a_suggestion():
    with pytest.raises(TrajectoryError, match="Did you mean 'tally'"):
        load_trajectories("taly")


@pytest.mark.parametrize("earlier", [False, True])
def test_earlier_specs_are_shown_only_on_request(earlier, calc):
    [trajectory] = load_trajectories(calc)
    template = load_template(DEFAULT_TEMPLATE, trajectory, earlier_specs=earlier)
    prompt = render_prompt(template, trajectory, trajectory.checkpoints[1], earlier_specs=earlier)
    assert "prints the product" in prompt
    assert ("prints the sum" in prompt) is earlier


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ spek }}", "'spek' is undefined"),
        ("{% if %}", "this template fails"),
        ("Do it.", "lacks the spec"),
        ("{{ spec }}", "lacks the earlier specs"),
    ],
)
def test_bad_template(template, message, calc, tmp_path):
    write(tmp_path, {"prompt.txt": template})
    with pytest.raises(TrajectoryError, match=message):
        load_template(tmp_path / "prompt.txt", load_trajectories(calc)[0], earlier_specs=True)
