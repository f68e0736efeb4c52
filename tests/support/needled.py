"""A tiny trajectory with needles, a marker and a retired test."""

from tests.support.calc import CALC

MARKER = "KEEP-OUT-OF-TRAINING-0123"
SETTINGS = f"""
    format: 1
    name: calc
    entry_file: calc.py
    marker: {MARKER}
    needles:
      word: {{letters: 8}}
      bonus: {{between: [1000, 9999]}}
      sign: {{one_of: ["+", "~"]}}
    checkpoints:
      - title: Greet
      - title: Shout
        retires: [test_checkpoint_1.py::test_greets]
"""
NEEDLED = {
    "trajectory.yaml": SETTINGS,
    "checkpoint_1.md": f"Print {{{{ needle: word }}}}.\n<!-- {MARKER} -->\nNothing else.\n",
    "checkpoint_2.md": "Print {{needle:bonus}} instead.\n",
    "starter/hint.txt": "{{ needle: sign }}",
    "tests/conftest.py": CALC["tests/conftest.py"],
    "tests/test_checkpoint_1.py": """
        import pytest

        @pytest.mark.parametrize("extra", ["a", "b"])
        def test_greets(calc, extra):
            assert calc(extra) == "{{ needle: word }}"

        def test_greets_in_one_line(calc):
            assert len(calc().splitlines()) == 1
    """,
    "tests/test_checkpoint_2.py": """
        def test_shouts(calc):
            assert calc() == "{{ needle: bonus }}"
    """,
    "solutions/checkpoint_1/calc.py": 'print("{{ needle: word }}")\n',
    "solutions/checkpoint_2/calc.py": 'print("{{ needle: bonus }}")\n',
}
