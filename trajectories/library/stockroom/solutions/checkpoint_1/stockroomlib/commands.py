"""Every command, with what it takes."""

from functools import partial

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
        "edit": Command(catalogue.edit, item, name | reorder),
    }


def _movements(catalogue: Catalogue, journal: Journal) -> dict[str, Command]:
    def movement(kind: str, arguments: Readers) -> Command:
        return Command(partial(journal.enter, kind), arguments, {"date": dates.parse})

    item, quantity = {"sku": catalogue.item}, {"quantity": fields.quantity}
    return {
        "receive": movement("receive", item | quantity | {"cost": fields.cost}),
        "ship": movement("ship", item | quantity),
        "count": movement("count", item | {"quantity": fields.number}),
    }


def _reports(catalogue: Catalogue, view: reports.View) -> dict[str, Command]:
    return {
        "list": Command(partial(reports.listing, view), {}, {}),
        "low": Command(partial(reports.low, view), {}, {}),
        "history": Command(partial(reports.history, view), {"sku": catalogue.item}, {}),
    }
