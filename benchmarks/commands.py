"""Each command from start to exit, on the demo and on a large corpus, with the code already compiled."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from engine import seconds

JOBS = {
    "info": [],
    "tree": ["--at", "Houston", "--format", "csv"],
    "similar": ["energy", "--at", "Houston", "--at", "San Francisco"],
    "typical": ["--by", "state"],
    "compare": ["--at", "Houston", "--at", "San Francisco"],
    "predict, training": ["--tags", "energy", "--at", "Houston"],
    "predict": ["--tags", "energy", "--at", "Houston"],
    "atlas": ["--places", "25", "--output", "atlas.parquet", "--overwrite"],
    "tune": ["--places", "3", "--folds", "2"],
    "evaluate": ["--places", "3", "--folds", "2"],
}


def timings(large: Path, folder: Path) -> Iterator[tuple[str, str]]:
    with_no_ranker = os.environ | {"LSPROF_CACHE": mkdtemp(dir=folder)}

    def run(*words: object) -> float:
        command = [sys.executable, "-m", "lsprof", *map(str, words)]
        return seconds(
            lambda: subprocess.run(command, cwd=folder, env=with_no_ranker, check=True, capture_output=True)
        )

    yield "--help", f"{min(run('--help') for _ in range(3)):.2f} s"
    for name, words in JOBS.items():
        small, big = (run(name.split(",")[0], data, *words) for data in ("demo", large.resolve()))
        yield name, f"demo {small:.1f} s, paper {big:.1f} s"
