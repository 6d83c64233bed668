"""A text file, unpacked and in UTF-8."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import charset_normalizer
from charset_normalizer.utils import iana_name

from lsprof.errors import InputError, option
from lsprof.importing.workspace import Workspace

# Left to choose among all encodings, the library takes short Western texts for Nordic or Central European.
ENCODINGS = ("utf_8", "utf_16", "cp1252", "latin_1")
_CHUNK = 1 << 20


def _sample_bytes(work: Workspace, name: str, file: IO[bytes]) -> bytes:
    """The first stretch that is not plain ASCII, since only that says anything about the encoding."""
    while chunk := file.read(_CHUNK):
        work.allowance.check(name, file.tell())
        if not chunk.isascii():
            chunk += file.readline(_CHUNK)
            return chunk + b"\n" * (len(chunk) % 2)  # UTF-16 needs whole pairs
    return b""


def copy_as_utf8(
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
            sample = _sample_bytes(work, path.name, file)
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
