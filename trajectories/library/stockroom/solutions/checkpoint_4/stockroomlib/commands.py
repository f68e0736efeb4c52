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
        view = reports.View(catalogue, records.old_log, journal.ledger, dates.or_today(date))
        return report(view, **given)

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
    def movement(kind: str, arguments: Readers, **options: Any) -> Command:
        return Command(partial(journal.enter, kind), arguments, {"date": dates.parse, **options})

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
    }


def _reports(catalogue: Catalogue, show: Callable[..., list[str]]) -> dict[str, Command]:
    item, at, date = {"sku": catalogue.item}, {"at": catalogue.location}, {"date": dates.parse}
    return {
        "list": Command(partial(show, reports.listing), {}, at),
        "low": Command(partial(show, reports.low), {}, at),
        "history": Command(partial(show, reports.history), item, at),
        "where": Command(partial(show, reports.where), item, {}),
        "lots": Command(partial(show, reports.lots), item, at),
        "buildable": Command(partial(show, reports.buildable), {"kit": catalogue.kit}, at | date),
        "expiring": Command(partial(show, reports.expiring), {}, {"within": fields.number} | date),
    }
