"""Opening each kind of source as a table."""

import gzip
import math
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import pandas as pd
from charset_normalizer.utils import iana_name

from lsprof.corpus.report import quoted
from lsprof.errors import InputError, option
from lsprof.importing.delimited import open_delimited
from lsprof.importing.documents import open_json
from lsprof.importing.options import Options
from lsprof.importing.typed import open_frame, open_parquet
from lsprof.importing.workbooks import open_workbook
from lsprof.importing.workspace import Table, Workspace

# Left to choose among all encodings, the library takes short Western texts for Nordic or Central European.
ENCODINGS = ("utf_8", "utf_16", "cp1252", "latin_1")
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".xlsx", ".json", ".jsonl", ".ndjson", ".geojson")
_CHUNK = 1 << 20


def source_name(source: Path | pd.DataFrame) -> str:
    return "the table" if isinstance(source, pd.DataFrame) else source.absolute().name


def open_source(
    work: Workspace, source: Path | pd.DataFrame, options: Options, encodings: Sequence[str] = ENCODINGS
) -> list[Table]:
    """One table, or a users table and then a labels table."""
    if isinstance(source, pd.DataFrame):
        return [open_frame(work, source)]
    if source.is_dir() and source.suffix.lower() != ".parquet":
        files = [_member(source, stem) for stem in ("users", "labels")]
        return [_open_file(work, file, options, encodings)[0] for file in files]
    return _open_file(work, source, options, encodings)


def _member(folder: Path, stem: str) -> Path:
    found = sorted(
        file
        for file in folder.iterdir()
        if file.name.lower().startswith(f"{stem}.") and file.suffix.lower() in SUFFIXES
    )
    if len(found) > 1:
        raise InputError(
            f"{folder} holds {quoted([file.name for file in found])}. Keep only one of them there."
        )
    if not found:
        raise InputError(
            f"{folder} has no {stem}.* table and is not a saved corpus. "
            "Name a file, or a folder that holds users.* and labels.*."
        )
    return found[0]


def _open_file(work: Workspace, path: Path, options: Options, encodings: Sequence[str]) -> list[Table]:
    if path.is_dir():
        return [open_parquet(work, path)]
    if not path.is_file():
        raise InputError(f"{path} is not a regular file. Save the data to one first.")
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise InputError(f"{path.name} is empty.")
    if start == b"PAR1":
        return [open_parquet(work, path)]
    if start == b"PK\x03\x04":
        return open_workbook(work, path, _unpacked_size(work, path), options)
    if start == b"\xd0\xcf\x11\xe0":
        return open_workbook(work, path, path.stat().st_size, options)
    copy = work.folder / work.new_name()
    opener = gzip.open if start.startswith(b"\x1f\x8b") else open
    try:
        _copy_as_utf8(work, path, opener, copy, options.get("encoding"), encodings)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged or unfinished gzip file.") from error
    with copy.open(encoding="utf-8") as file:
        opening = file.read(1000).lstrip()[:1]
    suffixes = "".join(path.suffixes[-2:]).lower()
    if opening == "{" or (opening == "[" and "sv" not in suffixes) or "json" in path.suffix.lower():
        return [open_json(work, copy, path.name)]
    return [open_delimited(work, copy, path.name, options)]


def _unpacked_size(work: Workspace, path: Path) -> int:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile as error:
        raise InputError(f"{path.name} is not a whole workbook or zip archive.") from error
    work.allowance.check(path.name, size)
    return size


def _telling_bytes(work: Workspace, name: str, file: IO[bytes]) -> bytes:
    """The first stretch that is not plain ASCII, since only that says anything about the encoding."""
    while chunk := file.read(_CHUNK):
        work.allowance.check(name, file.tell())
        if not chunk.isascii():
            chunk += file.readline(_CHUNK)
            return chunk + b"\n" * (len(chunk) % 2)  # UTF-16 needs whole pairs
    return b""


def _copy_as_utf8(
    work: Workspace,
    path: Path,
    opener: Callable[..., Any],
    copy: Path,
    named: str | None,
    usual: Sequence[str],
) -> None:
    """Write the text unpacked, in UTF-8, with one kind of line end and without BOM or NUL."""
    encoding = named
    if not encoding:
        with opener(path, "rb") as file:
            sample = _telling_bytes(work, path.name, file)
        # The library's own ranking goes by how tidy a text looks, and can prefer cp1252 to valid UTF-8.
        matches = charset_normalizer.from_bytes(sample, cp_isolation=list(usual), threshold=math.inf)
        possible = {name for match in matches for name in match.could_be_from_charset}
        encoding = next((name for name in usual if iana_name(name, strict=False) in possible), usual[-1])
        if not encoding.startswith("utf"):
            work.note(
                f"Read {path.name} as {encoding}. If letters look wrong, "
                f"name another with {option('encoding')}."
            )
    try:
        with opener(path, "rt", encoding=encoding) as text, copy.open("wb") as out:
            while chunk := text.read(_CHUNK):
                out.write(chunk.replace("\0", "").replace("\ufeff", "").encode())
                work.allowance.check(path.name, out.tell())
    except LookupError as error:
        raise InputError(
            f"Unknown encoding {encoding!r}. Usual ones are utf-8, cp1252 and cp1251."
        ) from error
    except UnicodeError as error:
        raise InputError(
            f"{path.name} is not all {encoding} text. Name its encoding with {option('encoding')}."
        ) from error
