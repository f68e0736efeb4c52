"""Turn CSV rows into the words of journal lines, so that one parser serves both."""

import csv

from tallybook.faults import Place, at, require

_REQUIRED = {"date", "kind", "payer", "amount", "people"}
_LINKS = {"expense": "for", "payment": "to"}


def csv_words(path, lines):
    header, *rows = (
        [cell.strip() for cell in row] for row in csv.reader(lines, skipinitialspace=True)
    )
    with at(Place(path, 1)):
        require(_REQUIRED.issubset(header), "bad-header")
    for number, cells in enumerate(rows, 2):
        if any(cells):
            with at(Place(path, number)):
                words = _words(dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)))
            yield number, words


def _words(row):
    require(row["kind"] in _LINKS, "bad-entry")
    amount = row["amount"] + row.get("currency", "")
    people = row["people"].split()
    label = [f"^{row['label']}"] if row.get("label") else []
    return [row["date"], row["kind"], row["payer"], amount, _LINKS[row["kind"]], *people, *label]
