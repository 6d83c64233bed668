"""Adding rows gives the corpus that importing them all at once would."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from command_line import run
from hypothesis import given, settings
from hypothesis import strategies as st
from profiles import profiles

import lsprof
from lsprof import InputError
from lsprof.importing import limiting
from lsprof.importing.appending import append_to

pytestmark = pytest.mark.filterwarnings("ignore:.*rows")

HERE = Path(__file__).parent
HOUSTON = {"lat": 29.76, "lon": -95.37}


def assert_same(added, whole):
    assert added.tags.names == whole.tags.names
    pd.testing.assert_frame_equal(added.users, whole.users)
    assert profiles(added) == profiles(whole)
    assert added.fingerprint == whole.fingerprint
    assert (added.counts.indices.dtype, added.counts.dtype) == (
        whole.counts.indices.dtype,
        whole.counts.dtype,
    )
    assert sorted(added.tags.dropped.to_numpy().tolist()) == sorted(whole.tags.dropped.to_numpy().tolist())
    assert added.report.limits == whole.report.limits
    assert added.report.found["rows"] == added.report.total("rows") == whole.report.found["rows"]
    for kind in ("users", "raw tags", "tags"):
        counts = [
            {(line.fate, line.rule): line.count for line in each.report.lines if line.kind == kind}
            for each in (added, whole)
        ]
        assert counts[0] == counts[1]
    assert (added.labelers is None) == (whole.labelers is None)
    if whole.labelers:
        assert added.labelers.lat.tolist() == whole.labelers.lat.tolist()
        assert added.labelers.labelled.toarray().tolist() == whole.labelers.labelled.toarray().tolist()


def grown(parts, **options):
    corpus = lsprof.load(parts[0], **options)
    for part in parts[1:]:
        corpus = corpus.add(part)
    return corpus


COLUMNS = ["user", "tag", "count", "lat", "labeler", "labeler_lat"]
ROWS = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", "c", "d", "e", "f", "é", "Z"]),
        st.sampled_from(["oil", "Oil", "hip hop", "hip-hop", "hiphop", "bar", "bars", "gas", "petrol", None]),
        st.sampled_from([1, 2, 0.5]),
        st.sampled_from([10.5, 10.5, 20.5, None]),
        st.sampled_from(["x", "y", "z", "w", None]),
        st.sampled_from([1.5, 2.5, None]),
    ),
    min_size=8,
    max_size=20,
)
ANCHOR = [(user, "anchor", 1, 10.5, user, 1.5) for user in "abc"]


@settings(max_examples=8)
@given(
    st.lists(ROWS, min_size=2, max_size=3),
    st.sampled_from([4, 12]),
    st.sampled_from(["tags", "lists"]),
    st.integers(4, 6),
)
def test_any_rows_in_any_parts(parts, full_size, text, width):
    tables = [pd.DataFrame(rows, columns=COLUMNS) for rows in (parts[0] + ANCHOR, *parts[1:])]
    tables = [table.iloc[:, :width].astype({"lat": float}).assign(lon=30.5) for table in tables]
    if width == 6:
        tables = [table.astype({"labeler_lat": float}).assign(labeler_lon=3.5) for table in tables]
    options = {"aliases": {"petrol": "gas"}, "text": text}
    with pytest.MonkeyPatch.context() as patch:
        # So that the limits rise, or have just reached their full size, within these few users.
        patch.setattr(limiting, "FULL_SIZE", full_size)
        patch.setattr(limiting, "PAPER_LIMITS", {"min_users": 3, "min_labelers": 2})
        assert_same(grown(tables, **options), lsprof.load(pd.concat(tables), **options))


def test_a_tag_passes_a_limit_and_brings_back_its_users_even_after_saving(tmp_path):
    first = pd.DataFrame({"user": ["a", "b", "c"], "tag": ["oil", "oil", "synth pop"], **HOUSTON})
    more = pd.DataFrame({"user": ["d", "e", "a"], "tag": ["synthpop", "synthpop", "oils"], **HOUSTON})
    corpus = lsprof.load(lsprof.load(first, min_users=2).save(tmp_path))
    bigger = corpus.add(more)
    assert profiles(bigger) == {"a": {"oil": 2}, "b": {"oil": 1}} | {user: {"synthpop": 1} for user in "cde"}
    assert profiles(corpus) == {"a": {"oil": 1}, "b": {"oil": 1}}


def test_added_rows_are_read_as_the_first_were():
    cities = ["Austin", "Denver", "Seattle", "Boston"]
    first = pd.DataFrame({"sells": ["tea, jam", "tea, oil", "jam, oil", "tea"], "city": cities, "ward": "1"})
    more = pd.DataFrame({"sells": ["figs, nuts"], "city": "Birmingham", "ward": "2"})
    options = {"tag_column": "sells", "keep_column": "ward"}
    bigger = grown([first, more], **options)
    assert_same(bigger, lsprof.load(pd.concat([first, more], ignore_index=True), **options))
    assert bigger.users.iloc[-1][["user", "state", "ward"]].tolist() == ["5", "Alabama", "2"]
    assert profiles(bigger)["5"] == {"figs": 1, "nuts": 1}


def test_a_separator_and_the_lack_of_groups_outlast_what_a_few_rows_suggest():
    first = pd.DataFrame({"tags": ["tea: jam: oil", "jam: tea: oil"], **HOUSTON})
    more = pd.DataFrame({"tags": ["figs; dried: tea", "nuts; salted: jam"], "host_id": "h", **HOUSTON})
    bigger = grown([first, more])
    assert profiles(bigger)["3"] == {"figs; dried": 1, "tea": 1}
    assert set(bigger.users["group"]) == {""}


def test_known_users_need_no_position_and_strangers_are_reported():
    corpus = lsprof.load(pd.DataFrame({"user": ["a", "b"], "tag": "oil", **HOUSTON}))
    with pytest.warns(UserWarning, match="1 of 2 rows"):
        bigger = corpus.add(pd.DataFrame({"user": ["a", "new"], "tag": "gas"}))
    assert profiles(bigger) == {"a": {"gas": 1, "oil": 1}, "b": {"oil": 1}}
    assert bigger.report.dropped == {"rows": 1, "users": 1, "tags": 0}
    with pytest.raises(InputError, match="min_users= cannot"):
        corpus.add(pd.DataFrame({"user": ["a"], "tag": "gas"}), min_users=2)


def test_a_format_1_corpus_says_what_it_cannot_give():
    more = pd.DataFrame({"user": ["c", "d"], "tag": ["rare", "Petroleum"], **HOUSTON})
    with pytest.warns(UserWarning, match=r"older lsprof.*1 dropped tag \('rare'\)"):
        bigger = lsprof.load(HERE / "format-1").add(more)
    assert profiles(bigger) == {
        "a": {"gas": 1, "oil": 2.5},
        "b": {"oil": 2},
        "c": {"gas": 1},
        "d": {"oil": 1},
    }
    assert bigger.labelers.labelled.toarray().tolist() == [
        [True, True, False, False],
        [True, False, True, False],
    ]
    with pytest.warns(UserWarning, match="rows that it dropped then are gone"):
        bigger.add(more)


def test_a_corpus_saved_in_format_2_opens_whole_and_takes_rows():
    rows = pd.read_csv(HERE / "format-2.csv", dtype=str)
    options = {"min_users": 2, "keep_column": "ward", "group_column": "host"}
    saved = lsprof.load(HERE / "format-2")
    assert_same(saved, lsprof.load(rows.head(6), **options))
    assert saved.users.iloc[-1].fillna("none").tolist()[3:] == ["none", "none", "DE", "", "h2", ""]
    assert_same(saved.add(rows.iloc[6:]), lsprof.load(rows, **options))


def test_append_keeps_the_rows_of_two_runs_at_once(tmp_path):
    for user in "abc":
        pd.DataFrame({"user": [user], "tag": "oil", **HOUSTON}).to_csv(tmp_path / f"{user}.csv", index=False)
    saved = tmp_path / "saved"
    assert (
        "no saved corpus" in run("import", tmp_path / "a.csv", "--output", saved, "--append", check=False).err
    )
    run("import", tmp_path / "a.csv", "--output", saved, "--aliases", "gas=oil")
    assert (
        "2 users"
        in run("import", tmp_path / "b.csv", "--output", saved, "--append", "--aliases", "gas=oil").out
    )
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda user: append_to(saved, tmp_path / f"{user}.csv"), "ac"))
    assert profiles(lsprof.load(saved)) == {"a": {"oil": 2}, "b": {"oil": 1}, "c": {"oil": 1}}
