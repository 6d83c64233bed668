"""Uploads on the Data page, without a browser."""

import gc
import io
import json
import tempfile
import threading
import weakref

import pandas as pd
import pytest
from page_driver import go_to, open_page, run, sentences, view_of
from profiles import profiles

import lsprof
from lsprof import InputError, progress
from lsprof.dashboard import visitors
from lsprof.session import Upload, UploadedFiles, as_zip
from lsprof.session import upload as upload_module

pytestmark = pytest.mark.filterwarnings("ignore:.*rows.*were dropped")

TABLE = "user,tag,lat,lon\n1,oil,29.76,-95.37\n"
TWO_KINDS = "user,tags,sells,lat,lon\n1,oil|gas,tea,29.76,-95.37\n2,oil,jam,29.8,-95.4\n"


@pytest.fixture(scope="module")
def served():
    return lsprof.load(pd.DataFrame({"user": ["s"], "tag": "served", "lat": 29.76, "lon": -95.37}))


@pytest.fixture
def app(served, monkeypatch):
    """One browser, of which every further app is another tab."""
    monkeypatch.setattr(visitors, "visitor_id", lambda: "cookie")
    yield open_page(served, "data")
    visitors._uploads.clear()


def drop(app, files, zone=0):
    contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    return run(
        app.file_uploader[zone].set_value([(name, data, "text/csv") for name, data in contents.items()])
    )


def upload():
    return visitors._uploads["cookie"]


def uploaded():
    return upload().reading.session.corpus


def field(app, kind, label):
    return next(widget for widget in getattr(app, kind) if widget.label == label)


def press(app, label):
    return run(field(app, "button", label).click())


def read(files):
    own = Upload(UploadedFiles({name: text.encode() for name, text in files.items()}))
    own.read().ended.wait()
    return own.reading.session.corpus


