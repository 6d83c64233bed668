"""A fitted ranker on disk: one .npz file of plain arrays and a JSON header, never pickle."""

import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lsprof.cache import cache_folder
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.files import replacing
from lsprof.profiling import forest
from lsprof.profiling.features import FEATURE_COUNT
from lsprof.profiling.model import Model
from lsprof.profiling.paper import FEATURES
from lsprof.settings import Settings

FORMAT_VERSION = 1

_MOST_BYTES = 50_000_000
_CACHED_RANKERS = 200


@dataclass(frozen=True)
class Header:
    model: str
    settings: Settings
    seed: int
    fingerprint: str


def write(path: Path, header: Header, learned: dict[str, np.ndarray], overwrite: bool) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **asdict(header)})
    with replacing(path, overwrite) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, header=np.array(text), **learned)


def read(path: Path) -> tuple[Header, dict[str, np.ndarray]]:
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
        header = Header(**fields | {"settings": Settings(**fields["settings"])})
        if header.model == "paper" and learned["weights"].shape != (len(FEATURES),):
            raise ValueError("its weights do not fit the features")
        if header.model == "boosted" and learned:
            forest.check(learned, FEATURE_COUNT)
    except Exception as error:  # each layer of the file has its own ways to be damaged
        raise InputError(f"{path} cannot be read as a saved profiler: {error}.") from None
    return header, learned


def fit_through_cache(header: Header, model: Model, corpus: Corpus) -> Model:
    """Reuse the ranker that the same code trained on the same data and settings, if there is one."""
    folder = cache_folder() / "rankers"
    path = folder / f"{hashlib.sha256(f'{header}{_code_digest()}'.encode()).hexdigest()[:32]}.npz"
    with suppress(InputError):
        return model.restore(corpus, read(path)[1])
    model.fit(corpus)
    with suppress(OSError):
        if model.learned:
            folder.mkdir(parents=True, exist_ok=True)
            write(path, header, model.learned, overwrite=True)
            for old in sorted(folder.glob("*.npz"), key=lambda file: -file.stat().st_mtime)[_CACHED_RANKERS:]:
                old.unlink()
    return model


@cache
def _code_digest() -> str:
    root = Path(__file__).parents[1]
    sources = sorted(
        path for name in ("geo", "folksonomy", "profiling") for path in root.glob(f"{name}/*.py")
    )
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
