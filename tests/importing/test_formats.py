"""However a table is saved, it gives the same corpus, or a message that names the cause."""

import gzip
import io
import json

import pandas as pd
import pytest
from profiles import line, notes, positions, profiles

import lsprof
from lsprof import InputError
from lsprof.importing.options import Allowance

CLEAN = """user,tag,lat,lon
007,énergie,29.76,-95.37
007,NA,29.76,-95.37
8,null,37.77,-122.42
8,"oil, gas",37.77,-122.42
NA,007,51.5,-0.12
"""
PROFILES = {"007": {"énergie": 1, "NA": 1}, "8": {"null": 1, "oil, gas": 1}, "NA": {"007": 1}}
POSITIONS = {"007": (29.76, -95.37), "8": (37.77, -122.42), "NA": (51.5, -0.12)}
TABLE = pd.read_csv(io.StringIO(CLEAN), dtype={"user": "str", "tag": "str"}, keep_default_na=False)
RECORDS = TABLE.to_dict("records")


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return file.getvalue()


def feature(row):
    point = {"type": "Point", "coordinates": [row["lon"], row["lat"]]}
    return {"type": "Feature", "geometry": point, "properties": {"user": row["user"], "tag": row["tag"]}}


SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": TABLE.to_csv(sep=";", decimal=",", index=False),
    "tabs.tsv": TABLE.to_csv(sep="\t", index=False),
    "quoted.csv": TABLE.to_csv(quoting=1, index=False),
    "latin-1.csv": CLEAN.encode("latin-1"),
    "utf-16.txt": TABLE.to_csv(sep="\t", index=False).encode("utf-16"),
    "bom-crlf.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "mixed-line-ends.csv": CLEAN.replace("\n", "\r", 2).rstrip(),
    "decomposed.csv": CLEAN.replace("é", "e\u0301"),
    "titled.csv": "sep=,\nOur users; by tag,,,\n,,,\n" + CLEAN.replace("\n8,n", "\n,,,\n \n\n8,n") + ",,,\n",
    "spaced.csv": CLEAN.replace(",", ", ").replace("oil,  gas", "oil, gas"),
    "renamed.csv": TABLE.iloc[:, ::-1].set_axis(["LNG ", "Latitude", "Skills", "User ID"], axis=1).to_csv(),
    "[1] it's *.csv.gz": gzip.compress(CLEAN.encode()),
    "[1] it's *.parquet": TABLE.to_parquet(),
    "book.xlsx": workbook(notes=pd.DataFrame({"about": ["this"]}), data=TABLE),
    "two-sheets.xlsx": workbook(Users=TABLE.drop(columns="tag"), Labels=TABLE[["user", "tag"]]),
    "records.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"meta": {"page": 1}, "results": {"rows": RECORDS}}),
    "columns.json": TABLE.to_json(),
    "split.json": TABLE.to_json(orient="split"),
    "lines.jsonl": TABLE.to_json(orient="records", lines=True),
    "points.geojson": json.dumps({"type": "FeatureCollection", "features": list(map(feature, RECORDS))}),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_corpus(read, name):
    corpus = read(SAVED[name], name)
    assert profiles(corpus) == PROFILES
    assert positions(corpus) == POSITIONS
    assert corpus.report.found["rows"] == 5


def test_a_dataframe_with_awkward_types():
    table = pd.DataFrame(
        {"tag": [1984, "oil", None], "lat": ["29.76", 29.76, None], "lon": pd.Categorical([-95.37] * 3)},
        index=pd.Index([7.0, 8.0, None], name="user"),
    )
    assert profiles(lsprof.load(table)) == {"7": {"1984": 1}, "8": {"oil": 1}}


def test_a_folder_joins_its_tables_and_counts_strangers(tmp_path):
    (tmp_path / "users.csv").write_text("id,name,lat,lon\n1,One,29.76,-95.37\n2,Two,37.77,-122.42\n")
    pd.DataFrame({"user_id": [1, 1, 3], "tag": ["oil", "oil", "gas"]}).to_parquet(tmp_path / "labels.parquet")
    corpus = lsprof.load(tmp_path)
    assert profiles(corpus) == {"1": {"oil": 2}}
    assert corpus.users["name"].tolist() == ["One"]
    assert line(corpus, "rows", "not in the users table").examples == ["user 3"]
    assert line(corpus, "users", "no tag").examples == ["user 2"]


