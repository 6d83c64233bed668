"""Every figure of docs/performance.md, on simulated corpora. It takes about an hour and 10 GB of disk.

python benchmarks/speed.py [--folder DIR] [PART ...]
"""

import argparse
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import browsing
import commands
import engine
import importing

import lsprof

SHAPES = {
    "paper": {"size": "paper"},
    "wide": {"size": "paper", "users": 300_000, "labels": 6_000_000, "tags": 30_000},
    "heavy": {"size": "paper", "users": 100_000, "labels": 5_000_000, "tags": 6_000, "spread": 2.5},
}


def saved(folder: Path, shape: str) -> Path:
    if not (folder / f"{shape}-corpus").exists():
        lsprof.simulate(**SHAPES[shape]).corpus.save(folder / f"{shape}-corpus")
    return folder / f"{shape}-corpus"


def growth(folder: Path) -> Iterator[tuple[str, str]]:
    for name, found in importing.measure(folder).items():
        figures = (
            f"{found['seconds']:.0f} s, {found['peak_gb']:.1f} GB; reopens in {found['open_seconds']:.2f} s"
        )
        yield f"import {found['labels']:,} labels ({name})", figures
    yield from engine.growth(folder / "parquet-saved", folder / "large-saved")


PARTS: dict[str, Callable[[Path], Iterator[tuple[str, str]]]] = {
    "trees": lambda folder: (row for shape in SHAPES for row in engine.trees(saved(folder, shape), shape)),
    "predictions": lambda folder: engine.predictions(saved(folder, "paper")),
    "clicks": lambda folder: (
        row for data in ("demo", saved(folder, "paper")) for row in browsing.clicks(data)
    ),
    "pages": lambda folder: (
        row for data in ("demo", saved(folder, "paper")) for row in browsing.pages(data)
    ),
    "memory": lambda folder: browsing.memory(saved(folder, "paper")),
    "visitors": lambda folder: browsing.visitors(saved(folder, "paper")),
    "commands": lambda folder: commands.timings(saved(folder, "paper"), folder),
    "growth": growth,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--folder", type=Path, help="keep the corpora here, to use them again")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        os.environ["LSPROF_CACHE"] = str(Path(scratch, "cache"))
        for part in options.parts or PARTS:
            print(f"\n{part} (simulated data)")
            for name, figure in PARTS[part](folder):
                print(f"  {name:58} {figure}", flush=True)
