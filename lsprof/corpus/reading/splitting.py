"""From the cells of the tag columns to raw tags. Each distinct cell is split once."""

import re
from collections import Counter

from lsprof.corpus.options import MAX_LABEL_LENGTH, MAX_RAW_TAGS
from lsprof.corpus.reading.list_cells import items_as_json
from lsprof.corpus.reading.names import plain
from lsprof.corpus.reading.workspace import Table, Workspace, literal
from lsprof.corpus.report import quoted
from lsprof.errors import InputError

_SAMPLED_CELLS = 20_000
_SEPARATORS = ("|", ";", "\n", ",", ":")  # the least likely to be part of a tag comes first
_TYPED = {"\\n": "\n", "\\t": "\t", "space": " "}
_WITH_COUNT = r"^(.*\S)\s*(?:[:=]\s*(\d+(?:\.\d+)?)|\((\d+)\))$"
_BRACKETED = r"(?s)^\s*(\[.*\]|\{.*\}|\(\s*'.*\))\s*$"
_SPACE = "' ' || chr(9) || chr(10) || chr(13) || chr(160)"
Sample = list[tuple[str, int]]


def cell_sql(table: Table, columns: list[str]) -> str:
    """All of a row's tag cells as one text, each in its own slot."""
    if len(columns) == 1:
        return table.text(columns[0])
    return " || chr(31) || ".join(f"coalesce({table.text(column)}, '')" for column in columns)


def has_tag_sql(cell: str) -> str:
    return rf"""regexp_matches({cell}, '[^\s\pZ\x1f|;,\[\]{{}}"'']')"""


def _share(sample: Sample, pattern: str) -> float:
    return sum(n for cell, n in sample if re.search(pattern, cell)) / max(sum(n for _, n in sample), 1)


def _recurrence(sample: Sample, separator: str) -> float:
    """The share of the pieces that also occur in another cell: high for tags, low for parts of a phrase."""
    pieces = [{piece.strip().casefold() for piece in cell.split(separator)} - {""} for cell, _ in sample]
    cells_with = Counter(piece for cell in pieces for piece in cell)
    cut = [
        piece for (cell, _), found in zip(sample, pieces, strict=True) if separator in cell for piece in found
    ]
    return sum(cells_with[piece] > 1 for piece in cut) / max(len(cut), 1)


def _find_separator(
    work: Workspace, column: str, sample: Sample, one_row_a_user: bool, barred: str
) -> str | None:
    shares = {
        mark: _share(sample, rf"\S\s*{re.escape(mark)}\s*\S") for mark in _SEPARATORS if mark not in barred
    }
    plural = plain(column).endswith("s")

    def separates(mark: str) -> bool:
        share, recurs = shares[mark], _recurrence(sample, mark) >= 0.3
        if mark == ":":
            return (
                share >= 0.5 and recurs and _share(sample, r":\s+\D") >= 0.5 and _share(sample, ":.*:") >= 0.3
            )
        if one_row_a_user:
            return mark in "|;" or plural or recurs or (share >= 0.5 and mark != ",")
        return (
            (share >= 0.5 and (mark != "," or plural or recurs))
            or (plural and recurs)
            or (mark == "|" and recurs)
        )

    fitting = [mark for mark, share in shares.items() if share and separates(mark)]
    best = next((mark for mark in fitting if 4 * shares[mark] >= max(map(shares.__getitem__, fitting))), None)
    if best:
        work.note(f"Split the cells of {column!r} at {best!r}; --split names another separator, or none.")
    elif rival := next((mark for mark, share in shares.items() if share > (0.2 if mark == ":" else 0)), None):
        example = quoted([next(cell for cell, _ in sample if rival in cell)])
        work.note(f"Kept cells of {column!r} such as {example} whole; --split {rival!r} would split them.")
    return best


