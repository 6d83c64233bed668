"""The saved format: Parquet files named after their checksums, and a manifest that lists them.

Replacing the manifest is the one step that changes what a folder holds, so a save that is killed or
runs out of disk leaves the corpus that was there.
"""

import json
import os
import re
import shutil
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.corpus import Corpus, Labelers
from lsprof.corpus.matrices import read_matrix, write_matrix
from lsprof.corpus.report import Report
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError

FORMAT, VERSION = "lsprof-corpus", 1
MANIFEST = "manifest.json"
_PART = re.compile(r"(users|tags|dropped|counts|labelers|labelled)-[0-9a-f]{8}\.parquet")
_SCRATCH = ".saving-"
_ABANDONED_SECONDS = 3600


def is_saved(folder: Path) -> bool:
    """Whether a folder holds a saved corpus, or what is left of one."""
    return folder.is_dir() and any(_PART.fullmatch(file.name) for file in folder.iterdir())


def require_room(folder: Path, overwrite: bool) -> None:
    """Refuse a destination where saving would replace something unasked."""
    if not folder.exists():
        return
    if is_saved(folder) and (folder / MANIFEST).exists():
        if not overwrite:
            raise InputError(f"{folder} already holds a corpus. Pass --overwrite to replace it.")
    elif not folder.is_dir() or not all(
        _PART.fullmatch(file.name) or file.name.startswith(".") for file in folder.iterdir()
    ):
        raise InputError(f"{folder} exists and is not a saved corpus. Name a new or empty folder.")


def save(corpus: Corpus, folder: str | os.PathLike[str], overwrite: bool = False) -> Path:
    """Write a corpus whole, for `lsprof.load` to reopen. Only `overwrite` replaces one that is there."""
    folder = Path(folder).expanduser()
    require_room(folder, overwrite)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=_SCRATCH) as name:
        scratch = Path(name)
        _write_parts(corpus, scratch)
        files = {part.stem: f"{part.stem}-{_checksum(part)}.parquet" for part in sorted(scratch.iterdir())}
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "name": corpus.name,
            "simulated": corpus.simulated,
            "files": files,
            "cleaning": asdict(corpus.tags.cleaning),
            "report": corpus.report and corpus.report.to_dict(),
        }
        (scratch / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        for file in scratch.iterdir():
            with file.open("rb+") as handle:
                os.fsync(handle.fileno())
        for part, file_name in files.items():
            (scratch / f"{part}.parquet").replace(folder / file_name)
        (scratch / MANIFEST).replace(folder / MANIFEST)
    for file in folder.iterdir():
        with suppress(FileNotFoundError):  # another save may be tidying too
            if _PART.fullmatch(file.name) and file.name not in files.values():
                file.unlink()
            elif file.name.startswith(_SCRATCH) and time.time() - file.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(file)
    return folder


def _write_parts(corpus: Corpus, folder: Path) -> None:
    tables = {
        "users": corpus.users,
        "tags": pd.DataFrame({"tag": corpus.tags.names}),
        "dropped": corpus.tags.dropped,
    }
    write_matrix(corpus.counts, folder / "counts.parquet")
    if corpus.labelers:
        tables["labelers"] = pd.DataFrame({"lat": corpus.labelers.lat, "lon": corpus.labelers.lon})
        write_matrix(corpus.labelers.labelled, folder / "labelled.parquet")
    for part, table in tables.items():
        table.to_parquet(folder / f"{part}.parquet", index=False)


def _checksum(file: Path) -> str:
    checksum = 0
    with file.open("rb") as handle:
        while chunk := handle.read(1 << 22):
            checksum = zlib.crc32(chunk, checksum)
    return f"{checksum:08x}"


def read_parts(files: dict[str, Path], cleaning: Cleaning, **about: Any) -> Corpus:
    """The corpus in some Parquet files, laid out as in a saved one."""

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
    pa.default_memory_pool().release_unused()
    return Corpus(users.result(), tags, counts.result(), labelers=labelers, **about)


def reopen(folder: Path) -> Corpus:
    """Open a saved corpus, or say why it cannot be trusted."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest["version"] > VERSION:
            raise InputError(
                f"{folder} has format version {manifest['version']}, and this lsprof reads up to {VERSION}. "
                "Upgrade lsprof."
            )
        files = {part: folder / name for part, name in manifest["files"].items()}
        for part, name in manifest["files"].items():
            if not _PART.fullmatch(name) or name != f"{part}-{_checksum(files[part])}.parquet":
                raise ValueError(f"{name} does not match its checksum")
        return read_parts(
            files,
            Cleaning(**manifest["cleaning"]),
            name=manifest["name"],
            simulated=manifest["simulated"],
            report=manifest["report"] and Report.from_dict(manifest["report"]),
        )
    except InputError:
        raise
    except FileNotFoundError as error:
        reason = f"{Path(error.filename).name} is missing"
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
        reason = f"{MANIFEST} is not complete"
    except (ValueError, IndexError) as error:
        reason = str(error)
    raise InputError(f"The saved corpus {folder} is damaged: {reason}. Import its source again.")
