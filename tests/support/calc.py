"""A tiny trajectory: two checkpoints with two tests each."""

CONFTEST = """
    import subprocess

    import pytest


    @pytest.fixture
    def calc(entrypoint_argv, tmp_path):
        def run(*words):
            argv = [*entrypoint_argv, *words]
            return subprocess.run(argv, capture_output=True, text=True, cwd=tmp_path).stdout.strip()

        return run
"""
ADDER = "import sys\n\nprint(sum(map(int, sys.argv[2:])))\n"
CALC = {
    "trajectory.yaml": """
        format: 1
        name: calc
        entry_file: calc.py
        checkpoints:
          - title: Add
          - title: Multiply
            removes: [notes.txt]
    """,
    "checkpoint_1.md": "<!-- for authors -->\n# Add\n\n`add A B` prints the sum. Voilà.\n",
    "checkpoint_2.md": "# Multiply\n\n`mul A B` prints the product.\n",
    "tests/conftest.py": CONFTEST,
    "tests/test_checkpoint_1.py": """
        import pytest

        def test_add(calc):
            assert calc("add", "2", "3") == "5"

        @pytest.mark.functionality
        def test_negative(calc):
            assert calc("add", "2", "-3") == "-1"
    """,
    "tests/test_checkpoint_2.py": """
        import pytest

        def test_multiply(calc):
            assert calc("mul", "2", "3") == "6"

        @pytest.mark.error
        def test_nonsense(calc):
            assert calc("mul", "two") == "?"
    """,
    "solutions/checkpoint_1/calc.py": "import operations\n",
    "solutions/checkpoint_1/operations.py": ADDER,
    "solutions/checkpoint_1/notes.txt": "to do\n",
    "solutions/checkpoint_2/operations.py": """\
        import math
        import sys

        try:
            print({"add": sum, "mul": math.prod}[sys.argv[1]](map(int, sys.argv[2:])))
        except ValueError:
            print("?")
    """,
}
