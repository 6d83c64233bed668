"""Natural Earth's shapes, regrouped into GeoNames' countries and states.

The two disagree on what a first-level division is: Natural Earth has Kent and Calvados, where GeoNames has
England and Normandy. The towns inside each shape say where it belongs.
"""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

_SIMPLIFIED_DEGREES = 0.012
# A power of two, so that coordinates end in zero bits and compress well. About 100 metres.
_GRID_DEGREES = 2.0**-10
_SMALLEST_TOWN_PATCHED = 5000
_PATCH_DEGREES = 0.02
_ISO_CODES = {"Svalbard": "SJ", "Northern Cyprus": "CY", "Somaliland": "SO", "Baykonur Cosmodrome": "KZ"}


def regroup(shapes: pd.DataFrame, towns: pd.DataFrame, divisions: pd.DataFrame) -> pd.DataFrame:
    """Pieces of the shapes: the `shape` that each is from, its `division` and its `geometry`."""
    geometries = shapely.make_valid(
        shapely.coverage_simplify(shapely.from_wkb(shapes["wkb_geometry"]), _SIMPLIFIED_DEGREES)
    )
    points = shapely.points(towns[["lon", "lat"]])
    holder, held = shapely.STRtree(points).query(geometries, "intersects")
    sizes = towns["division"].value_counts()
    rows = pd.Series(divisions.index, divisions["id"])
    pieces = []
    for number, shape in enumerate(shapes.itertuples()):
        inside = towns.iloc[held[holder == number]]
        country = _country(shape, inside)
        if country not in rows:
            continue
        inside = inside[(inside["country_code"] == country) & (inside["division"] != rows[country])]
        counts = inside["division"].value_counts()
        # Others are towns on a border, which the simplified line puts on the wrong side.
        present = counts.index[(counts >= 0.2 * len(inside)) | (counts >= 0.4 * sizes[counts.index])]
        if len(present) > 1:
            parts = _split(geometries[number], inside[inside["division"].isin(present)])
            pieces += [(number, division, part) for division, part in parts.items()]
        elif len(counts):
            pieces.append((number, counts.index[0], geometries[number]))
        else:
            division = _state_without_towns(shape, geometries[number], towns, country, rows)
            pieces.append((number, division, geometries[number]))
    return pd.DataFrame(pieces, columns=["shape", "division", "geometry"])


def _country(shape: Any, towns: pd.DataFrame) -> str:
    """The country of its towns, which follow ISO 3166 where Natural Earth has France for Réunion."""
    shares = towns["country_code"].value_counts(normalize=True)
    if len(towns) >= 3 and shares.iloc[0] >= 0.8:
        return shares.index[0]
    return _ISO_CODES.get(shape.name) or _ISO_CODES.get(shape.admin, shape.iso_a2)


def _state_without_towns(
    shape: Any, geometry: shapely.Geometry, towns: pd.DataFrame, country: str, rows: pd.Series
) -> int:
    """The state that the shape is said to be, or else that of a town close by, or else just the country."""
    towns = towns[towns["country_code"] == country]
    away = np.hypot(towns["lon"] - geometry.centroid.x, towns["lat"] - geometry.centroid.y)
    if str(shape.gn_a1_code).startswith(f"{country}.") and shape.gn_a1_code in rows:
        # GeoNames has since given some of these codes to other states.
        its_towns = away[towns["division"] == rows[shape.gn_a1_code]]
        if its_towns.empty or its_towns.min() < 3:
            return rows[shape.gn_a1_code]
    return towns["division"][away.idxmin()] if len(towns) and away.min() < 1 else rows[country]


def _split(geometry: shapely.Geometry, towns: pd.DataFrame) -> dict[int, shapely.Geometry]:
    """A shape that holds several states, each point going to the state of the nearest town."""
    towns = towns.drop_duplicates(["lon", "lat"])
    sites = shapely.multipoints(towns[["lon", "lat"]].to_numpy())
    cells = shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=geometry, ordered=True))
    return {
        division: shapely.union_all(shapely.make_valid(cells[rows])).intersection(geometry)
        for division, rows in towns.groupby("division").indices.items()
    }


def dissolve(pieces: pd.DataFrame, towns: pd.DataFrame) -> pd.DataFrame:
    """One row for each polygon of each `division`, with towns on the wrong side of a line taken back."""
    merged = {row: shapely.union_all(group) for row, group in pieces.groupby("division")["geometry"]}
    rows, tree = np.array(list(merged)), shapely.STRtree(list(merged.values()))
    for division, patch in _patches(towns, merged):
        for other in rows[tree.query(patch, "intersects")]:
            merged[other] = merged[other].difference(patch)
        merged[division] = merged.get(division, patch).union(patch)
    whole = shapely.set_precision(list(merged.values()), _GRID_DEGREES)
    parts, owners = shapely.get_parts(whole, return_index=True)
    table = pd.DataFrame({"division": np.array(list(merged), np.int16)[owners], "geometry": parts})
    return table[shapely.area(parts) > 0].sort_values("division", kind="stable", ignore_index=True)


def _patches(towns: pd.DataFrame, merged: dict[int, shapely.Geometry]) -> list[tuple[int, shapely.Geometry]]:
    """A small disc for each town that lies just inside a neighbour, or on an island that is not drawn."""
    spots, divisions = towns[["lon", "lat"]].to_numpy(), towns["division"].to_numpy()
    rows, tree = np.array(list(merged)), shapely.STRtree(list(merged.values()))
    neighbours, patches = KDTree(spots), []
    shapely.prepare(tree.geometries)
    for town, is_sizeable in enumerate(towns["population"] >= _SMALLEST_TOWN_PATCHED):
        point, own = shapely.Point(spots[town]), merged.get(divisions[town])
        if own is not None and own.intersects(point):
            continue
        nearest = rows[tree.query_nearest(point, max_distance=0.15)]
        # Further from its own state than this, it is the town's record that is wrong.
        is_on_border = own is not None and own.dwithin(point, 0.1) and divisions[town] not in nearest
        if (is_on_border and is_sizeable) or not len(nearest):
            away, others = neighbours.query(spots[town], 20)
            reach = min(away[divisions[others] != divisions[town]].min(initial=1) / 2, _PATCH_DEGREES)
            patches.append((divisions[town], point.buffer(max(reach, 2 * _GRID_DEGREES), quad_segs=2)))
    return patches
