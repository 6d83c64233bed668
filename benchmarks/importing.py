"""Time and peak memory of `lsprof import` on simulated data, and the time to reopen the result.

    python benchmarks/importing.py [--skip-large] [--folder DIR]

The CSV is the paper-size simulation as one table (user, tag, lat, lon, labeler): 15 million rows. The large
corpus is ten copies of that simulation under different ids, with labelers and their positions: 150 million
labels as Parquet. Its import is ended if its resident memory passes 4 GB. Needs about 10 GB of disk.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psutil

CAP_GB = 4.0
COPIES = 10
_OPEN = (
    "import sys, time; from lsprof import load; t = time.time(); load(sys.argv[1]); print(time.time() - t)"
)


def _run(*arguments: object) -> tuple[str, dict[str, float]]:
    """Run Python in a process of its own, and watch its resident memory."""
    start, peak, cpu = time.perf_counter(), 0.0, 0.0
    with psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.02)
                break
            except subprocess.TimeoutExpired:
                peak, cpu = max(peak, process.memory_info().rss / 1e9), max(cpu, sum(process.cpu_times()[:2]))
                if peak > CAP_GB:
                    process.kill()
                    raise MemoryError(f"{arguments} passed the cap of {CAP_GB} GB") from None
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    return output, {"seconds": time.perf_counter() - start, "cpu_seconds": cpu, "peak_gb": peak}


def _import(source: Path, saved: Path) -> dict[str, float]:
    report, figures = _run(
        "-m", "lsprof", "import", source, "--output", saved, "--overwrite", "--format", "json"
    )
    opened, whole = _run("-c", _OPEN, saved)
    summary = json.loads(report)
    figures |= {"open_seconds": float(opened), "open_seconds_with_start": whole["seconds"]}
    return {key: summary[key] for key in ("users", "tags", "labels")} | figures


def _write_csv(paper: Path, target: Path) -> None:
    with duckdb.connect() as db:
        db.execute("SET enable_progress_bar = false")
        users, labels = (db.read_parquet(str(paper / f"{name}.parquet")) for name in ("users", "labels"))
        labels.join(users, "user").select('"user", tag, lat, lon, labeler').write_csv(str(target))


def _write_copies(paper: Path, target: Path) -> None:
    target.mkdir()
    with duckdb.connect(config={"preserve_insertion_order": False}) as db:
        db.execute("SET enable_progress_bar = false")
        for name, ids in (("users", ["user"]), ("labels", ["user", "labeler"])):
            renamed = ", ".join(f'"{column}" || \'-\' || copy AS "{column}"' for column in ids)
            query = f"SELECT t.* REPLACE ({renamed}) FROM read_parquet(?) AS t, range({COPIES}) AS r(copy)"
            db.sql(query, params=[str(paper / f"{name}.parquet")]).write_parquet(
                str(target / f"{name}.parquet")
            )
    shutil.copy(paper / "simulation.json", target)


def measure(folder: Path | None = None, large: bool = True) -> dict[str, dict[str, float]]:
    """The figures of `csv`, `parquet` (the same simulation as a folder) and, if asked for, `large`.

    Inputs already in `folder` are used again, and the saved corpora stay there as `<name>-saved`.
    """
    with TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        sources = {"csv": folder / "paper.csv", "parquet": folder / "paper"}
        if not sources["parquet"].exists():
            subprocess.run(
                [
                    sys.executable,
                    "-m",
                    "lsprof",
                    "simulate",
                    "--size",
                    "paper",
                    "--output",
                    sources["parquet"],
                ],
                check=True,
            )
        if not sources["csv"].exists():
            _write_csv(sources["parquet"], sources["csv"])
        if large:
            sources["large"] = folder / "large"
            if not sources["large"].exists():
                _write_copies(sources["parquet"], sources["large"])
        return {name: _import(source, folder / f"{name}-saved") for name, source in sources.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", type=Path, help="keep inputs and results here")
    parser.add_argument("--skip-large", action="store_true", help="leave out the 150 million labels")
    options = parser.parse_args()
    for name, found in measure(options.folder, not options.skip_large).items():
        print(
            f"{name:8} {found['labels']:>12,} simulated labels: import {found['seconds']:.1f} s "
            f"({found['cpu_seconds']:.0f} s of CPU), peak {found['peak_gb']:.2f} GB; "
            f"reopen {found['open_seconds']:.2f} s, "
            f"or {found['open_seconds_with_start']:.2f} s with Python's start"
        )
