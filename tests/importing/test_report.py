"""The report against known answers, and against a literal count."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from profiles import profiles

import lsprof

# Rows, valid positions, rows with a tag, rows with both and distinct raw tags, as counted independently.
REAL_FILES = {
    "museofile.csv": ("Domaine thématique", (122, 113, 118, 110, 11)),
    "oferta_gastronomica.csv": ("cocina", (1274, 1274, 1094, 1094, 39)),
    "sf_food_trucks.csv": ("FoodItems", (94, 86, 92, 84, 148)),
    "wikidata_seas.csv": ("oceanLabel", (214, 174, 150, 127, 38)),
    "spielplaetze_flensburg.geojson": ("details", (76, 76, 76, 76, 40)),
}
FOUND = ("rows", "rows_with_position", "rows_with_tag", "rows_with_both", "raw_tags")


@pytest.mark.parametrize("name", REAL_FILES)
def test_real_files_need_no_option(shared, name):
    column, answers = REAL_FILES[name]
    report = lsprof.load(shared / "files" / name).report
    assert report.columns["tag"] == [column]
    assert tuple(report.found[key] for key in FOUND) == answers


@pytest.mark.parametrize(
    "name", ["airbnb_amenities", "lastfm_hetrec", "radio_browser", "travel_stackexchange"]
)
def test_real_corpora_load_with_their_tags_whole(shared, name):
    labels = pd.read_parquet(shared / "data" / name / "labels.parquet")
    corpus = lsprof.load(shared / "data" / name, min_users=1, min_labelers=1)
    assert corpus.summary()["labels"] == labels["count"].sum()


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", " b", "c", "007", None]),
        st.sampled_from(["oil", "Oil", "oils", "gas|oil", "rare", "junk", "junk|gas", "|", None]),
        st.sampled_from([("30", "-95"), ("30", "-95"), ("41", "-87"), ("0", "0"), ("x", "1"), (None, None)]),
        st.sampled_from([1, 1, 3, 0]),
    ),
    max_size=25,
)
ANCHOR = [(user, "anchor", ("30", "-95"), 1) for user in "yz"]


def literal_profiles(rows):
    placed = {user.strip() for user, _, (lat, _), _ in rows if user and lat in ("30", "41")}
    tags = [tag.lower() for _, cell, *_ in rows for tag in (cell or "").split("|")]
    counts = Counter()
    for user, cell, _, count in rows:
        for tag in (cell or "").lower().split("|"):
            if user and user.strip() in placed and count and tag not in ("", "junk"):
                counts[user.strip(), "oil" if tag == "oils" and "oil" in tags else tag] += count
    carriers = Counter(tag for _, tag in counts)
    return {pair: count for pair, count in counts.items() if carriers[pair[1]] >= 2}


@settings(max_examples=20)
@given(ROWS, st.randoms(use_true_random=False))
def test_the_report_adds_up_and_row_order_changes_nothing(rows, random):
    def load(rows):
        table = pd.DataFrame(
            [(u, t, *at, n) for u, t, at, n in rows], columns=["user", "tag", "lat", "lon", "count"]
        )
        return lsprof.load(table, split="|", stop_words=["junk"], min_users=2)

    rows = rows + ANCHOR
    corpus = load(rows)
    report = corpus.report
    found = {(u, tag.lower()): n for u, tags in profiles(corpus).items() for tag, n in tags.items()}
    assert {(u, tag.replace("oils", "oil")): n for (u, tag), n in found.items()} == {
        (u, tag.replace("oils", "oil")): n for (u, tag), n in literal_profiles(rows).items()
    }
    assert report.total("rows") == report.found["rows"] == len(rows)
    assert report.total("users") == report.found["users"] == len({row[0].strip() for row in rows if row[0]})
    raw_tags = {tag for row in rows for tag in (row[1] or "").split("|")} - {""}
    assert report.total("raw tags") == report.found["raw_tags"] == len(raw_tags)
    assert report.total("tags") == report.found["tags"]
    assert (report.total("users", "kept"), report.total("tags", "kept")) == corpus.counts.shape

    shuffled = load(random.sample(rows, len(rows)))
    assert (shuffled.fingerprint, shuffled.report) == (corpus.fingerprint, report)
