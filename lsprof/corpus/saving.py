"""Writing the saved format: a corpus as Parquet tables and a manifest. `store` reads it."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd
from scipy.sparse import csr_array

from lsprof.corpus.folder import replacing_parts
from lsprof.corpus.matrices import write_matrix
from lsprof.corpus.parts import ImportState, Labelers
from lsprof.corpus.report import Report
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.geo import Areas

VERSION = 2
STATE_PREFIX = "import_"


def save_corpus(
    folder: Path,
    overwrite: bool,
    *,
    users: pd.DataFrame,
    tags: Vocabulary,
    counts: csr_array,
    name: str,
    simulated: bool,
    labelers: Labelers | None,
    report: Report | None,
    areas: Areas | None,
    import_state: ImportState | None,
) -> None:
    manifest = {
        "version": VERSION,
        "name": name,
        "simulated": simulated,
        "cleaning": asdict(tags.cleaning),
        "report": report and report.to_dict(),
        "import_options": import_state and import_state.options,
    }
    tables = {"users": users, "tags": pd.DataFrame({"tag": tags.names}), "dropped": tags.dropped}
    matrices = {"counts": counts}
    if labelers:
        tables["labelers"] = pd.DataFrame({"lat": labelers.lat, "lon": labelers.lon})
        matrices["labelled"] = labelers.labelled
    if areas is not None:
        tables["areas"] = areas.to_frame()
    with replacing_parts(folder, manifest, overwrite) as drafts:
        for part, table in tables.items():
            table.to_parquet(drafts / f"{part}.parquet", index=False)
        for part, matrix in matrices.items():
            write_matrix(matrix, drafts / f"{part}.parquet")
        for part, content in import_state.tables.items() if import_state else ():
            (drafts / f"{STATE_PREFIX}{part}.parquet").write_bytes(content)
