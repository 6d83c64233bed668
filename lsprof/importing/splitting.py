"""From the cells of the tag columns to raw tags. Each distinct cell is split once."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from lsprof.corpus.report import quoted
from lsprof.errors import InputError, option
from lsprof.importing.list_cells import items_as_json
from lsprof.importing.names import plain
from lsprof.importing.options import MAX_COUNT, MAX_LABEL_LENGTH, MAX_RAW_TAGS
from lsprof.importing.workspace import Table, Workspace, literal

_SAMPLED_CELLS = 20_000
_FEWEST_COMMA_LISTS = 3  # one or two may be tags such as "food, drink"
_SEPARATORS = ("|", ";", "\n", ",", ":")  # the least likely to be part of a tag comes first
_TYPED = {"\\n": "\n", "\\t": "\t", "space": " "}
_WITH_COUNT = r"^(.*\S)\s*(?:[:=]\s*(\d+(?:\.\d+)?)|\((\d+)\))$"
_BRACKETED = r"(?s)^\s*(\[.*\]|\{.*\}|\(\s*'.*\))\s*$"
_SPACE = "' ' || chr(9) || chr(10) || chr(13) || chr(160)"
_JSON_STRINGS = r"""(regexp_full_match(tag, '\[\s*"[^{\[]*\]') AND json_valid(tag))"""
_ITEMS = '[{"tag": "VARCHAR", "n": "DOUBLE"}]'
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


def _pieces(sample: Sample, marks: list[str]) -> Sample:
    cut = re.compile("|".join(map(re.escape, marks))).split
    return [(text.strip(), n) for cell, n in sample for text in cut(cell) if text.strip()]


def _also_separates(sample: Sample, marks: list[str], mark: str) -> bool:
    """Whether what lies between `mark`s is nearly always a tag by itself, as when people type differently."""
    pieces = {text.casefold() for text, _ in _pieces(sample, marks)}
    joined = [(text, 1) for text in pieces if mark in text]
    parts = [text in pieces for text, _ in _pieces(joined, [mark])]
    return len(joined) >= (_FEWEST_COMMA_LISTS if mark == "," else 1) and sum(parts) >= 0.8 * len(parts)


def _find_separators(work: Workspace, column: str, sample: Sample, one_row_a_user: bool) -> list[str]:
    shares = {mark: _share(sample, rf"\S\s*{re.escape(mark)}\s*\S") for mark in _SEPARATORS}
    plural = plain(column).endswith("s")

    def separates(mark: str) -> bool:
        share, recurs = shares[mark], _recurrence(sample, mark) >= 0.3
        if mark == ":":  # key:value, 16:9 and times of day are far commoner than lists with colons
            return recurs and _share(sample, r":\s+\D") >= 0.5 and _share(sample, ":.*:") >= 0.3
        if one_row_a_user:
            return mark in "|;" or plural or recurs or (share >= 0.5 and mark != ",")
        if share >= 0.5:
            return mark != "," or plural or recurs
        return recurs and (plural or mark == "|")

    fitting = [mark for mark, share in shares.items() if share and separates(mark)]
    best = next((mark for mark in fitting if 4 * shares[mark] >= max(map(shares.__getitem__, fitting))), None)
    marks = [best] if best else []
    if best:
        for mark in [mark for mark in _SEPARATORS if shares[mark] and mark not in (best, ":")]:
            if _also_separates(sample, marks, mark):
                marks.append(mark)
        work.note(
            f"Split the cells of {column!r} at {quoted(marks)}; {option('split')} names another separator, "
            "or none."
        )
    elif rival := next((mark for mark, share in shares.items() if share > (0.2 if mark == ":" else 0)), None):
        example = quoted([next(cell for cell, _ in sample if rival in cell)])
        work.note(
            f"Kept cells of {column!r} such as {example} whole; {option('split', rival)} would split them."
        )
    return marks


@dataclass(frozen=True)
class Splitter:
    """`split` is the option; a cell that is one of the `known` tags is no evidence for a separator."""

    work: Workspace
    split: str | None
    one_row_a_user: bool
    known: Container[str] = ()

    def pieces(self, column: str, part: str) -> str:
        """SQL for the `cell`, `tag` and count `n` of each piece in one column's `part` of the cells."""
        whole = f"SELECT id AS cell, {part} AS tag, 1::DOUBLE AS n FROM cells"
        if self.split and self.split.casefold() == "none":
            return whole
        sample = self.work.rows(f"""
            SELECT {part} AS part, sum(n) FROM cells WHERE trim(part) <> '' GROUP BY 1
            ORDER BY hash(part) LIMIT {_SAMPLED_CELLS}""")
        sample = [(cell, n) for cell, n in sample if cell not in self.known]
        if _share(sample, _BRACKETED) < 0.5:
            return self._cut(column, whole, sample)
        listed = f"regexp_matches(tag, {literal(_BRACKETED)})"
        others = [(cell, n) for cell, n in sample if not re.search(_BRACKETED, cell)]
        return f"""
            SELECT cell, unnest(tag->>'$[*]') AS tag, n FROM ({whole}) WHERE {_JSON_STRINGS}
            UNION ALL
            SELECT cell, unnest(from_json(list_items(trim(tag, {_SPACE})), '{_ITEMS}'), recursive := true)
            FROM ({whole}) WHERE {listed} AND NOT {_JSON_STRINGS}
            UNION ALL {self._cut(column, f"FROM ({whole}) WHERE NOT {listed}", others)}"""

    def _cut(self, column: str, cells: str, sample: Sample) -> str:
        if self.split:
            marks = [_TYPED.get(self.split, self.split)]
        else:
            marks = _find_separators(self.work, column, sample, self.one_row_a_user)
        for mark in marks:
            cells = f"SELECT cell, unnest(string_split(tag, {literal(mark)})) AS tag, n FROM ({cells})"
        # Beside no separator, "Category: 3" and "Best of (2019)" are likelier names than counts.
        if not marks or _share(sample := _pieces(sample, marks), _WITH_COUNT) < 0.8:
            return cells
        example = quoted([next(text for text, _ in sample if re.search(_WITH_COUNT, text))])
        self.work.note(f"Read the numbers in {column!r}, as in {example}, as counts.")
        return f"""
            SELECT cell, if(m.tag = '', tag, m.tag) AS tag, coalesce(try_cast(m.a || m.b AS DOUBLE), 1) AS n
            FROM (SELECT *, regexp_extract(trim(tag), '{_WITH_COUNT}', ['tag', 'a', 'b']) AS m
                FROM ({cells}))"""