def test_another_encoding_can_be_named(read):
    content = "user,tag,lat,lon\n1,нефть,55.75,37.62\n".encode("cp1251")
    assert "encoding=" in notes(read(content))
    assert read(content, encoding="cp1251").tags.names == ["нефть"]


def test_valid_utf_8_is_read_as_such_however_odd_it_looks(read):
    assert positions(read("user,tag,lat,lon\n" + "1,a,29.76,−95.37\n" * 50)) == {"1": (29.76, -95.37)}


def test_an_accent_far_into_the_file_decides_the_encoding(read):
    rows = (
        "user,tag,lat,lon,padding\n" + f"1,oil,29.76,-95.37,{'x' * 1000}\n" * 1100 + "1,café,29.76,-95.37,\n"
    )
    assert read(rows.encode("latin-1")).tags.names == ["café", "oil"]


def test_a_row_that_slipped_sideways_is_dropped_and_reported(read):
    corpus = read("user,lat,lon,tag\n1,29.76,-95.37,oil\n2,29,76,-95,37,gas\n3,29.76\n")
    assert profiles(corpus) == {"1": {"oil": 1}}
    assert line(corpus, "rows", "more cells than the header").examples == ["user 2"]


def test_quotes_may_be_escaped_with_a_backslash(read):
    assert read('user,tag,lat,lon\n1,"the \\"cool\\" jazz",29.76,-95.37\n').tags.names == ['the "cool" jazz']


def test_half_an_emoji_does_not_spoil_a_file(read):
    records = [{"tags": ["oil \ud83d"], "city": "Houston"}]
    assert read(json.dumps(records), "a.json").tags.names == ["oil ?"]
    assert lsprof.load(pd.DataFrame(records)).summary()["labels"] == 1


def test_a_tsv_cell_may_begin_with_a_quotation_mark(read):
    assert read('user\ttag\tlat\tlon\n1\t"cool" jazz\t29.76\t-95.37\n').tags.names == ['"cool" jazz']


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "user,tag,lat,lon\n", "no rows below the header"),
        ("a.csv", "user,about,lat,lon\n1,a,1,2\n", "tag_column=.*'about'"),
        ("a.csv", "user,tag\n1,a\n", "no positions"),
        ("a.csv", "user,tag,lat\n1,a,3\n", "no column of longitudes"),
        ("a.csv", CLEAN + '9,"never closed,1,2\n10,b,1,2\n', "never closed"),
        ("a.csv", "<!DOCTYPE html><html>", "web page"),
        ("a.csv", CLEAN.replace("NA,29", "x" * 1001 + ",29"), "limit is 1,000"),
        ("a.json", '[{"user": 1},]', "not valid JSON"),
        ("a.json", "[1, 2]", "no list of objects"),
        ("a.jsonl", '{"user": 1}\n{"user": 2}\n{"user', "not valid JSON"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "unfinished gzip"),
        ("a.parquet", TABLE.to_parquet()[:-9], "unfinished Parquet"),
        ("a.xlsx", SAVED["book.xlsx"][:-99], "not a whole"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "not a whole workbook"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_a_misspelt_column_or_option_gets_a_near_match(read):
    with pytest.raises(InputError, match="Did you mean 'tag'"):
        read(CLEAN, tag_column="tagg")
    with pytest.raises(InputError, match="Did you mean 'min_users'"):
        read(CLEAN, min_user=2)


@pytest.mark.parametrize("name", ["[1] it's *.csv.gz", "book.xlsx", "[1] it's *.parquet"])
def test_a_file_that_unpacks_past_its_allowance_is_refused(read, name):
    with pytest.raises(InputError, match=r"unpacks to more than.*Shrink it"):
        read(SAVED[name], name, allowance=Allowance(50e-9, 100, "Shrink it."))
