import json
import zipfile
from itertools import pairwise

import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import shapely

import lsprof
from lsprof import InputError, Settings, find_place
from lsprof.geo import Areas, Positions, read_areas, regions_by


def in_ring(ring, lon, lat):
    """Ray casting, with each edge taking the short way round the globe."""
    crossings = 0
    for (x1, y1), (x2, y2) in pairwise(ring):
        width, offset = (x2 - x1 + 180) % 360 - 180, (lon - x1 + 180) % 360 - 180
        if min(0, width) <= offset < max(0, width) and y1 + (y2 - y1) * offset / width > lat:
            crossings += 1
    return crossings % 2 == 1


def in_polygon(rings, lon, lat):
    return in_ring(rings[0], lon, lat) and not any(in_ring(hole, lon, lat) for hole in rings[1:])


def star(random, lon, lat, least, most):
    angles, radii = np.linspace(0, 2 * np.pi, 12, endpoint=False), random.uniform(least, most, 12)
    ring = np.column_stack([lon + radii * np.cos(angles), lat + radii * np.sin(angles)])
    return np.vstack([ring, ring[0]])


def write_geojson(path, features, **members):
    features = [{"type": "Feature", "properties": about, "geometry": shape} for about, shape in features]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features, **members}), "utf-8-sig")
    return path


def box(*bounds):
    return shapely.geometry.mapping(shapely.box(*bounds))


@pytest.mark.parametrize("middle", [10, 178, -179])
@pytest.mark.parametrize("style", ["jumping", "running on", "cut in two"])
def test_membership_equals_ray_casting_with_holes_and_across_the_date_line(tmp_path, middle, style):
    random = np.random.default_rng(abs(middle))
    rings = [star(random, middle, 50, 6, 12), star(random, middle + 1, 50, 1, 3)]
    wrapped = [np.column_stack([(ring[:, 0] + 180) % 360 - 180, ring[:, 1]]).tolist() for ring in rings]
    whole = shapely.Polygon(rings[0], rings[1:])
    copies = shapely.union_all([shapely.affinity.translate(whole, turn) for turn in (-360, 0, 360)])
    shapes = {
        "jumping": {"type": "Polygon", "coordinates": wrapped},
        "running on": shapely.geometry.mapping(whole),
        "cut in two": shapely.geometry.mapping(copies.intersection(shapely.box(-180, -90, 180, 90))),
    }
    areas = read_areas(write_geojson(tmp_path / "star.geojson", [({"name": "Star"}, shapes[style])]))
    lon, lat = random.uniform((middle - 13, 37), (middle + 13, 63), (1500, 2)).T
    corpus = Positions(pd.DataFrame({"lat": lat, "lon": (lon + 180) % 360 - 180}), areas)
    expected = [in_polygon(wrapped, *point) for point in zip(corpus.lon, corpus.lat, strict=True)]
    assert 300 < sum(expected) < 1000
    assert find_place("star", corpus).members(corpus, Settings()).tolist() == expected
    west, _, east, _ = areas[0].bounds(corpus, Settings())
    assert east - west <= 24


SHAPES = {"Núñez": shapely.box(13.0, 52.0, 13.4, 52.6), "Georgia": shapely.box(13.4, 52.0, 13.8, 52.6)}
USERS = pd.DataFrame({"lat": [52.5, 52.5, 52.5, np.nan], "lon": [13.39, 13.41, 14, np.nan]})


def write_layer(path, projection="EPSG:4326"):
    convert = pyproj.Transformer.from_crs("EPSG:4326", projection, always_xy=True).transform
    shapes = shapely.transform(list(SHAPES.values()), convert, interleaved=False)
    driver = "KML" if path.suffix == ".kml" else None
    fields = [np.array([7, 8]), np.array(list(SHAPES), object)]
    pyogrio.raw.write(
        path,
        shapely.to_wkb(shapes),
        fields,
        ["code", "Name"],
        geometry_type="Polygon",
        crs=projection,
        driver=driver,
    )
    return path


@pytest.mark.parametrize("projection", ["EPSG:4326", "EPSG:25833", "EPSG:3035"])
@pytest.mark.parametrize("suffix", ["geojson", "gpkg", "shp", "zip", "kml"])
def test_every_format_and_projection_gives_the_same_areas(tmp_path, suffix, projection):
    path = write_layer(tmp_path / f"areas.{suffix.replace('zip', 'shp')}", projection)
    if suffix == "zip":
        parts, path = list(tmp_path.iterdir()), tmp_path / "my areas.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for part in parts:
                archive.write(part, f"download/{part.name}")
    corpus = Positions(USERS, read_areas(path))
    found = {area.name: area.rows(corpus, Settings()).tolist() for area in regions_by(corpus, "area")}
    assert found == {"Núñez": [0], "Georgia": [1]}
    assert find_place("Georgia", corpus) == find_place("area=georgia", corpus) == corpus.areas[1]
    assert Areas.from_frame(corpus.areas.to_frame()) == corpus.areas


