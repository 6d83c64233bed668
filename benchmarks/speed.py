"""Every figure of docs/performance.md, on simulated corpora. It takes about a quarter of an hour.

python benchmarks/speed.py [--folder DIR] [PART ...]
"""

import argparse
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import adding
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


def importing_and_adding(folder: Path, large: bool = False) -> Iterator[tuple[str, str]]:
    for name, found in importing.measure(folder, large).items():
        figures = (
            f"{found['seconds']:.0f} s, {found['peak_gb']:.1f} GB; reopens in {found['open_seconds']:.2f} s"
        )
        yield f"import {found['labels']:,} labels ({name})", figures
    for name, found in adding.measure(folder / "paper").items():
        yield f"1% more rows: {name}", f"{found['seconds']:.1f} s"
    if large:
        yield from engine.growth(folder / "parquet-saved", folder / "large-saved")


def on_both(part: Callable[..., Iterator[tuple[str, str]]]) -> Callable[[Path], Iterator[tuple[str, str]]]:
    return lambda folder: (row for data in ("demo", saved(folder, "paper")) for row in part(data))


PARTS: dict[str, Callable[[Path], Iterator[tuple[str, str]]]] = {
    "trees": lambda folder: (row for shape in SHAPES for row in engine.trees(saved(folder, shape), shape)),
    "vocabulary": lambda folder: engine.wide_vocabularies(),
    "typical": lambda folder: engine.typical(saved(folder, "paper")),
    "predictions": lambda folder: engine.predictions(saved(folder, "paper")),
    "starts": lambda folder: browsing.starts(),
    "clicks": on_both(browsing.clicks),
    "visitors": on_both(browsing.visitors),
    "commands": lambda folder: commands.timings(saved(folder, "paper"), folder),
    "importing": importing_and_adding,
}
# These take long, and run only when they are named.
EXTRA_PARTS: dict[str, Callable[[Path], Iterator[tuple[str, str]]]] = {
    "pages": on_both(browsing.pages),
    "memory": lambda folder: browsing.memory(saved(folder, "paper")),
    "growth": lambda folder: importing_and_adding(folder, large=True),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"by default {', '.join(PARTS)}; also {', '.join(EXTRA_PARTS)}"
    )
    parser.add_argument("--folder", type=Path, help="keep the corpora here, to use them again")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        os.environ["LSPROF_CACHE"] = str(Path(scratch, "cache"))
        for part in options.parts or PARTS:
            print(f"\n{part} (simulated data)")
            for name, figure in (PARTS | EXTRA_PARTS)[part](folder):
                print(f"  {name:58} {figure}", flush=True)