def split_cells(table: Table, columns: list[str], splitter: Splitter) -> None:
    """Make `cells` (distinct), `pieces` (the raw tags of each cell) and `raw_tags` (distinct)."""
    work = splitter.work
    work.store(
        "cells",
        f"""SELECT (row_number() OVER ())::INT AS id, * FROM (
                SELECT {cell_sql(table, columns)} AS cell, count(*) AS n FROM {table.view}
                WHERE NOT {table.overflows} GROUP BY 1)
            WHERE {has_tag_sql("cell")}""",
    )
    work.db.create_function("list_items", items_as_json, side_effects=True)
    parts = [f"split_part(cells.cell, chr(31), {at + 1})" for at in range(len(columns))]
    pieces = " UNION ALL ".join(map(splitter.pieces, columns, parts if len(parts) > 1 else ["cells.cell"]))
    work.store("cut", f"SELECT cell, nfc_normalize(trim(tag, {_SPACE})) AS tag, n FROM ({pieces})")
    usable = f"n BETWEEN {1 / MAX_COUNT} AND {MAX_COUNT}"
    work.run(f"CREATE VIEW pieces AS FROM cut WHERE tag <> '' AND {usable}")
    skipped, examples = work.row(
        f"SELECT count(*), min(tag || ': ' || n, 2) FROM cut WHERE n <> 0 AND NOT {usable}"
    )
    if skipped:
        work.note(
            f"Skipped {skipped:,} tags whose count in a cell is outside the limits of {1 / MAX_COUNT:g} "
            f"and {MAX_COUNT:g} ({quoted(examples)})."
        )
    work.store(
        "raw_tags",
        "SELECT tag, sum(cells.n)::BIGINT AS n FROM pieces JOIN cells ON pieces.cell = id GROUP BY 1",
    )
    count, longest = work.row("SELECT count(*), coalesce(max_by(tag, (length(tag), tag)), '') FROM raw_tags")
    if len(longest) > MAX_LABEL_LENGTH:
        raise InputError(
            f"The label {quoted([longest])} has {len(longest):,} characters, and the limit is "
            f"{MAX_LABEL_LENGTH:,}. Name its separator with {option('split')}, "
            f"or another column with {option('tag_column')}."
        )
    if count > MAX_RAW_TAGS:
        raise InputError(
            f"There are {count:,} distinct raw tags in {table.name}, and the limit is {MAX_RAW_TAGS:,}. "
            f"Check {option('tag_column')} and {option('split')}."
        )
