"""A small Python project's history, with each kind of commit that mining must tell apart."""

from tests.support.repositories import Repo

_START = {
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n',
    "CHANGELOG.md": "# Changes\n",
    "src/calc/__init__.py": "def add(a, b):\n    return a + b\n",
    "tests/test_calc.py": "import pytest\nfrom calc import add\n\n\ndef test_add():\n"
    "    assert add(1, 2) == 3\n\n\ndef test_add_zero():\n    assert add(1, 0) == 1\n",
}
MULTIPLY = '\n\ndef multiply(a, b):\n    """The product of two numbers."""\n    return a * b\n'
# Each commit's name, its message, and what it appends to the source, the tests and the changelog.
_COMMITS = [
    (
        "multiply",
        "Add multiply (#4711)\n\nIt uses a star.\n\nSigned-off-by: Dev <dev@example.org>",
        MULTIPLY,
        "\n\nfrom calc import multiply\n\n\n@pytest.mark.parametrize('n', [0, 1, 2, 3])\n"
        "def test_multiply(n):\n    assert multiply(n, 2) == n + n\n\n\n"
        "def test_multiply_texts():\n    assert multiply('a', 2) == 'aa'\n",
        "\n- `multiply` gives a product, and repeats a text. Fixes #4710\n",
    ),
    ("negate", "Bring in negate", "\n\ndef negate(a):\n    return -a\n", "", ""),
    (
        "divide",
        "Add divide, which refuses a zero\n\nFollows up on 3f2a9c1d, as people asked for it.",
        "\n\ndef _check(b):\n    if not b:\n"
        "        raise ValueError('nothing goes into zero parts')"
        "\n\n\ndef divide(a, b):\n    _check(b)\n    return a / b\n",
        "\n\nimport os\nfrom calc import _check, divide\n\n\ndef test_divide():\n"
        "    with pytest.raises(ValueError, match='into zero parts'):\n        divide(1, 0)\n\n\n"
        "def test_check():\n    assert _check(1) is None\n\n\n"
        "@pytest.mark.parametrize('n', [os.urandom(8).hex()])\ndef test_unsteady(n):\n"
        "    assert divide(1, 1)\n",
        "",
    ),
    (
        "square",
        "Add square",
        "\n\ndef square(a):\n    return a * a\n",
        "\n\nimport calc\n\n\ndef test_square():\n    assert calc.square(3) == 9\n\n\n"
        "def test_negate():\n    assert calc.negate(1) == -1\n",
        "",
    ),
    (
        "unexplained",
        "wip",
        "\n\nLIMIT = 7\n",
        "\n\ndef test_limit():\n    assert calc.LIMIT == 7\n",
        "",
    ),
]


def calc_history(folder):
    """The repository, and its commits by name."""
    repo, files = Repo(folder), dict(_START)
    commits = {"start": repo.commit(files, "Start")}
    for name, message, *texts in _COMMITS:
        paths = ("src/calc/__init__.py", "tests/test_calc.py", "CHANGELOG.md")
        files |= {path: files[path] + text for path, text in zip(paths, texts, strict=True)}
        commits[name] = repo.commit(files, message)
    repo.git("tag", "v2")
    return repo, commits
