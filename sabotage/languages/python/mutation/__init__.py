"""Edits of Python code that keep its style. `OPERATORS` lists those that make a defect."""

from itertools import groupby
from operator import attrgetter

from sabotage.languages.python.mutation import calls, conditions, sql, statements, values
from sabotage.languages.python.mutation.sites import Operator

_name = attrgetter("name")
_ALL = [
    each for module in (statements, conditions, calls, values, sql) for each in module.OPERATORS
]

# One name can stand for the same mistake in several forms, such as Python's and SQL's.
OPERATORS: dict[str, tuple[Operator, ...]] = {
    name: tuple(forms) for name, forms in groupby(sorted(_ALL, key=_name), _name)
}
