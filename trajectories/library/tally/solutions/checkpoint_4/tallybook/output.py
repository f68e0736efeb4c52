"""Rows as text or as JSON."""

import json

_LINES = {
    "balances": "{name} {amount}{code}\n",
    "settle": "{from} pays {to} {amount}{code}\n",
    "statement": "{date} {kind} {change}{code} {balance}{code}\n",
}


def render(command, rows, form):
    if form == "json":
        return json.dumps(list(rows)) + "\n"
    return "".join(_LINES[command].format(code=row["currency"] or "", **row) for row in rows)
