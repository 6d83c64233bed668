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
from typing import IO, Any

from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.importing.files import SUFFIXES
from lsprof.importing.loading import load
from lsprof.importing.options import UPLOAD, checked
from lsprof.importing.previews import Preview, preview
from lsprof.scratch import scratch_folder

_MARKER = "simulation.json"


class Upload:
    """One table, or a users table and a labels table, and how the last attempt to read them went."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        stored = _stored_names(list(files))
        self._files: dict[str, IO[bytes]] = {}
        for name, content in files.items():
            self._files[stored[name]] = file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, file.close)
            file.write(content)
        self._reading = Lock()
        self.options: dict[str, Any] = {}
        self.preview: Preview | None = None
        self.columns: dict[str, list[str]] = {}
        self.problem = ""

    def read(self, options: dict[str, Any]) -> Corpus | None:
        """The corpus, or None with the `problem` set."""
        self.options, self.problem = options, ""
        try:
            with self._on_disk() as source:
                self.preview = preview(source, checked(options), UPLOAD)
                self.columns = self.preview.columns
                corpus = load(source, allowance=UPLOAD, **options)
        except InputError as error:
            self.problem = str(error)
            return None
        self.columns = corpus.report.columns if corpus.report else self.columns
        return corpus

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        """The files under their names, for as long as a reading takes."""
        with self._reading, scratch_folder() as scratch:
            folder = scratch / "users and labels"
            folder.mkdir()
            for name, file in self._files.items():
                file.seek(0)
                with (folder / name).open("wb") as copy:
                    shutil.copyfileobj(file, copy)
            yield folder if len(self._files) > 1 else folder / name


def _stored_names(names: list[str]) -> dict[str, str]:
    """Names for the files that cannot lead out of the folder, whatever the browser sent."""
    if len(names) == 1:
        return {names[0]: re.sub(r"[^\w .-]", "_", names[0][-60:]).strip(". ") or "upload"}
    stored = {name: _MARKER for name in names if name == _MARKER}
    for stem, hint in (("labels", "label|tag"), ("users", "user|people")):
        for name in [name for name in names if name not in stored and re.search(hint, name, re.I)][:1]:
            suffix = Path(name).suffix.lower()
            stored[name] = stem + (suffix if suffix in SUFFIXES else ".csv")
    if len(stored) < len(names) or len(set(stored.values()) - {_MARKER}) < 2:
        raise InputError("Upload one table, or two whose names contain 'users' and 'labels'.")
    return stored


def as_zip(corpus: Corpus) -> bytes:
    """A saved corpus, in an archive that unpacks to the folder `corpus`."""
    archive = io.BytesIO()
    with scratch_folder() as scratch, zipfile.ZipFile(archive, "w") as packed:
        for file in sorted(corpus.save(scratch).glob("[!.]*")):
            packed.write(file, f"corpus/{file.name}")
    return archive.getvalue()
