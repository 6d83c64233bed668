"""From the cells of the tag columns to raw tags. Each distinct cell is split once."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from lsprof.corpus.report import quoted
from lsprof.errors import InputError, option
from lsprof.importing.list_cells import items_as_json
from lsprof.importing.options import MAX_COUNT, MAX_LABEL_LENGTH, MAX_RAW_TAGS
from lsprof.importing.separators import (
    Sample,
    cut_sample,
    find_separators,
    phrases_with_commas,
    share_matching,
)
from lsprof.importing.ticks import TICKED
from lsprof.importing.workspace import Table, Workspace, literal

_SAMPLED_CELLS = 20_000
_TYPED = {"\\n": "\n", "\\t": "\t", "space": " "}
_WITH_COUNT = r"^(.*\S)\s*(?:[:=]\s*(\d+(?:\.\d+)?)|\((\d+)\))$"
_BRACKETED = r"(?s)^\s*(\[.*\]|\{.*\}|\(\s*'.*\)|c\(\x22.*\)|character\(0\))\s*$"
_COMMA_IN_BRACKETS = re.compile(r"\w* ?\([^()]*,[^()]*\)")  # as in "Cloud (AWS, Azure)"
_MOST_PHRASES = 200
_BETWEEN_COMMAS = r"(?:\([^()]*\)|[^,])+"
_SPACE = "' ' || chr(9) || chr(10) || chr(13) || chr(160)"
_JSON_STRINGS = r"""(regexp_full_match(tag, '\[\s*"[^{\[]*\]') AND json_valid(tag))"""
_ITEMS = '[{"tag": "VARCHAR", "n": "DOUBLE"}]'
# For each style: a cell that has it, a cell with several tags, and a tag.
_MARKED = {
    "#a #b": (r"(?:^|[\s,;|])#[^\s#]", r"#[^\s#].*#[^\s#]", r"#([\pL\pN_](?:[\pL\pM\pN_+-]*[\pL\pM\pN+])?)"),
    "<a><b>": (r"^\s*(?:<[^<>/][^<>]*>\s*)+$", r"<.*>", r"<([^<>]+)>"),
}


def cell_sql(table: Table, columns: list[str]) -> str:
    """All of a row's tag cells as one text, each in its own slot."""
    if len(columns) == 1:
        return table.text(columns[0])
    return " || chr(31) || ".join(f"coalesce({table.text(column)}, '')" for column in columns)


def has_tag_sql(cell: str) -> str:
    return rf"""regexp_matches({cell}, '[^\s\pZ\x1f|;,\[\]{{}}"'']')"""


