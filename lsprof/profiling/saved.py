"""A fitted ranker on disk: one .npz file of plain arrays and a JSON header, never pickle."""

import hashlib
import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from lsprof.cache import cache_folder
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.files import replacing
from lsprof.profiling.model import Model
from lsprof.profiling.registry import model_class
from lsprof.settings import Settings

FORMAT_VERSION = 2

_MOST_BYTES = 50_000_000
_CACHED_RANKERS = 200
_LABELS_SAMPLED = 64

Learned = dict[str, np.ndarray]


@dataclass(frozen=True)
class Header:
    model: str
    settings: Settings
    seed: int
    fingerprint: str
    options: dict[str, str] = field(default_factory=dict)
    # Short digests of the user and the tag of a few labels, by which a corpus is known after it has grown.
    sample: list[list[int]] = field(default_factory=list)

    def matches(self, corpus: Corpus) -> bool:
        """Whether the corpus has most of the sampled labels. A version 1 file has none to check."""
        if not self.sample or self.fingerprint == corpus.fingerprint:
            return True
        users = _digests(corpus.users["user"])
        rows = np.flatnonzero(np.isin(users, [user for user, _ in self.sample]))
        cells = corpus.counts[rows].tocoo()
        present = {
            (int(users[rows[row]]), _digest(corpus.tags[tag])) for row, tag in zip(*cells.coords, strict=True)
        }
        return 2 * sum(tuple(label) in present for label in self.sample) > len(self.sample)


def sample_labels(corpus: Corpus) -> list[list[int]]:
    cells = np.unique(np.linspace(0, corpus.counts.nnz - 1, _LABELS_SAMPLED).astype(int))
    users = corpus.users["user"].iloc[np.searchsorted(corpus.counts.indptr, cells, "right") - 1]
    tags = (corpus.tags[column] for column in corpus.counts.indices[cells])
    return [[int(user), _digest(tag)] for user, tag in zip(_digests(users), tags, strict=True)]


def _digest(text: str) -> int:

    return zlib.crc32(text.encode(errors="replace")) % 2**24


def _digests(ids: pd.Series) -> np.ndarray:
    return np.fromiter(map(_digest, ids.tolist()), int, len(ids))


def write(path: Path, header: Header, learned: Learned, overwrite: bool) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **asdict(header)})
    with replacing(path, overwrite) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, header=np.array(text), **learned)


def read(path: Path) -> tuple[Header, Learned | None]:
    """The header and the ranker, which is None if it must be trained again."""
    if not path.is_file():
        raise InputError(f"There is no saved profiler at {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("it is too large")
        with np.load(path, allow_pickle=False) as arrays:
            learned = dict(arrays)
        fields = json.loads(str(learned.pop("header")))
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise ValueError(f"its format version is {version}, so it needs a newer lsprof")
        fields["sample"] = [[int(user), int(tag)] for user, tag in fields.get("sample", ())]
        header = Header(**fields | {"settings": Settings(**fields["settings"])})
        # Version 1 held trees, over features that are no longer computed.
        if version == 1 and header.model == "boosted":
            return header, None
        model_class(header.model)(**header.options).check(learned)  # type: ignore[arg-type]
    except Exception as error:  # each layer of the file has its own ways to be damaged
        raise InputError(f"{path} cannot be read as a saved profiler: {str(error).rstrip('.')}.") from None
    return header, learned


def fit_through_cache(header: Header, model: Model, corpus: Corpus) -> Model:
    """Reuse the ranker that the same code trained on the same data and settings, if there is one."""
    folder = cache_folder() / "rankers"
    path = folder / f"{hashlib.sha256(f'{header}{_code_digest()}'.encode()).hexdigest()[:32]}.npz"
    with suppress(InputError):
        return model.restore(corpus, read(path)[1] or {})
    model.fit(corpus)
    with suppress(OSError):
        if model.is_trained:
            folder.mkdir(parents=True, exist_ok=True)
            write(path, header, model.learned, overwrite=True)
            for old in sorted(folder.glob("*.npz"), key=lambda file: -file.stat().st_mtime)[_CACHED_RANKERS:]:
                old.unlink()
    return model


@cache
def _code_digest() -> str:
    root = Path(__file__).parents[1]
    sources = sorted(
        path for name in ("geo", "folksonomy", "profiling") for path in (root / name).rglob("*.py")
    )
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
