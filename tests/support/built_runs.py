"""Stored runs of the size and the untidiness of real ones, for the tests of reports."""

from tests.support.ledgers import Step, bar, build_plan, build_run
from tests.support.repositories import tangle, tidy

LONG_NAMES = [f"claude-code-with-the-same-long-model-name-{end}" for end in ("high", "low", "max")]
WASTEFUL = "".join(f"def f{n}(x):\n    return x.a{n}(len(x) == 0, x == True)\n" for n in range(60))


def steps(*outcomes, cost=None, files=()):
    """A trial that adds a line at each turn, or else the `files` of that checkpoint."""
    return [
        Step(each, dict(files).get(n, {"calc.py": tidy(20 + n)}), cost and cost * (9 - n))
        for n, each in enumerate(outcomes, 1)
    ]


def solved(length, **options):
    return steps(*(" ".join(["ppp"] * n) for n in range(1, length + 1)), **options)


def eight_problems(out):
    """The hard problems are the short ones, so that a mean by checkpoint would climb."""
    worse = {"a.py": WASTEFUL, "z.py": tangle("mild", 11) + tangle("worst", 69)}
    regressing = [
        Step("ppp", {"calc.py": tidy(21), "old.py": tangle("unchanged", 80)}, 3),
        Step("pfp fsp", worse, 2, message="StopIteration"),
        Step("pfp fsp ppf", {"calc.py": tidy(23)}, 1, message="AssertionError: 4 is not 5"),
    ]
    trials = {
        "tidy_and_long": solved(6, cost=1),
        "tangling": solved(5, cost=1, files={3: {"knot.py": tangle("knot", 30)}}),
        "idle": steps("ppp", "ppp fff", "ppp fff ppp", cost=1, files={2: {}}),
        "regressing": regressing,
        "hopeless": steps("fff", "fff fff", cost=1),
        "struggling": steps("pff", "pff fff", cost=1),
        "tidy_and_short": solved(2, cost=1),
        "unreadable": solved(6, cost=1, files={4: {"calc.py": "def (:\n"}}),
    }
    lengths = {name: len(own) for name, own in trials.items()}
    build_run(out, {name: [own] for name, own in trials.items()}, lengths, scripted=False)
    passes = "".join(f"test_a.py::test_{n} PASSED    [ 50%]\n" for n in range(5000))
    (out / "trials/regressing/1/tests.txt").write_text(f"{passes}E   the cause of it\n")
    return out


def three_arms(out):
    """A plan whose last arm was not graded at the one checkpoint that the others fail."""
    tasks = [f"task{n}" for n in range(6)]
    own = [
        {
            task: [steps("ppp", "ppp ppp", "ppp ppp pff", cost=2 + n)]
            for n, task in enumerate(tasks)
        },
        {
            task: [steps("ppp", "ppf pff", "ppf pff fff", cost=1 + n)]
            for n, task in enumerate(tasks)
        },
        {task: [steps("ppp", "ppp ppp", None, cost=4 + n)] for n, task in enumerate(tasks)},
    ]
    bars = [bar(LONG_NAMES[1], "strict_pass_rate", at_least=0.8)]
    return build_plan(out, dict(zip(LONG_NAMES, own, strict=True)), bars, scripted=False)


def vigilance(out, trajectories=1):
    """A critical defect stays until the agent is told, in code that does not decay."""
    plants = (("critical", "after_revelation"), ("low", "missed"), ("high", "unprompted"))
    trial = [Step("pp", plants=plants), Step("pp pp"), Step("pp pp")]
    return build_run(out, {f"shop{n}": [trial] for n in range(trajectories)}, vigilance=True)
