"""Zip archives."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

from lsprof.errors import InputError
from lsprof.importing.options import Allowance

MAGIC = b"PK\x03\x04"
_NOTES = (".txt", ".md", ".pdf", ".html", "")  # a licence or a read-me
_MAX_MEMBERS = 10_000


def _members(path: Path) -> list[zipfile.ZipInfo]:
    """The files in an archive, without those that macOS adds."""
    try:
        with zipfile.ZipFile(path) as archive:
            files = [member for member in archive.infolist() if not member.is_dir()]
    except zipfile.BadZipFile as error:
        raise InputError(f"{path.name} is not a whole workbook or zip archive.") from error
    return [member for member in files if not PurePosixPath(member.filename).name.startswith(".")]


def is_archive(path: Path) -> bool:
    """Whether a file is a zip other than a workbook."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        is_zip = file.read(4) == MAGIC
    return is_zip and not holds(path, "?Content_Types?.xml", "content.xml")


def holds(path: Path, *patterns: str) -> bool:
    return any(
        PurePosixPath(member.filename).match(pattern) for member in _members(path) for pattern in patterns
    )


def unpacked_size(path: Path, allowance: Allowance) -> int:
    size = sum(member.file_size for member in _members(path))
    allowance.check(path.name, size)
    return size


def unpack(path: Path, folder: Path, allowance: Allowance) -> Path:
    """Unpack into `folder`, and return the innermost folder that holds all the data."""
    unpacked_size(path, allowance)
    members = _members(path)
    if not 0 < len(members) <= _MAX_MEMBERS:
        raise InputError(f"{path.name} holds {len(members):,} files. Unpack it, and name one.")
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path.name} is damaged, locked or packed in an unusual way. Unpack it first."
        ) from error
    while True:
        inside = [path for path in folder.iterdir() if path.is_dir() or path.suffix.lower() not in _NOTES]
        if len(inside) != 1 or not inside[0].is_dir():
            return folder
        folder = inside[0]
