"""Every command, with what it takes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from stockroomlib import dates, fields, reports
from stockroomlib.catalogue import Catalogue
from stockroomlib.journal import Journal
from stockroomlib.records import Records
from stockroomlib.syntax import Command, Readers


def command_table(records: Records) -> dict[str, Command]:
    catalogue, journal = Catalogue(records), Journal(records)

    def show(report: Callable[..., list[str]], date: str | None = None, **given: Any) -> list[str]:
        day = dates.or_today(date)
        return report(reports.View(catalogue, records.old_log, journal.as_of(day), day), **given)

    return _definitions(catalogue) | _movements(catalogue, journal) | _reports(catalogue, show)


def _definitions(catalogue: Catalogue) -> dict[str, Command]:
    item, name, reorder = {"sku": catalogue.item}, {"name": fields.name}, {"reorder": fields.number}
    return {
        "add": Command(catalogue.add, {"sku": fields.sku} | name, reorder),
        "edit": Command(catalogue.edit, item, name | reorder | {"at": catalogue.location}),
        "location": Command(catalogue.open_location, {"name": fields.location}, {}),
        "kit": Command(catalogue.define, item | {"parts": catalogue.parts}, {}, gathers=True),
    }


def _movements(catalogue: Catalogue, journal: Journal) -> dict[str, Command]:
    def movement(kind: str, arguments: Readers, gathers: bool = False, **options: Any) -> Command:
        return Command(
            partial(journal.enter, kind), arguments, {"date": dates.parse, **options}, gathers
        )

    item, quantity, place = (
        {"sku": catalogue.item},
        {"quantity": fields.quantity},
        catalogue.location,
    )
    kits = {"kit": catalogue.kit} | quantity
    return {
        "receive": movement(
            "receive", item | quantity | {"cost": fields.cost}, at=place, expires=dates.parse
        ),
        "ship": movement("ship", item | quantity, at=catalogue.route),
        "count": movement("count", item | {"quantity": fields.number}, at=place),
        "move": movement("move", item | quantity | {"source": place, "target": place}),
        "build": movement("build", kits, at=place),
        "unbuild": movement("unbuild", kits, at=place),
        "scrap": movement("scrap", item, at=place),
        "order": movement(
            "order", {"items": catalogue.parts}, gathers=True, at=place, priority=fields.number
        ),
        "fulfil": movement("fulfil", {"ref": str}),
        "cancel": movement("cancel", {"ref": str}),
        "void": Command(journal.void, {"ref": str}, {}),
    }


def _reports(catalogue: Catalogue, show: Callable[..., list[str]]) -> dict[str, Command]:
    item, at, date = {"sku": catalogue.item}, {"at": catalogue.location}, {"date": dates.parse}
    return {
        "list": Command(partial(show, reports.listing), {}, at | date),
        "low": Command(partial(show, reports.low), {}, at | date),
        "history": Command(partial(show, reports.history), item, at | date),
        "where": Command(partial(show, reports.where), item, date),
        "lots": Command(partial(show, reports.lots), item, at | date),
        "buildable": Command(partial(show, reports.buildable), {"kit": catalogue.kit}, at | date),
        "expiring": Command(partial(show, reports.expiring), {}, {"within": fields.number} | date),
        "orders": Command(partial(show, reports.orders), {}, at | date),
    }
