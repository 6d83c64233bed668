"""Adding 1% more rows to a simulated corpus of the paper's size, against importing all the rows anew.

    python benchmarks/adding.py [--simulation DIR]

Half of the added rows are those of new users, and half are further labels of known ones. The two results
must have the same fingerprint and labelers.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import lsprof

_IS_LATE_USER = 'hash("user") % 200 = 0'
_IS_LATE_LABEL = f'({_IS_LATE_USER} OR hash("user", tag, labeler) % 200 = 0)'


def _split(simulation: Path, folder: Path) -> None:
    with duckdb.connect() as db:
        db.execute("SET enable_progress_bar = false")
        for part, sign in (("first", "NOT"), ("more", "")):
            (folder / part).mkdir()
            for name, is_late in (("users", _IS_LATE_USER), ("labels", _IS_LATE_LABEL)):
                table = db.read_parquet(str(simulation / f"{name}.parquet"))
                table.filter(f"{sign} {is_late}").write_parquet(str(folder / part / f"{name}.parquet"))


def _timed(work: Callable[[], lsprof.Corpus]) -> tuple[lsprof.Corpus, dict[str, float]]:
    start, cpu = time.perf_counter(), time.process_time()
    corpus = work()
    return corpus, {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu}


def measure(simulation: Path | None = None) -> dict[str, dict[str, float]]:
    """The times of `import` and `add` in memory, and of each with the opening and saving of a command."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        simulation = simulation or lsprof.simulate("paper").write(folder / "all")
        _split(simulation, folder)
        saved = lsprof.load(folder / "first").save(folder / "saved")
        first, opening = _timed(lambda: lsprof.load(saved))
        added, adding = _timed(lambda: first.add(folder / "more"))
        _, saving = _timed(lambda: added.save(saved, overwrite=True) and added)
        whole, importing = _timed(lambda: lsprof.load(simulation))
    assert added.labelers and whole.labelers
    if added.fingerprint != whole.fingerprint or (added.labelers.labelled != whole.labelers.labelled).nnz:
        raise AssertionError("adding gave another corpus than importing")
    return {
        "import": importing,
        "add": adding,
        "import and save": {unit: importing[unit] + saving[unit] for unit in saving},
        "open, add and save": {unit: opening[unit] + adding[unit] + saving[unit] for unit in saving},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--simulation", type=Path, help="what `lsprof simulate --size paper` wrote")
    for name, found in measure(parser.parse_args().simulation).items():
        print(f"{name:20} {found['seconds']:6.1f} s ({found['cpu_seconds']:.1f} s of CPU)")
