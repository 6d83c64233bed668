"""Cells that hold a list or a mapping, as JSON, Python, R or PostgreSQL write them."""

import ast
import json
import re
from typing import Any

from lsprof.importing.names import has_word

_ITEM = re.compile(r"""u?'((?:[^'\\]|\\.)*)'(?=\s|,|$)|u?"((?:[^"\\]|\\.)*)"(?=\s|,|$)|([^,\s][^,]*)""")
_TAG_KEYS = ("tag", "name", "title", "label", "text", "value", "alias", "id")
_COUNT_KEYS = ("count", "weight", "n")
Item = tuple[str, float]


def items_as_json(cell: str) -> str:
    text = json.dumps([{"tag": tag, "n": count} for tag, count in items(cell)], ensure_ascii=False)
    return text.encode(errors="replace").decode()  # text that was cut short may end in half an emoji


def items(cell: str) -> list[Item]:
    """The tags in a cell, each with its count."""
    if cell == "character(0)":
        return []
    cell = cell.removeprefix("c")
    for parse in (json.loads, ast.literal_eval):
        # Python would join the strings of NumPy's ['a' 'b'], and plain lists need no parser.
        if parse is ast.literal_eval and not re.search(r"""^.\s*[(\[{]|['"]\s*:""", cell):
            break
        try:
            value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, dict):
            return [item for key, detail in value.items() for item in _entry(str(key), detail)]
        if isinstance(value, list | tuple | set):
            return [item for member in value for item in _member(member)]
    found = _ITEM.findall(cell[1:-1])
    return [
        (re.sub(r"""\\(['"\\])""", r"\1", a or b) or bare, 1)
        for a, b, bare in found
        if bare.strip() != "None"
    ]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _entry(key: str, value: Any) -> list[Item]:
    """{"oil": 3} is a count, {"wifi": true} a tag, and {"cuisine": "thai"} the tag cuisine=thai."""
    if _is_number(value):
        return [(key, value)]
    if value is None or value is False:
        return []
    if value is True:
        return [(key, 1)]
    parts = [] if has_word(key, "personal") else str(value).split(";")
    return [(f"{key}={part.strip()}", 1) for part in parts]


def _member(member: Any) -> list[Item]:
    if isinstance(member, dict) and (key := next((key for key in _TAG_KEYS if key in member), None)):
        count = next((member[key] for key in _COUNT_KEYS if _is_number(member.get(key))), 1)
        return [] if member[key] is None else [(str(member[key]), count)]
    if isinstance(member, list | tuple):
        if len(member) == 2 and _is_number(member[1]):
            return [(str(member[0]), member[1])]
        return [item for inner in member for item in _member(inner)]
    return [] if member is None else [(str(member), 1)]