@dataclass(frozen=True)
class Splitter:
    """`split` is the option; a cell that is one of the `known` tags is no evidence for a separator."""

    work: Workspace
    split: str | None
    one_row_a_user: bool
    known: Collection[str] = ()

    def pieces(self, column: str, part: str) -> str:
        """SQL for the `cell`, `tag` and count `n` of each piece in one column's `part` of the cells."""
        whole = f"SELECT id AS cell, {part} AS tag, 1::DOUBLE AS n FROM cells"
        if self.split and self.split.casefold() == "none" and column != TICKED:
            return whole
        sample = self.work.rows(f"""
            SELECT {part} AS part, sum(n) FROM cells WHERE trim(part) <> '' GROUP BY 1
            ORDER BY hash(part) LIMIT {_SAMPLED_CELLS}""")
        sample = [(cell, n) for cell, n in sample if cell not in self.known]
        # R writes a list of one as the bare tag, so any c("a", "b") is evidence enough.
        are_lists = share_matching(sample, _BRACKETED) >= 0.5 or share_matching(sample, r'^c\("')
        if not are_lists and column != TICKED:
            return self._unmark(column, whole, sample)
        if share_matching(sample, r"""^\s*\{.*['"](?:name|phone|email|addr:\w+)['"]\s*:"""):
            self.work.note(f"Left the names, phones and addresses in {column!r} out of the tags.")
        listed = f"regexp_matches(tag, {literal(_BRACKETED)})"
        others = [(cell, n) for cell, n in sample if not re.search(_BRACKETED, cell)]
        return f"""
            SELECT cell, unnest(tag->>'$[*]') AS tag, n FROM ({whole}) WHERE {_JSON_STRINGS}
            UNION ALL
            SELECT cell, unnest(from_json(list_items(trim(tag, {_SPACE})), '{_ITEMS}'), recursive := true)
            FROM ({whole}) WHERE {listed} AND NOT {_JSON_STRINGS}
            UNION ALL {self._cut(column, f"FROM ({whole}) WHERE NOT {listed}", others)}"""

    def _unmark(self, column: str, cells: str, sample: Sample) -> str:
        """Read `#a #b` and `<a><b>`, and cut any other cells."""
        decided = self.work.decided["separators"]
        for style, (has_marks, has_several, tag) in _MARKED.items():
            is_marked = share_matching(sample, has_marks) >= 0.5 and share_matching(sample, has_several)
            if self.split or not (is_marked or decided.get(column) == style):
                continue
            self.work.note(f"Read {column!r} as tags written like {style}; {option('split')} changes that.")
            marked = f"regexp_matches(tag, {literal(has_marks)})"
            found = (
                f"SELECT cell, unnest(regexp_extract_all(tag, {literal(tag)}, 1)) AS tag, n FROM ({cells})"
            )
            decided.pop(column, None)
            if (
                share_matching(sample, r"^\s*[#<]") >= 0.5 or not is_marked
            ):  # the other words of captions are no tags
                others = [(cell, n) for cell, n in sample if not re.search(has_marks, cell)]
                unmarked = self._cut(column, f"FROM ({cells}) WHERE NOT {marked}", others)
                found += f" WHERE {marked} UNION ALL {unmarked}"
            decided[column] = style
            return found
        return self._cut(column, cells, sample)

    def _piece_with_commas(self, column: str, sample: Sample) -> str | None:
        """A pattern for what lies between commas, if some tags hold commas of their own."""
        known = [tag for tag in self.known if "," in tag]
        phrases = sorted({*phrases_with_commas(sample), *known}, key=lambda text: (-len(text), text))
        bracketed = [found[0] for cell, _ in sample if (found := _COMMA_IN_BRACKETS.search(cell))]
        if not (examples := phrases + bracketed):
            return None
        self.work.note(
            f"Kept tags of {column!r} such as {quoted(examples[:1])} whole; "
            f"{option('split', ',')} cuts at every comma."
        )
        whole = [rf"\s*\Q{phrase}\E\s*(?:,|$)" for phrase in phrases[:_MOST_PHRASES] if "\\" not in phrase]
        return "|".join([*whole, _BETWEEN_COMMAS])

    def _cut(self, column: str, cells: str, sample: Sample) -> str:
        if self.split:
            marks = [_TYPED.get(self.split, self.split)]
        else:
            earlier = self.work.decided["separators"].get(column, [])
            marks = earlier
            if not any(mark in cell for mark in earlier for cell, _ in sample):
                marks = find_separators(self.work, column, sample, self.one_row_a_user) or earlier
            self.work.decided["separators"][column] = marks
        for mark in marks:
            # OpenStreetMap's editors write a space as _, and so "a, b" as "a,_b".
            text = f"replace(tag, {literal(mark + '_')}, {literal(mark)})" if mark in ",;" else "tag"
            parts = f"string_split({text}, {literal(mark)})"
            if mark == "," and not self.split and (piece := self._piece_with_commas(column, sample)):
                found = f"regexp_extract_all({text}, {literal(piece)})"
                parts = f"list_transform({found}, lambda piece: rtrim(piece, ','))"
            cells = f"SELECT cell, unnest({parts}) AS tag, n FROM ({cells})"
        # Beside no separator, "Category: 3" and "Best of (2019)" are likelier names than counts.
        if not marks or share_matching(sample := cut_sample(sample, marks), _WITH_COUNT) < 0.8:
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
