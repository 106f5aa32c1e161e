"""A check's measurements, which may be any JSON, as lines and tables."""

import json
from decimal import Context
from textwrap import shorten

from markupsafe import Markup, escape
from pydantic import JsonValue

from theory.report.text import number, setting

_MOST_ENTRIES = 40
_DEEPEST = 3
_DIGITS = 6


def measurement(value: JsonValue, depth: int = 0) -> Markup:
    if isinstance(value, bool):
        return Markup("yes" if value else "no")
    if isinstance(value, str):
        return setting({"inf": "∞", "-inf": "−∞"}.get(value, value))
    if isinstance(value, int) and abs(value) >= 10**15:
        return setting(f"{Context(_DIGITS).normalize(value):e}")
    if not isinstance(value, list | dict):
        return Markup(f"{value:,}") if isinstance(value, int) else number(value, _DIGITS)
    if depth >= _DEEPEST:
        return escape(shorten(json.dumps(value), 200))
    entries = list(value.items() if isinstance(value, dict) else enumerate(value, 1))
    shown, hidden = entries[:_MOST_ENTRIES], len(entries) - _MOST_ENTRIES
    more = f" and {hidden:,} more in results.json" if hidden > 0 else ""
    if matrix := _matrix([each for _, each in shown] if isinstance(value, list) else [], depth):
        return matrix + more
    if table := _table([(str(key), each) for key, each in shown], depth):
        return table + more
    cells = [measurement(each, depth + 1) for _, each in shown]
    if isinstance(value, list):
        return Markup("({})" if depth else "{}").format(Markup(", ").join(cells) + more)
    pair = Markup('<span class="pair"><span>{}:</span> {}</span>')
    keys = (setting(str(key)) for key, _ in shown)
    return Markup(" ").join(map(pair.format, keys, cells)) + more


def _matrix(rows: list[JsonValue], depth: int) -> Markup | None:
    """A table, if they are rows of numbers of one length."""
    lists = [each for each in rows if isinstance(each, list)]
    is_numeric = all(isinstance(entry, int | float) for each in lists for entry in each)
    if len(lists) < max(2, len(rows)) or not is_numeric or len({*map(len, lists)}) > 1:
        return None
    cell, row = Markup('<td class="n">{}</td>'), Markup("<tr>{}</tr>")
    cells = (
        (cell.format(measurement(e, depth + 2)) for e in each[:_MOST_ENTRIES]) for each in lists
    )
    body = Markup().join(row.format(Markup().join(each)) for each in cells)
    return Markup('<div class="scroll"><table class="matrix">{}</table></div>').format(body)


def _table(rows: list[tuple[str, JsonValue]], depth: int) -> Markup | None:
    """A table, if every row is an object with the same keys."""
    records = [each for _, each in rows if isinstance(each, dict)]
    if len(records) < max(2, len(rows)) or any(list(r) != list(records[0]) for r in records):
        return None
    columns = list(records[0])[:_MOST_ENTRIES]
    head = Markup().join(Markup("<th>{}</th>").format(setting(key)) for key in ["", *columns])
    body = Markup().join(
        Markup("<tr><th>{}</th>{}</tr>").format(
            setting(name),
            Markup().join(
                Markup("<td>{}</td>").format(measurement(record[key], depth + 2)) for key in columns
            ),
        )
        for (name, _), record in zip(rows, records, strict=True)
    )
    return Markup(
        '<div class="scroll"><table class="narrow"><thead><tr>{}</tr></thead>{}</table></div>'
    ).format(head, body)
