"""CSV and TSV: where the header is, and what separates the cells."""

import csv
import io
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lsprof.errors import InputError
from lsprof.importing.names import familiar_names
from lsprof.importing.options import MAX_ROW_BYTES, Options
from lsprof.importing.workspace import Table, Workspace, exact_path, literal

SEARCHED_ROWS = 60
_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 120_000  # below the csv module's limit on one cell
_FENCE = "```"  # the last line of a table pasted from Markdown, which counts as blank
_USUAL_ROW_BYTES = 2_000_000  # DuckDB reads longer rows on one thread only
_SPARE_COLUMNS = 8
_MAX_COLUMNS = 5_000


def find_header(rows: Sequence[Sequence[str]], options: Options) -> tuple[int, int]:
    """How familiar the header is, and its row. Titles and export details may stand above it."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    familiar = [familiar_names(row, options) for row in rows]
    if max(familiar, default=0) >= 2:
        return max(familiar), familiar.index(max(familiar))
    at = next((at for at, count in enumerate(filled) if count > 0.6 * max(filled)), 0)
    return max(familiar[at : at + 1], default=0), at


def _layout(sample: str, delimiter: str, options: Options) -> tuple[tuple[int, int], list[str], int]:
    """How well a delimiter fits, the header that it gives, and the number of lines before the data."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    records = [(row, reader.line_num) for row in itertools.islice(reader, SEARCHED_ROWS)]
    familiar, at = find_header([row for row, _ in records], options)
    header, lines = records[at]
    regular = sum(len(row) == len(header) for row, _ in records[at:])
    return (familiar, regular * (len(header) - 1)), header, lines


def _quoting(sample: str, delimiter: str) -> tuple[str, str]:
    """The quote and its escape. Some writers escape with a backslash, and many TSV writers quote nothing."""
    for escape in ('"', "\\"):
        escapechar = None if escape == '"' else escape
        try:
            list(csv.reader(io.StringIO(sample), delimiter=delimiter, strict=True, escapechar=escapechar))
        except csv.Error as error:
            if not ("end of data" in str(error) and len(sample) == _SAMPLE_CHARACTERS):
                continue
        return '"', escape
    return ("", "") if delimiter == "\t" else ('"', '"')


def scan_lines(path: Path, delimiter: str | None = None) -> tuple[bool, bool, int]:
    """Whether quoted cells span lines, whether text follows a closing quote, and a bound on a row's bytes."""
    has_line_breaks = has_stray_quotes = False
    longest = open_quotes = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20) + file.readline(MAX_ROW_BYTES):
            longest = max(longest, len(chunk))
            if delimiter and b'"' in chunk:
                codes = np.frombuffer(chunk + b"\n", np.uint8)
                quotes, ends = (np.flatnonzero(codes == ord(mark)) for mark in '"\n')
                has_line_breaks |= bool(((np.searchsorted(quotes, ends) + open_quotes) % 2).any())
                after = codes[quotes[1 - open_quotes :: 2] + 1]
                has_stray_quotes |= not np.isin(after, list(f'{delimiter}"\n'.encode())).all()
                open_quotes = (open_quotes + len(quotes)) % 2
    if has_line_breaks or open_quotes:
        has_line_breaks, longest = True, path.stat().st_size
    return has_line_breaks, has_stray_quotes, min(longest, MAX_ROW_BYTES)


def _mend_quotes(copy: Path, delimiter: str) -> None:
    """Quote cells such as `"Old Mill" stop` properly. No cell of a well-formed file looks like that."""
    mark = re.escape(delimiter)
    cell = re.compile(rf'(?<![^{mark}\n])"[^"{mark}\n][^"\n]*" *[^" {mark}\n][^{mark}\n]*')

    def quote(found: re.Match[str]) -> str:
        text, quotes = found[0], found[0].count('"')
        if quotes % 2:
            return text
        if text.endswith('"'):
            text = text[1:-1]
        return '"' + text.replace('"', '""') + '"'

    mended = copy.with_suffix(".mended")
    with copy.open(encoding="utf-8") as file, mended.open("w", encoding="utf-8", newline="") as out:
        while chunk := file.read(1 << 20) + file.readline(MAX_ROW_BYTES):
            out.write(cell.sub(quote, chunk))
    mended.replace(copy)


def read_sample(copy: Path) -> str:
    with copy.open(encoding="utf-8") as file:
        return file.read(_SAMPLE_CHARACTERS)


def open_delimited(work: Workspace, copy: Path, name: str, options: Options) -> Table:
    """Open the workspace's own UTF-8 copy of a file. Every cell stays text."""
    sample = read_sample(copy)
    if not sample.strip():
        raise InputError(f"{name} is empty.")
    if sample.lstrip().startswith("<"):
        raise InputError(f"{name} is a web page or XML, not a table. Download the raw file.")
    layouts = {delimiter: _layout(sample, delimiter, options) for delimiter in _DELIMITERS}
    delimiter = max(layouts, key=lambda delimiter: layouts[delimiter][0])
    _, header, lines = layouts[delimiter]
    if len(header) > _MAX_COLUMNS:
        raise InputError(f"{name} has more than {_MAX_COLUMNS:,} columns. Put each user's tags in one.")
    top = "".join(io.StringIO(sample).readlines()[:lines])
    if lines > 1 + "".join(header).count("\n"):
        work.note(f"The header of {name} is on line {lines}; the lines above it were skipped.")
    quote, escape = _quoting(sample, delimiter)
    with copy.open("rb+") as file:
        file.write(b"\n" * len(top.encode()))
        # DuckDB passes over a quote that is still open at the end of the file; a last, quoted row exposes it.
        file.seek(0, io.SEEK_END)
        file.write(f"\n{quote}{_FENCE}{quote}\n".encode())

    table = Table(name, work.new_name())
    for at, title in enumerate(header):
        table.add(" ".join(title.split()) or f"column {at + 1}", f"c{at}")
    cells = [f"c{at}" for at in range(len(header) + _SPARE_COLUMNS)]
    table.overflows = f"coalesce(trim(c{len(header)}) <> '' OR trim(c{len(header) + 1}) <> '', false)"
    has_line_breaks, has_stray_quotes, longest = scan_lines(copy, delimiter if quote else None)
    if has_stray_quotes and escape == '"':
        _mend_quotes(copy, delimiter)
    work.run(f"""
        CREATE VIEW {table.view} AS FROM read_csv(
            {exact_path(copy)}, columns = {dict.fromkeys(cells, "VARCHAR")}, auto_detect = false,
            header = false, delim = {literal(delimiter)}, quote = '{quote}', escape = '{escape}',
            new_line = '\\n', null_padding = true, hive_partitioning = false,
            parallel = {not has_line_breaks and longest < _USUAL_ROW_BYTES},
            max_line_size = {max(longest + 1000, _USUAL_ROW_BYTES)},
            buffer_size = {max(2 * longest + 2000, 32_000_000)})
        WHERE CASE WHEN c0 BETWEEN '!' AND '_' OR c0 BETWEEN 'a' AND '~' THEN true  -- quicker than trim
            WHEN trim(c0) NOT IN ('', '{_FENCE}', chr(9)) THEN true
            ELSE trim(concat({", ".join(cells[1:])})) <> '' END""")
    return table
