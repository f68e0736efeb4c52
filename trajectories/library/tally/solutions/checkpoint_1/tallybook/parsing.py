"""From the words of a line to an entry."""

import datetime
import re

from tallybook.entries import Transfer
from tallybook.faults import Invalid, require
from tallybook.money import parse_amount


def parse_entry(words):
    match words[1:]:
        case ["expense", payer, amount, "for", *people] if people:
            return Transfer("expense", _name(payer), parse_amount(amount), list(map(_name, people)))
        case ["payment", payer, amount, "to", receiver]:
            require(payer != receiver, "duplicate-name")
            return Transfer("payment", _name(payer), parse_amount(amount), [_name(receiver)])
    raise Invalid("bad-entry")


def parse_date(word):
    require(re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", word), "bad-date")
    try:
        return datetime.date.fromisoformat(word)
    except ValueError:
        raise Invalid("bad-date") from None


def _name(word):
    require(re.fullmatch(r"[a-z][a-z0-9_]*", word), "bad-name")
    return word
