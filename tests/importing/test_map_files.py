"""Map files, shapes in cells and zip archives."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio.raw
import pyproj
import pytest
import shapely
from profiles import notes, positions, profiles

import lsprof
from lsprof import InputError
from lsprof.importing.options import Allowance

# A horseshoe, whose centre is outside it, and a square, both near Berlin.
SHAPES = shapely.from_wkt(
    [
        "POLYGON ((13 52, 13.3 52, 13.3 52.3, 13.2 52.3, 13.2 52.05, 13.1 52.05, 13.1 52.3, 13 52.3, 13 52))",
        "POLYGON ((13.5 52.5, 13.6 52.5, 13.6 52.6, 13.5 52.6, 13.5 52.5))",
    ]
)
COLUMNS = {"user": ["007", "8"], "tags": ["café;oil", "oil"]}
PROFILES = {"007": {"café": 1, "oil": 1}, "8": {"oil": 1}}
TABLE = "user,tags,lat,lon\n007,café;oil,52.5,13.4\n8,oil,52.5,13.4\n"


def projected(code):
    transformer = pyproj.Transformer.from_crs(4326, code, always_xy=True)
    return shapely.transform(SHAPES, transformer.transform, interleaved=False)


def write(path, code, rows=slice(None), **options):
    fields = [np.array(cells, object)[rows] for cells in COLUMNS.values()]
    shapes = shapely.to_wkb(projected(code)[rows])
    pyogrio.raw.write(
        path, shapes, fields, list(COLUMNS), crs=f"EPSG:{code}", geometry_type="Polygon", **options
    )
    return path


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def assert_inside(corpus):
    assert profiles(corpus) == PROFILES
    assert shapely.contains_xy(SHAPES, corpus.users["lon"], corpus.users["lat"]).all()


@pytest.mark.parametrize(
    ("name", "code"),
    [("a.gpkg", 25833), ("a!b.gpkg", 4326), ("a.shp", 3035), ("a.geojson", 3857), ("a.kml", 4326)],
)
def test_a_shape_in_any_declared_projection_is_placed_inside_itself(tmp_path, name, code):
    driver = "LIBKML" if name.endswith("kml") else None
    path = write(tmp_path / name.replace("!", ""), code, driver=driver).rename(tmp_path / name)
    assert_inside(lsprof.load(path))


def test_a_zipped_shapefile(tmp_path, read):
    write(tmp_path / "a.shp", 25833, encoding="latin1")
    files = {f"export/{file.name}": file.read_bytes() for file in tmp_path.iterdir()}
    assert_inside(
        read(zipped(files | {"__MACOSX/export/._a.shp": "x", "export/licence.txt": "CC0"}), "a.zip")
    )
    (tmp_path / "a.prj").unlink()
    with pytest.raises(InputError, match="projected"):
        lsprof.load(tmp_path / "a.shp")
    (tmp_path / "a.dbf").unlink()
    with pytest.raises(InputError, match=r"needs its \.dbf"):
        lsprof.load(tmp_path / "a.shp")


def test_the_largest_layer_is_read_and_the_others_are_named(tmp_path):
    write(tmp_path / "a.gpkg", 4326, slice(1), layer="first")
    path = write(tmp_path / "a.gpkg", 25833, layer="all")
    assert_inside(corpus := lsprof.load(path))
    assert "not 'first'" in notes(corpus)
    assert list(profiles(lsprof.load(path, sheet="First"))) == ["007"]


def test_all_folders_of_a_kmz_are_read(read):
    mark = "<Placemark><name>{}</name><Point><coordinates>13.4,52.5</coordinates></Point></Placemark>"
    folders = "".join(
        f"<Folder><name>{name}</name>{mark.format(name[0])}</Folder>" for name in ("oil", "gas")
    )
    content = zipped({"doc.kml": f"<kml><Document>{folders}</Document></kml>", "images/pin.png": ""})
    assert profiles(read(content, "a.kmz", tag_column="folder")) == {"o": {"oil": 1}, "g": {"gas": 1}}


def test_a_file_that_points_to_another_is_not_followed(tmp_path, read):
    write(tmp_path / "other.gpkg", 4326)
    layer = f"<OGRVRTLayer name='other'><SrcDataSource>{tmp_path}/other.gpkg</SrcDataSource></OGRVRTLayer>"
    for opening in ("", "<kml>", "<!-- <kml> -->"):
        with pytest.raises(InputError, match="not a table"):
            read(f"{opening}<OGRVRTDataSource>{layer}</OGRVRTDataSource>", "a.kml")


@pytest.mark.parametrize(
    "cells",
    [
        shapely.to_wkt(SHAPES),
        SHAPES,
        shapely.to_wkb(SHAPES),
        shapely.to_geojson(SHAPES),
        ["SRID=25833;" + shape.wkt for shape in projected(25833)],
        shapely.to_wkb(shapely.set_srid(projected(3857), 3857), hex=True, include_srid=True),
    ],
    ids=["wkt", "objects", "wkb", "geojson", "ewkt", "ewkb"],
)
def test_shapes_in_a_column_of_any_name_beat_a_town(cells):
    assert_inside(lsprof.load(pd.DataFrame(COLUMNS | {"outline": cells, "city": "Tokyo"})))


@pytest.mark.parametrize("encoding", ["WKB", "polygon"])
def test_geoparquet_in_a_projection(tmp_path, encoding):
    shapes = projected(25833)
    rings = [[[{"x": x, "y": y} for x, y in shape.exterior.coords]] for shape in shapes]
    table = pa.table(COLUMNS | {"geometry": shapely.to_wkb(shapes) if encoding == "WKB" else rings})
    column = {"encoding": encoding, "geometry_types": [], "crs": pyproj.CRS(25833).to_json_dict()}
    about = {"version": "1.1.0", "primary_column": "geometry", "columns": {"geometry": column}}
    pq.write_table(table.replace_schema_metadata({"geo": json.dumps(about)}), tmp_path / "a.parquet")
    assert_inside(lsprof.load(tmp_path / "a.parquet"))


def test_a_shape_across_the_date_line_stays_there_and_a_curve_is_dropped():
    cells = ["POLYGON ((178 -17, -179 -17, -179 -16, 178 -16, 178 -17))", "010800000003000000" + "00" * 48]
    assert positions(lsprof.load(pd.DataFrame({"tag": "a", "wkt": cells}))) == {"1": (-16.5, 179.5)}


def test_areas_are_attached_under_the_names_asked_for(tmp_path):
    path = write(tmp_path / "a.gpkg", 25833)
    corpus = lsprof.load(path, areas=path, area_name_column="user")
    assert sorted(region.name for region in corpus.regions("area")) == ["007", "8"]


def test_an_opendocument_workbook(tmp_path):
    cells = [np.array(column, object) for column in (*COLUMNS.values(), ["Berlin", "Bonn"])]
    pyogrio.raw.write(tmp_path / "a.ods", None, cells, [*COLUMNS, "city"], driver="ODS")
    assert profiles(lsprof.load(tmp_path / "a.ods")) == PROFILES


def test_overpass_ways_without_a_centre(read):
    elements = [
        {"type": "way", "id": 1, "nodes": [1, 2], "tags": {"shop": "bakery", "phone": "+49 30 1234567"}},
        {"type": "node", "id": 1, "lat": 52.5, "lon": 13.4},
    ]
    corpus = read(json.dumps({"elements": elements}), "a.json")
    assert (profiles(corpus), positions(corpus)) == ({"way/1": {"bakery": 1}}, {"way/1": (52.5, 13.4)})
    assert corpus.report.found["rows"] == 1


def test_a_zip_of_one_table_or_of_users_and_labels(read):
    assert profiles(read(zipped({"data/export.csv": TABLE, "README.txt": "Hello"}), "a.zip")) == PROFILES
    pair = {"users.csv": "id,city\n007,Berlin\n8,Bonn\n", "labels.csv": "id,tag\n007,café\n007,oil\n8,oil\n"}
    corpus = read(zipped(pair | {"simulation.json": "{}"}), "a.zip")
    assert profiles(corpus) == PROFILES
    assert corpus.simulated
    with pytest.raises(InputError, match=r"'a\.csv', 'b\.csv'; name one"):
        read(zipped({"a.csv": TABLE, "b.csv": TABLE}), "a.zip")


def test_a_zip_of_a_saved_corpus(read, tmp_path):
    saved = read(TABLE).save(tmp_path / "saved")
    content = zipped({f"corpus/{file.name}": file.read_bytes() for file in saved.iterdir()})
    assert profiles(read(content, "a.zip")) == PROFILES
    with pytest.raises(InputError, match="more than 2 rows"):
        read(content, "a.zip", allowance=Allowance(1, 2, ""))


def test_a_zip_stays_within_its_allowance_and_its_folder(read, tmp_path):
    with pytest.raises(InputError, match="unpacks to more than"):
        read(zipped({"a.csv": "0" * 10**6}), "a.zip", allowance=Allowance(1e-4, 100, ""))
    assert profiles(read(zipped({f"../../../..{tmp_path}/out.csv": TABLE}), "a.zip")) == PROFILES
    assert not (tmp_path / "out.csv").exists()
