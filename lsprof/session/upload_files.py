"""A visitor's files, kept without a name on disk, so that they go with the process however it ends."""

import io
import re
import shutil
import weakref
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import IO

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.folder import MANIFEST
from lsprof.errors import InputError
from lsprof.scratch import scratch_folder

_SIMULATION = "simulation.json"
_LONGEST_NAME = 60


class UploadedFiles:
    """One file, the files of a shapefile or of a saved corpus, or a users table and a labels table."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        stored, self._main = _stored_names(list(files))
        self.name = ", ".join(map(_safe, files))[: 2 * _LONGEST_NAME]
        self._files: dict[str, IO[bytes]] = {}
        self._copying = Lock()
        for name, content in files.items():
            self._files[stored[name]] = file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, file.close)
            file.write(content)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """The path to read, for as long as the reading takes."""
        with scratch_folder() as scratch:
            folder = scratch / "users and labels"
            folder.mkdir()
            with self._copying:
                for name, file in self._files.items():
                    file.seek(0)
                    with (folder / name).open("wb") as copy:
                        shutil.copyfileobj(file, copy)
            yield folder / self._main


def _safe(name: str) -> str:
    """A name that cannot lead out of the folder, whatever the browser sent."""
    return re.sub(r"[^\w .-]", "_", name[-_LONGEST_NAME:]).strip(". ") or "upload"


def _stored_names(names: list[str]) -> tuple[dict[str, str], str]:
    """The name under which each file is stored, and the one to open: none for the whole folder."""
    stored = {name: _safe(name) for name in names}
    shapes = [name for name in stored.values() if name.lower().endswith(".shp")]
    if len(names) == 1 or len(shapes) == 1:
        return stored, (shapes or list(stored.values()))[0]
    if MANIFEST in names:
        return stored, ""
    tables = [name for name in names if name != _SIMULATION]
    for stem, hint in (("labels", "label|tag"), ("users", "user|people")):
        table = next((name for name in tables if re.search(hint, name, re.IGNORECASE)), None)
        if table is None or len(names) - (_SIMULATION in names) != 2:
            raise InputError(
                "Upload one table, the files of one shapefile, or two tables whose names contain "
                "'users' and 'labels'."
            )
        stored[table] = stem + (Path(stored[table]).suffix.lower() or ".csv")
        tables.remove(table)
    return stored, ""


def as_zip(corpus: Corpus) -> bytes:
    """A saved corpus, in an archive that `lsprof.load` reads and that unpacks to the folder `corpus`."""
    archive = io.BytesIO()
    with scratch_folder() as scratch, zipfile.ZipFile(archive, "w") as packed:
        for file in sorted(corpus.save(scratch).glob("[!.]*")):
            packed.write(file, f"corpus/{file.name}")
    return archive.getvalue()
