import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsprof
from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.merging import merge_labels
from lsprof.corpus.report import Report
from lsprof.corpus.spelling import tidy
from lsprof.corpus.vocabulary import Vocabulary


def merged(uses, **rules):
    tags = merge_labels(Cleaning(**rules), uses, Report())
    return {label: found[0] for label, found in tags.items() if found}


@pytest.mark.parametrize(
    "spellings",
    [
        ["hip-hop", "hip hop", "HipHop", "hip_hop", "hip – hop"],
        ["synthpop", "synth pop"],
        ["wine bar", "winebar", "wine-bars", "winebars"],
        ["80s", "80's", "80’s"],
        ["rock n roll", "rock'n'roll", "rock 'n' roll"],
        ["r&b", "R & B"],
        ["top 40", "top40"],
        ["node.js", "nodejs"],
    ],
)
def test_spellings_merge_under_the_commonest_and_each_finds_the_tag(spellings):
    uses = dict.fromkeys(spellings, 2) | {spellings[0]: 3}
    assert set(merged(uses).values()) == {spellings[0]}
    vocabulary = Vocabulary([spellings[0], "zydeco"])
    assert [vocabulary.column(text) for text in spellings] == [0] * len(spellings)
    assert [vocabulary.columns(text) for text in spellings] == [[0]] * len(spellings)


@pytest.mark.parametrize(
    "tags",
    [
        ["c", "c++", "c#", "c-", "c*"],
        ["1.5", "15", "1-5", "1 5", "-15", "1/5", ".15"],
        ["web 2.0", "web 20"],
        [".net", "net"],
        ["learn .net", "learn net"],
        ["a+ blood", "a- blood", "a blood"],
        ["24/7", "247", "24-7"],
        ["año", "ano"],
        ["-", "--", "..."],
    ],
)
def test_marks_that_carry_meaning_keep_tags_apart(tags):
    assert merged(dict.fromkeys(tags, 1)) == {tag: tag for tag in tags}


def test_the_analysts_words_reach_every_spelling():
    uses = {"hip hop": 1, "hip-hop": 5, "co-op": 1, "coop": 2}
    assert merged(uses, stop_words=["hiphop"], protected=["co-op"]) == {"co-op": "co-op", "coop": "coop"}
    assert merged({"fans": 1}, stop_words=["fan"]) == {}
    assert merged(uses, protected=["coop"])["co-op"] == "co-op"
    assert merged(uses, aliases={"hip-hop": "hip hop"})["hip-hop"] == "hip hop"
    assert merged(uses, aliases={"hip hop": "rap", "hiphop": "hip hop"})["hip-hop"] == "rap"


def test_an_alias_needs_a_new_name():
    with pytest.raises(lsprof.InputError, match="'oil' has no new name"):
        merged({"oil": 1}, aliases={"oil": " "})


LABELS = [
    "bar",
    "bars",
    "b-ar",
    "wine bar",
    "Wine Bars",
    "winebar",
    "winebars",
    "city",
    "cities",
    "town",
    "men",
]


@given(st.dictionaries(st.sampled_from(LABELS), st.integers(1, 12)), st.sets(st.sampled_from(LABELS)))
def test_more_labels_never_part_a_tag(uses, more):
    rules = {"aliases": {"town": "cities"}}
    before, after = merged(uses, **rules), merged(dict.fromkeys(more, 7) | uses, **rules)
    assert len({(before[label], after[label]) for label in uses}) == len(set(before.values()))


def test_an_older_corpus_keeps_both_spellings_and_each_finds_its_own():
    vocabulary = Vocabulary(["hip hop", "hip-hop"])
    assert [vocabulary.column(text) for text in ("Hip Hop", "Hip-Hop")] == [0, 1]


def test_spellings_pass_a_limit_together_and_are_reported():
    tags = ["hip hop", "hip-hop", "hip hop", "lo-fi", "lofi"]
    corpus = lsprof.load(pd.DataFrame({"user": range(5), "tag": tags, "lat": 1.5, "lon": 2.5}), min_users=3)
    assert (corpus.tags.names, corpus.users_per_tag.tolist()) == (["hip hop"], [3])
    assert "hip-hop → hip hop" in repr(corpus.report)
    assert "it has 2" in corpus.tags.why_missing("Lo Fi")


@pytest.mark.parametrize(
    ("text", "tidied"), [("café  crème", "café crème"), ("cafÃ©", "café"), ("1–2", "1–2"), ("1â€“2", "1–2")]
)
def test_accents_stay_and_damaged_ones_are_mended(text, tidied):
    assert tidy(text) == tidied