@pytest.mark.parametrize(
    ("properties", "names"),
    [
        (
            [
                {"id": "A1", "city_name": "Leeds", "ward": "Otley"},
                {"id": "A2", "city_name": "Leeds", "ward": "Pudsey"},
            ],
            ["Otley", "Pudsey"],
        ),
        ([{"abbr": "TX", "STATE_NAME": "Texas"}, {"abbr": "OH", "STATE_NAME": "Ohio"}], ["Texas", "Ohio"]),
        ([{"shape_area": 0.37, "zone": 4}, {"shape_area": 0.12, "zone": 5}], ["4", "5"]),
        ([{"name": "Isles"}, {"name": "Isles"}], ["Isles"]),
        ([{"name": "Isles", "pop": 1}, {"name": None, "pop": 2}], ["Isles", "Area 2"]),
        ([None, {}], ["Area 1", "Area 2"]),
    ],
)
def test_areas_are_named_by_the_property_that_is_most_like_a_name(tmp_path, properties, names):
    features = zip(properties, [box(0, 0, 1, 1), box(2, 0, 3, 1)], strict=True)
    assert [area.name for area in read_areas(write_geojson(tmp_path / "a.json", features))] == names


def test_a_name_column_can_be_chosen_and_a_ring_that_crosses_itself_is_mended(tmp_path):
    bow = {"type": "Polygon", "coordinates": [[[0, 0], [2, 2], [2, 0], [0, 2], [0, 0]]]}
    path = write_geojson(tmp_path / "a.json", [({"name": "Bow", "code": 7}, bow)])
    corpus = Positions(pd.DataFrame({"lat": [1, 1, 0.2], "lon": [0.2, 1.8, 1]}), read_areas(path, "CODE"))
    assert find_place("7", corpus).members(corpus, Settings()).tolist() == [True, True, False]
    with pytest.raises(InputError, match=r"no property 'nam'.*'name'"):
        read_areas(path, "nam")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,lat,lon", "is not GeoJSON"),
        ("", "is not GeoJSON"),
        ('{"type": "FeatureCollection", "features": [', "could not be read"),
        ('{"type": "FeatureCollection", "features": []}', "no polygons"),
        ('{"type": "Point", "coordinates": [1, 2]}', "no polygons"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1, null], [1, 1], [0, 0]]]}', "feature 1"),
        ('{"type": "Topology"}', "TopoJSON"),
        (json.dumps(box(400_000, 5_000_000, 401_000, 5_001_000)), "declares no projection"),
        (json.dumps(box(0, 0, 1, 1) | {"crs": {"properties": {"name": "Flatland"}}}), "could not be read"),
        ("<kml><Document>", "could not be read"),
    ],
)
def test_a_file_that_gives_no_areas_says_why(tmp_path, content, message):
    (tmp_path / "areas.kml").write_text(content)
    with pytest.raises(InputError, match=message):
        read_areas(tmp_path / "areas.kml")


def test_features_that_are_not_polygons_are_counted(tmp_path):
    features = [
        ({"name": "Park"}, box(0, 0, 1, 1)),
        ({"name": "Gate"}, {"type": "Point", "coordinates": [0, 0]}),
    ]
    with pytest.warns(UserWarning, match="not polygons: 1"):
        assert len(read_areas(write_geojson(tmp_path / "a.json", features))) == 1


def test_a_file_cannot_make_gdal_open_another(tmp_path):
    other = write_layer(tmp_path / "other.gpkg")
    layer = f'<OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    (tmp_path / "areas.kml").write_text(f"<!-- <kml --><OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    with pytest.raises(InputError, match="is not GeoJSON"):
        read_areas(tmp_path / "areas.kml")


def test_a_corpus_takes_areas(tmp_path, demo):
    corpus = demo.with_areas(write_geojson(tmp_path / "a.json", [({"name": "Gulf"}, box(-96, 29, -95, 31))]))
    inside = demo.users["lon"].between(-96, -95) & demo.users["lat"].between(29, 31)
    assert np.array_equal(lsprof.Locale(corpus, "Gulf").in_band, inside)
