"""Short lists for the terminal: trajectories, and the state of the machine."""

from collections.abc import Iterable

from rich.console import Group
from rich.table import Table

from runner.doctor import Check
from runner.reports.terminal import plain
from trajectories import Trajectory


def trajectory_list(trajectories: Iterable[Trajectory]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("name", no_wrap=True)
    table.add_column("checkpoints", justify="right")
    table.add_column("description")
    for each in trajectories:
        table.add_row(plain(each.name), str(len(each.checkpoints)), plain(each.description))
    return table


def check_list(checks: Iterable[Check]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for check in checks:
        if check.mend is None:
            table.add_row(plain("ok", "green"), check.subject, plain(check.state))
        else:
            verdict = plain("missing", "red" if check.required else "yellow")
            table.add_row(
                verdict, check.subject, Group(plain(check.state), plain(check.mend, "bold"))
            )
    return table
