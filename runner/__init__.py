"""The checkpoint loop, the run store, agents, reports and the command line.

Importing this package stays cheap, since `longwatch --help` does it.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from runner.errors import RunError

if TYPE_CHECKING:
    import pandas

__all__ = ["RunError", "read_tables"]


def read_tables(folder: str | Path) -> "dict[str, pandas.DataFrame]":
    """The tidy tables of a stored run, plan or audit, by the names that --table takes."""
    from runner.reports.data import to_frame
    from runner.reports.views import stored_view

    view = stored_view(Path(folder))
    data = view.data()
    return {name: to_frame(rows(data)) for name, rows in view.tables.items()}