def test_an_upload_has_no_name_on_disk_for_a_kill_to_leave(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert read({"../../elsewhere.csv": TABLE}).tags.names == ["oil"]
    assert list(tmp_path.iterdir()) == []


def test_two_tables_are_told_apart_by_name_and_a_simulation_stays_marked():
    files = {"My Users.csv": "id,city\n1,Houston\n", "user_tags.tsv": "id\ttag\n1\toil\n"}
    assert not read(files).simulated
    assert read(files | {"simulation.json": "{}"}).simulated
    with pytest.raises(InputError, match="'users' and 'labels'"):
        read({"a.csv": TABLE, "b.csv": TABLE})


def test_an_untouched_form_changes_nothing(app):
    users = "id,name,city\n1,A,Houston\n2,B,Denver\n3,C,Denver\n"
    drop(app, {"users.csv": users, "labels.csv": "id,user_id,tag\n1,3,oil\n2,3,gas\n3,1,solar\n4,2,wind\n"})
    press(app, "Read it this way")
    assert upload().reading.options == {}
    assert profiles(uploaded()) == {"1": {"solar": 1}, "2": {"wind": 1}, "3": {"gas": 1, "oil": 1}}


def test_choosing_the_tag_column_gives_what_python_gives(app, tmp_path):
    rows = [
        f"P{n},{craft},{town},Houston" for n in range(9) for craft, town in zip("xyz", "abc", strict=True)
    ]
    text = "\n".join(["Name,Craft,Shift,City", *rows])
    (tmp_path / "people.csv").write_text(text)
    drop(app, {"people.csv": text})
    field(app, "multiselect", "Tags").set_value(["Shift"])
    press(app, "Read it this way")
    assert len(uploaded().users) == 9
    assert uploaded().fingerprint == lsprof.load(tmp_path / "people.csv", tag_column="Shift").fingerprint


def test_a_click_in_an_older_tab_does_not_undo_a_correction(app, served):
    drop(app, {"shops.csv": TWO_KINDS})
    older = open_page(served, "data", "data=upload")
    field(app, "multiselect", "Tags").set_value(["sells"])
    press(app, "Read it this way")
    field(older, "text_input", "Tags to drop").set_value("jam")
    press(older, "Read it this way")
    reloaded = open_page(served, "data", "data=upload")
    assert field(reloaded, "multiselect", "Tags").value == ["sells"]
    assert uploaded().tags.names == ["tea"]


def test_another_sheet_is_read_by_its_own_columns(app):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.read_csv(io.StringIO(TWO_KINDS)).to_excel(writer, sheet_name="Shops", index=False)
        pd.DataFrame({"Skills": ["welding"], "City": "Denver"}).to_excel(
            writer, sheet_name="Staff", index=False
        )
    drop(app, {"book.xlsx": book.getvalue()})
    field(app, "multiselect", "Tags").set_value(["sells"])
    press(app, "Read it this way")
    field(app, "selectbox", "Sheet").set_value("Staff")
    press(app, "Read it this way")
    assert uploaded().tags.names == ["welding"]
    assert field(app, "multiselect", "Tags").value == ["Skills"]


def test_a_problem_names_fields_and_leaves_a_way_on(app):
    drop(app, {"shops.csv": TWO_KINDS})
    field(app, "text_input", "Text encoding").set_value("klingon")
    press(app, "Read it this way")
    assert "Unknown encoding" in sentences(app, "notice")[0] and not sentences(app, "lead")
    press(app, "Undo my choices")
    assert sentences(app, "lead") == ["shops has 2 users, 2 tags and 3 labels."]


def test_a_reading_needs_no_page_and_can_be_cancelled(monkeypatch):
    gate = threading.Event()

    def slow_load(*arguments, **options):
        gate.wait()
        progress.report(0.5, "Reading")
        return lsprof.load(*arguments, **options)

    monkeypatch.setattr(upload_module, "load", slow_load)
    left, cancelled = (Upload(UploadedFiles({"a.csv": TABLE.encode()})) for _ in range(2))
    jobs = [left.read(), cancelled.read()]
    assert left.is_being_read
    cancelled.cancel()
    gate.set()
    assert all(job.ended.wait(60) for job in jobs)
    assert left.reading.session.corpus.tags.names == ["oil"]
    assert cancelled.reading.session is None


def test_from_a_link_to_an_upload_that_is_gone_the_served_corpus_can_be_chosen(app):
    go_to(app, "data", "data=upload")
    box = field(app, "selectbox", "The corpus that every page shows")
    assert box.value is None and not sentences(app, "lead")
    run(box.set_value("served"))
    assert view_of(app).data == "served" and sentences(app, "lead")


def test_a_forgotten_file_leaves_memory_and_every_tab(app, served):
    drop(app, {"shops.csv": TWO_KINDS})
    other, corpus = open_page(served, "data", "data=upload"), weakref.ref(uploaded())
    press(app, "Forget this file")
    gc.collect()
    assert corpus() is None
    assert view_of(app).data == "served"
    assert "Upload it again" in sentences(run(other), "notice")[0]


def test_the_pages_own_download_is_read_back(app):
    drop(app, {"shops.csv": TWO_KINDS})
    saved = uploaded()
    drop(app, {"corpus.zip": as_zip(saved)})
    assert uploaded() is not saved and uploaded().fingerprint == saved.fingerprint
    assert not app.multiselect


def test_a_candidate_for_the_tags_is_one_click_away_and_losses_are_loud(app):
    rows = [
        f"{n},tea|jam|{'figs' * (n % 2)},{'red|blue' if n % 2 else 'red'},{'Houston' if n % 3 else 'Zzyx'}"
        for n in range(12)
    ]
    drop(app, {"shops.csv": "\n".join(["id,sells,paints,city", *rows])})
    assert any("tea|jam" in html.proto.body for html in app.get("html"))
    press(app, "Use as tags")
    assert upload().reading.options["tag_column"] in (["sells"], ["paints"])
    assert "4 of 12 rows" in sentences(app, "notice")[0] and "--" not in sentences(app, "notice")[0]


def test_kept_and_group_columns_and_synonyms(app):
    rows = [f"{n},{'méxico' if n else 'mexico'}|pop,w{n % 2},f{n // 2},29.76,-95.37" for n in range(4)]
    drop(app, {"radio.csv": "\n".join(["user,tags,patch,firm,lat,lon", *rows])})
    field(app, "multiselect", "Columns to make places from").set_value(["patch"])
    field(app, "selectbox", "Group, such as a host or chain").set_value("firm")
    press(app, "Read it this way")
    app.session_state["synonyms"] = True
    run(app).session_state["synonyms"] = True
    press(app, "Merge all 1")
    assert uploaded().tags.names == ["méxico", "pop"]
    assert uploaded().users[["group", "patch"]].iloc[-1].tolist() == ["f1", "w1"]


def test_own_areas_serve_one_visitor_and_do_not_expose_the_served_corpus(app, served):
    ring = [[-96, 29], [-95, 29], [-95, 30], [-96, 30], [-96, 29]]
    area = {
        "type": "Feature",
        "properties": {"name": "Bayou", "code": "B7"},
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }
    areas = {"areas.geojson": json.dumps({"type": "FeatureCollection", "features": [area]})}
    drop(app, areas, zone=1)
    assert [region.name for region in uploaded().regions("area")] == ["Bayou"]
    assert served.areas is None and not app.get("download_button")

    drop(drop(app, {"shops.csv": TWO_KINDS}), areas, zone=1)
    press(app, "Read it this way")
    assert [region.name for region in uploaded().regions("area")] == ["Bayou"]
    field(app, "text_input", "Property that names each area").set_value("code")
    drop(app, areas, zone=1)
    assert [region.name for region in uploaded().regions("area")] == ["B7"]
    drop(app, {"areas.geojson": "not a map"}, zone=1)
    assert "areas.geojson" in sentences(app, "notice")[0]
