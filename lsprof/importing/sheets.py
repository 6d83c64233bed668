"""A program that copies a workbook's sheets out as CSV. Its arguments are those of `main`.

It has a process of its own because calamine holds a sheet as a dense grid and aborts when memory runs out,
which one value in a far corner is enough for. It prints each sheet's title, as JSON, before it reads it.
"""

import csv
import itertools
import json
import sys
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError

ENCRYPTED, TOO_LARGE = 3, 4  # exit codes
_HEAD_ROWS = 60


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return str(cell).replace("\r", "").replace("\0", "").strip("\n\t")


def _copy(sheet: CalamineSheet, path: Path, most_bytes: int) -> None:
    rows = sheet.iter_rows() if sheet.start else iter(())
    filled = (row for row in rows if row.count("") < len(row))
    head = list(itertools.islice(filled, _HEAD_ROWS))
    # Cells cannot slip sideways in a sheet, so remarks beside the table are no sign of a broken row.
    width = max((at + 1 for row in head for at, cell in enumerate(row) if cell != ""), default=0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        size = file.write("\n" * sheet.start[0] if sheet.start else "")
        for row in itertools.chain(head, filled):
            size += writer.writerow(map(_text, row[:width]))
            if size > most_bytes:
                sys.exit(TOO_LARGE)


def main(workbook: str, folder: str, memory: str, most_bytes: str, wanted: str = "") -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        limit = int(memory) if hard == resource.RLIM_INFINITY else min(int(memory), hard)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        with Path(workbook).open("rb") as file:  # so that the content decides the format, not the suffix
            book = CalamineWorkbook.from_filelike(file)
        for at, title in enumerate(book.sheet_names):
            sys.stdout.write(json.dumps(title) + "\n")
            sys.stdout.flush()
            if wanted in ("", title.strip().casefold()):
                _copy(
                    book.get_sheet_by_index(at, load_merged_cells=False),
                    Path(folder, str(at)),
                    int(most_bytes),
                )
    except PasswordError:
        sys.exit(ENCRYPTED)


if __name__ == "__main__":
    main(*sys.argv[1:])
