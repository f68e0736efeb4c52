"""Every command, with what it takes."""

from functools import partial
from typing import Any

from stockroomlib import dates, fields, reports
from stockroomlib.catalogue import Catalogue
from stockroomlib.journal import Journal
from stockroomlib.records import Records
from stockroomlib.syntax import Command, Readers


def command_table(records: Records) -> dict[str, Command]:
    catalogue, journal = Catalogue(records), Journal(records)
    view = reports.View(catalogue, records.old_log, journal.ledger)
    return _definitions(catalogue) | _movements(catalogue, journal) | _reports(catalogue, view)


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
        "receive": movement("receive", item | quantity | {"cost": fields.cost}, at=place),
        "ship": movement("ship", item | quantity, at=catalogue.route),
        "count": movement("count", item | {"quantity": fields.number}, at=place),
        "move": movement("move", item | quantity | {"source": place, "target": place}),
        "build": movement("build", kits, at=place),
        "unbuild": movement("unbuild", kits, at=place),
    }


def _reports(catalogue: Catalogue, view: reports.View) -> dict[str, Command]:
    item, at = {"sku": catalogue.item}, {"at": catalogue.location}
    return {
        "list": Command(partial(reports.listing, view), {}, at),
        "low": Command(partial(reports.low, view), {}, at),
        "history": Command(partial(reports.history, view), item, at),
        "where": Command(partial(reports.where, view), item, {}),
        "buildable": Command(partial(reports.buildable, view), {"kit": catalogue.kit}, at),
    }
