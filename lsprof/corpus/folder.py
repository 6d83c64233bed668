"""A saved corpus's folder: which of its files are lsprof's, and how one writer replaces them.

The parts are named after their checksums, and a manifest lists them. Replacing the manifest is the one step
that changes what a folder holds, so a save that is killed or runs out of disk leaves the corpus that was
there.
"""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from lsprof.errors import InputError, option
from lsprof.scratch import scratch_folder

FORMAT = "lsprof-corpus"
MANIFEST = "manifest.json"
_LOCK = ".lsprof.lock"
_PARTS = "users|tags|dropped|counts|labelers|labelled|areas|import_[a-z_]+"
_PART = re.compile(rf"({_PARTS})-([0-9a-f]{{8}})\.parquet")
# Format 1 was drafted in such folders.
_OLD_DRAFTS = ".saving-????????"
_DRAFT = re.compile(rf"({_PARTS})\.parquet|{re.escape(MANIFEST)}")


def _checksum(file: Path) -> str:
    checksum = 0
    with file.open("rb") as handle:
        while chunk := handle.read(1 << 22):
            checksum = zlib.crc32(chunk, checksum)
    return f"{checksum:08x}"


def is_intact(file: Path) -> bool:
    """Whether a file is named after its own checksum, as users-20270101 only seems to be."""
    part = _PART.fullmatch(file.name)
    return part is not None and not file.is_dir() and part[2] == _checksum(file)


def _listed(folder: Path) -> set[str]:
    """The parts that the folder's manifest lists, if lsprof wrote it."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return set(
            filter(_PART.fullmatch, manifest["files"].values() if manifest["format"] == FORMAT else ())
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return set()


def own_parts(folder: Path) -> set[Path]:
    """The parts that lsprof provably wrote: those in its manifest, and those left by a killed save."""
    listed = _listed(folder)
    parts = set()
    for file in folder.iterdir():
        try:
            if file.name in listed or is_intact(file):
                parts.add(file)
        except FileNotFoundError:  # another save has just removed it
            continue
    return parts


def is_saved(folder: Path) -> bool:
    """Whether a folder holds a saved corpus, or what is left of one."""
    return folder.is_dir() and bool(_listed(folder) or own_parts(folder))


def require_room(folder: Path, overwrite: bool) -> None:
    """Refuse a destination where saving would replace something unasked."""
    if not folder.exists():
        return
    if folder.is_dir():
        visible = {file for file in folder.iterdir() if not file.name.startswith(".")}
        if (folder / MANIFEST).exists() and is_saved(folder):
            if not overwrite:
                raise InputError(
                    f"{folder} already holds a corpus. Pass {option('overwrite', True)} to replace it."
                )
            return
        if visible <= own_parts(folder):
            return
    raise InputError(f"{folder} exists and is not a saved corpus. Name a new or empty folder.")


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Wait until no other thread or process is saving to the folder. A thread may nest these."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.resolve() / _LOCK, is_singleton=True):
        yield


@contextmanager
def replacing_parts(folder: Path, manifest: dict[str, Any], overwrite: bool) -> Iterator[Path]:
    """A folder in which to draft `PART.parquet` files, which then replace the saved corpus in one step."""
    require_room(folder, overwrite)  # before the lock's file is put in somebody's folder
    with sole_writer(folder), scratch_folder(folder) as drafts:
        require_room(folder, overwrite)
        yield drafts
        old = own_parts(folder)
        names = {part.stem: f"{part.stem}-{_checksum(part)}.parquet" for part in sorted(drafts.iterdir())}
        text = json.dumps({"format": FORMAT, **manifest, "files": names}, indent=1)
        (drafts / MANIFEST).write_text(text, encoding="utf-8")
        for file in drafts.iterdir():
            with file.open("rb+") as handle:
                os.fsync(handle.fileno())
        for part, name in names.items():
            (drafts / f"{part}.parquet").replace(folder / name)
        (drafts / MANIFEST).replace(folder / MANIFEST)
        for file in old:
            if file.name not in names.values():
                file.unlink(missing_ok=True)
        for abandoned in folder.glob(_OLD_DRAFTS):
            if abandoned.is_dir() and all(_DRAFT.fullmatch(file.name) for file in abandoned.iterdir()):
                shutil.rmtree(abandoned)
