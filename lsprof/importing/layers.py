"""Map files that GDAL reads: GeoPackage, shapefile, FlatGeobuf, KML and GPX."""

import warnings
from pathlib import Path

import pandas as pd

from lsprof.corpus.report import quoted
from lsprof.errors import InputError, option
from lsprof.geo.map_files import XML_MAP
from lsprof.importing.options import Options
from lsprof.importing.typed import open_frame
from lsprof.importing.workspace import Table, Workspace

_KML_DISPLAY = ["altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon"]
_FEATURES_AT_ONCE = 50_000


def open_map_file(work: Workspace, path: Path, start: bytes, options: Options) -> Table:
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    work.allowance.check(path.name, path.stat().st_size)
    if path.suffix.lower() == ".shp" and not any(path.with_suffix(end).exists() for end in (".dbf", ".DBF")):
        raise InputError(f"{path.name} needs its .dbf, .shx and .prj files beside it. Zip them together.")
    # pyogrio would take a ! in a path for part of an archive's address.
    source = path.read_bytes() if "!" in str(path.absolute()) else path.absolute()
    try:
        # GDAL warns of oddities that it has put right.
        with warnings.catch_warnings(action="ignore"):
            names = [name for name, _ in pyogrio.list_layers(source) if not name.endswith("_points")]
            sizes = {
                name: pyogrio.read_info(source, name, force_feature_count=True)["features"] for name in names
            }
            layers = _choose(work, sizes, options.get("sheet"), are_folders=bool(XML_MAP.match(start)))
            work.allowance.check(path.name, rows=sum(sizes[name] for name in layers))
            parts = [_read(work, source, name, sizes[name], options.get("encoding")) for name in layers]
    except (DataSourceError, DataLayerError) as error:
        cause = str(error).replace(f"{path.absolute().parent}/", "").partition("; It might help")[0]
        raise InputError(f"Cannot read {path.name}: {cause}") from error
    except (UnicodeError, LookupError) as error:
        raise InputError(f"Cannot read the text in {path.name}. Name its {option('encoding')}.") from error
    if not parts:
        raise InputError(f"{path.name} has no features.")
    frames = [frame for frame, _ in parts]
    if len(frames) > 1:
        frames = [frame.assign(folder=name) for frame, name in zip(frames, layers, strict=True)]
    frame = pd.concat(frames, ignore_index=True).drop(columns=_KML_DISPLAY, errors="ignore")
    return open_frame(work, frame.dropna(axis="columns", how="all"), path.name, crs=parts[0][1])


def _choose(work: Workspace, sizes: dict[str, int], named: str | None, are_folders: bool) -> list[str]:
    """The layer that was named, or all of a KML file's folders, or else the largest layer."""
    filled = sorted((name for name in sizes if sizes[name]), key=lambda name: -sizes[name])
    work.sheets = filled
    if named:
        found = [name for name in filled if name.casefold() == named.strip().casefold()]
        if not found:
            raise InputError(f"No layer {named!r} with features; the file has {quoted(filled)}.")
        return found[:1]
    if are_folders:
        return [name for name in sizes if sizes[name]]
    if len(filled) > 1:
        work.note(f"Read the layer {filled[0]!r}, not {quoted(filled[1:])}; {option('sheet')} names another.")
    return filled[:1]


def _read(
    work: Workspace, source: Path | bytes, layer: str, size: int, encoding: str | None
) -> tuple[pd.DataFrame, str]:
    """A layer's attributes with its `geometry` as WKB, and its projection."""
    from pyogrio.raw import read

    pieces = []
    for first in range(0, size, _FEATURES_AT_ONCE):
        work.begin(0.15 * first / size, "Reading")
        about, _, shapes, columns = read(
            source, layer, encoding, force_2d=True, skip_features=first, max_features=_FEATURES_AT_ONCE
        )
        pieces.append(pd.DataFrame(dict(zip(about["fields"], columns, strict=True)) | {"geometry": shapes}))
    return pd.concat(pieces), about["crs"] or ""
