"""From the words of a line to an entry."""

import datetime
import re

from tallybook.entries import Group, Share, Transfer
from tallybook.faults import Invalid, require
from tallybook.money import Currency

_CODE = "[A-Z]{3}"


def parse_entry(words):
    match words[1:]:
        case ["expense", payer, amount, "for", *people] if people:
            return Transfer("expense", _name(payer), *_money(amount), list(map(_share, people)))
        case ["payment", payer, amount, "to", receiver]:
            require(payer != receiver, "duplicate-name")
            return Transfer("payment", _name(payer), *_money(amount), [Share(_name(receiver))])
        case ["group", name, *members] if members:
            return Group(_marked("@", name), list(map(_member, members)))
        case ["currency", code, decimals]:
            require(re.fullmatch(f"{_CODE} [0-4]", f"{code} {decimals}"), "bad-currency")
            return Currency(code, int(decimals))
    raise Invalid("bad-entry")


def parse_date(word):
    require(re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", word), "bad-date")
    try:
        return datetime.date.fromisoformat(word)
    except ValueError:
        raise Invalid("bad-date") from None


def _money(word):
    return re.fullmatch(f"(.*?)({_CODE}|)", word).groups()


def _share(word):
    name, equals, amount = word.partition("=")
    if equals:
        return Share(_name(name), weight=0, fixed=amount)
    name, star, weight = word.partition("*")
    require(not star or re.fullmatch(r"0*[1-9][0-9]*", weight), "bad-weight")
    return Share(_marked("@", name) if name.startswith("@") else _name(name), int(weight or 1))


def _member(word):
    require("=" not in word and not word.startswith("@"), "bad-entry")
    return _share(word)


def _marked(mark, word):
    require(word.startswith(mark), "bad-name")
    return mark + _name(word[1:])


def _name(word):
    require(re.fullmatch(r"[a-z][a-z0-9_]*", word), "bad-name")
    return word
