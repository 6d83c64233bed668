"""A visitor's files, kept in a temporary folder that goes when the upload is forgotten."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.loading import load
from lsprof.corpus.options import UPLOAD, checked
from lsprof.corpus.reading.files import SUFFIXES
from lsprof.corpus.reading.previews import Preview, preview
from lsprof.errors import InputError

_MARKER = "simulation.json"


class Upload:
    """One table, or a users table and a labels table, and how the last attempt to read them went."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._scratch = TemporaryDirectory(prefix="lsprof-upload-")
        folder = Path(self._scratch.name, "users and labels")
        folder.mkdir()
        stored = _stored_names(list(files))
        for name, content in files.items():
            (folder / stored[name]).write_bytes(content)
        self._source = folder if len(files) > 1 else folder / stored.popitem()[1]
        self.options: dict[str, Any] = {}
        self.preview: Preview | None = None
        self.columns: dict[str, list[str]] = {}
        self.problem = ""

    def read(self, options: dict[str, Any]) -> Corpus | None:
        """The corpus, or None with the `problem` set."""
        self.options, self.problem = options, ""
        try:
            self.preview = preview(self._source, checked(options), UPLOAD)
            self.columns = self.preview.columns
            corpus = load(self._source, allowance=UPLOAD, **options)
        except InputError as error:
            self.problem = str(error)
            return None
        self.columns = corpus.report.columns if corpus.report else self.columns
        return corpus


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
    with TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w") as packed:
        for file in sorted(corpus.save(scratch).iterdir()):
            packed.write(file, f"corpus/{file.name}")
    return archive.getvalue()