def _pieces_sql(
    work: Workspace, column: str, part: str, split: str | None, one_row_a_user: bool, barred: str
) -> str:
    """SQL for the `cell`, `tag` and count `n` of each piece of one tag column."""
    sample = work.rows(f"""
        SELECT {part} AS part, sum(n) FROM cells WHERE trim(part) <> '' GROUP BY 1
        ORDER BY hash(part) LIMIT {_SAMPLED_CELLS}""")
    whole = f"SELECT id AS cell, {part} AS tag, 1::DOUBLE AS n FROM cells"
    if split and split.casefold() == "none":
        return whole
    lists = _share(sample, _BRACKETED) >= 0.5
    unlisted = [(cell, n) for cell, n in sample if not (lists and re.search(_BRACKETED, cell))]
    separator = (
        _TYPED.get(split, split) if split else _find_separator(work, column, unlisted, one_row_a_user, barred)
    )
    cut = (
        f"SELECT cell, unnest(string_split(tag, {literal(separator)})) AS tag, n FROM ({{}})"
        if separator
        else "{}"
    )
    if lists:
        listed = f"regexp_matches(tag, {literal(_BRACKETED)})"
        simple = r"""(regexp_full_match(tag, '\[\s*"[^{\[]*\]') AND json_valid(tag))"""
        return f"""
            SELECT cell, unnest(tag->>'$[*]') AS tag, n FROM ({whole}) WHERE {simple}
            UNION ALL SELECT cell, unnest(
                from_json(list_items(trim(tag, {_SPACE})), '[{{"tag": "VARCHAR", "n": "DOUBLE"}}]'), recursive := true)
                FROM ({whole}) WHERE {listed} AND NOT {simple}
            UNION ALL {cut.replace("{}", f"{whole} WHERE NOT regexp_matches({part}, {literal(_BRACKETED)})")}"""
    pieces = cut.replace("{}", whole)
    texts = [
        (text.strip(), n) for cell, n in sample for text in (cell.split(separator) if separator else [cell])
    ]
    if _share([text for text in texts if text[0]], _WITH_COUNT) < 0.8:
        return pieces
    example = quoted([next(text for text, _ in texts if re.search(_WITH_COUNT, text))])
    work.note(
        f"Read the numbers in {column!r}, as in {example}, as counts; --split none keeps cells as they are."
    )
    return f"""
        SELECT cell, coalesce(nullif(m.tag, ''), tag) AS tag, coalesce(try_cast(m.a || m.b AS DOUBLE), 1) AS n
        FROM (SELECT *, regexp_extract(trim(tag), {literal(_WITH_COUNT)}, ['tag', 'a', 'b']) AS m FROM ({pieces}))"""


def split_cells(
    work: Workspace,
    table: Table,
    columns: list[str],
    split: str | None,
    one_row_a_user: bool,
    barred: str = "",
) -> None:
    """Make `cells` (distinct), `pieces` (the raw tags of each cell) and `raw_tags` (distinct).

    Separators in `barred` are not considered unless `split` names one.
    """
    work.store(
        "cells",
        f"""SELECT (row_number() OVER ())::INT AS id, * FROM (
                SELECT {cell_sql(table, columns)} AS cell, count(*) AS n FROM {table.view}
                WHERE NOT {table.overflows} GROUP BY 1)
            WHERE {has_tag_sql("cell")}""",
    )
    work.db.create_function("list_items", items_as_json, side_effects=True)
    parts = (
        ["cell"]
        if len(columns) == 1
        else [f"split_part(cell, chr(31), {at + 1})" for at in range(len(columns))]
    )
    pieces = " UNION ALL ".join(
        f"({_pieces_sql(work, column, part.replace('cell', 'cells.cell'), split, one_row_a_user, barred)})"
        for column, part in zip(columns, parts, strict=True)
    )
    work.store(
        "pieces",
        f"""SELECT * FROM (SELECT cell, nfc_normalize(trim(tag, {_SPACE})) AS tag, n FROM ({pieces}))
            WHERE tag <> '' AND n > 0""",
    )
    work.store(
        "raw_tags",
        "SELECT tag, sum(cells.n)::BIGINT AS n FROM pieces JOIN cells ON pieces.cell = id GROUP BY 1",
    )
    count, longest = work.row("SELECT count(*), coalesce(max_by(tag, (length(tag), tag)), '') FROM raw_tags")
    if len(longest) > MAX_LABEL_LENGTH:
        raise InputError(
            f"The label {quoted([longest])} has {len(longest):,} characters, and the limit is {MAX_LABEL_LENGTH:,}. "
            "Name its separator with --split, or another column with --tag-column."
        )
    if count > MAX_RAW_TAGS:
        raise InputError(
            f"{table.name} has {count:,} distinct raw tags, and the limit is {MAX_RAW_TAGS:,}. "
            "Check --tag-column and --split."
        )
