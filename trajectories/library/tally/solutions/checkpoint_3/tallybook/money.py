"""Amounts are whole numbers of a currency's smallest unit, so every calculation is exact."""

import re
from typing import NamedTuple

from tallybook.faults import require


class Currency(NamedTuple):
    code: str
    decimals: int

    def parse(self, word):
        match = re.fullmatch(r"([0-9]+)(?:\.([0-9]+))?", word)
        require(match and len(match[2] or "") <= self.decimals, "bad-amount")
        units = int(match[1] + (match[2] or "").ljust(self.decimals, "0"))
        require(units > 0, "bad-amount")
        return units

    def format(self, units):
        whole, fraction = divmod(abs(units), 10**self.decimals)
        point = f".{fraction:0{self.decimals}}" if self.decimals else ""
        return f"{'-' if units < 0 else ''}{whole}{point}"


# Its empty code sorts first, and adds nothing to an amount.
HOME = Currency("", 2)
