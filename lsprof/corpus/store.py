"""Opening a saved corpus of any format version."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.folder import MANIFEST, is_intact
from lsprof.corpus.matrices import read_matrix
from lsprof.corpus.parts import ImportState, Labelers
from lsprof.corpus.report import Report
from lsprof.corpus.saving import STATE_PREFIX, VERSION
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError
from lsprof.geo import Areas


def read_parts(files: dict[str, Path], cleaning: Cleaning, **about: Any) -> Corpus:
    """The corpus in some Parquet files, laid out as in a saved one.

    Format 1 lacks the users' country, state and group, which `Corpus` fills in.
    """

    def table(part: str) -> pd.DataFrame:
        with pq.ParquetFile(files[part]) as file:
            return file.read().to_pandas()

    size = {part: pq.read_metadata(file).num_rows for part, file in files.items()}
    with ThreadPoolExecutor(2) as pool:
        counts = pool.submit(read_matrix, files["counts"], (size["users"], size["tags"]))
        labelers = None
        users = pool.submit(table, "users")
        if size.get("labelers"):
            labelled = read_matrix(files["labelled"], (size["labelers"], size["users"]))
            homes = table("labelers")
            labelers = Labelers(homes["lat"].to_numpy(), homes["lon"].to_numpy(), labelled)
    tags = Vocabulary(table("tags")["tag"].tolist(), cleaning, table("dropped"))
    if "areas" in files:
        about["areas"] = Areas.from_frame(table("areas"))
    pa.default_memory_pool().release_unused()
    return Corpus(users.result(), tags, counts.result(), labelers=labelers, **about)


def reopen(folder: Path) -> Corpus:
    """Open a saved corpus, or say why it cannot be trusted.

    Readers take no lock, so that a read-only folder opens. One that a save overtakes starts again.
    """
    while True:
        edition = _edition(folder)
        try:
            return _open(folder)
        except InputError:
            if _edition(folder) == edition:
                raise


def _edition(folder: Path) -> tuple[int, int] | None:
    """What changes with every save."""
    try:
        manifest = (folder / MANIFEST).stat()
    except FileNotFoundError:
        return None
    return manifest.st_ino, manifest.st_mtime_ns


def _open(folder: Path) -> Corpus:
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest["version"] > VERSION:
            raise InputError(
                f"{folder} has format version {manifest['version']}, and this lsprof reads up to {VERSION}. "
                "Upgrade lsprof."
            )
        files = {part: folder / name for part, name in manifest["files"].items()}
        for part, name in manifest["files"].items():
            if files[part].name != name or not name.startswith(f"{part}-") or not is_intact(files[part]):
                raise ValueError(f"{name} does not match its checksum")
        return read_parts(
            files,
            Cleaning(**manifest["cleaning"]),
            name=manifest["name"],
            simulated=manifest["simulated"],
            report=manifest["report"] and Report.from_dict(manifest["report"]),
            import_state=_import_state(files, manifest),
        )
    except InputError:
        raise
    except FileNotFoundError as error:
        reason = f"{Path(error.filename or 'a part').name} is missing"
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
        reason = f"{MANIFEST} is not complete"
    except (ValueError, IndexError) as error:
        reason = str(error)
    raise InputError(f"The saved corpus {folder} is damaged: {reason}. Import its source again.")


def _import_state(files: dict[str, Path], manifest: dict[str, Any]) -> ImportState | None:
    tables = {
        part.removeprefix(STATE_PREFIX): file.read_bytes()
        for part, file in files.items()
        if part.startswith(STATE_PREFIX)
    }
    return ImportState(tables, manifest["import_options"]) if tables else None
