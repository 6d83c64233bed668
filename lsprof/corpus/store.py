"""The saved format."""

import json
import os
from pathlib import Path

import pandas as pd
from scipy.sparse import load_npz, save_npz

from lsprof.corpus.corpus import Corpus, Labelers
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError


def is_saved(folder: Path) -> bool:
    return (folder / "manifest.json").exists()


def save(corpus: Corpus, folder: str | os.PathLike[str], overwrite: bool = False) -> None:
    folder = Path(folder)
    if is_saved(folder) and not overwrite:
        raise InputError(f"{folder} already holds a corpus.")
    folder.mkdir(parents=True, exist_ok=True)
    corpus.users.to_parquet(folder / "users.parquet")
    save_npz(folder / "counts.npz", corpus.counts, compressed=False)
    if who := corpus.labelers:
        pd.DataFrame({"lat": who.lat, "lon": who.lon}).to_parquet(folder / "labelers.parquet")
        save_npz(folder / "labelled.npz", who.labelled, compressed=False)
    about = {"name": corpus.name, "simulated": corpus.simulated, "tags": corpus.tags.names}
    (folder / "manifest.json").write_text(json.dumps(about))


def reopen(folder: Path) -> Corpus:
    about, labelers = json.loads((folder / "manifest.json").read_text()), None
    if (folder / "labelers.parquet").exists():
        at = pd.read_parquet(folder / "labelers.parquet")
        labelers = Labelers(at["lat"].to_numpy(), at["lon"].to_numpy(), load_npz(folder / "labelled.npz"))
    users, counts = pd.read_parquet(folder / "users.parquet"), load_npz(folder / "counts.npz")
    return Corpus(users, Vocabulary(about["tags"]), counts, about["name"], about["simulated"], labelers)
