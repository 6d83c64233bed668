"""Who the users are, and how cells become raw tags and counts."""

from itertools import permutations

import pandas as pd
import pytest
from profiles import line, notes, profiles

import lsprof


def load(options=None, **columns):
    return lsprof.load(pd.DataFrame(columns).assign(lat=29.76, lon=-95.37), **(options or {}))


@pytest.mark.parametrize(
    "cells",
    [
        ["oil|gas", "oil"],
        [" oil ;gas; ", "oil"],
        ["oil, gas", "oil"],
        ["oil\ngas", "oil"],
        ['["oil", "g\\u0061s"]', '["oil", null]'],
        ["['oil', u'gas']", "oil"],
        ["['oil' 'gas']", "['oil']"],
        ['{oil,"gas"}', "{oil}"],
        [["oil", "gas"], ["oil"]],
        ['[{"title": "oil"}, {"title": "gas"}]', '{"oil": true, "gas": false}'],
    ],
    ids=str,
)
def test_several_tags_in_a_cell(cells):
    assert profiles(load(tags=cells)) == {"1": {"oil": 1, "gas": 1}, "2": {"oil": 1}}


@pytest.mark.parametrize(
    "cells",
    [
        ["oil:3|gas: 2", "oil:1"],
        ["oil (3), gas (2)", "oil (1)"],
        ['{"oil": 3, "gas": 2}', "{'oil': 1}"],
        ["[('oil', 3), ('gas', 2)]", '[{"name": "oil", "count": 1}]'],
    ],
    ids=str,
)
def test_counts_in_a_cell(cells):
    assert profiles(load(tags=cells)) == {"1": {"oil": 3, "gas": 2}, "2": {"oil": 1}}


def test_items_of_a_list_keep_their_commas_and_apostrophes():
    assert load(tags=["""['oil, gas', "kids' menu"]"""]).tags.names == ["kids' menu", "oil, gas"]
    assert load(tags=["""{Kids' menu,"oil, gas"}"""]).tags.names == ["Kids' menu", "oil, gas"]


def test_the_stronger_separator_wins():
    assert load(tags=["food, drink|bars", "food, drink"]).tags.names == ["bars", "food, drink"]


def test_separators_that_differ_from_row_to_row_all_split():
    chosen = list(permutations(["oil", "gas", "solar", "wind", "coal"], 3))
    cells = [([", "] * 7 + ["; "] * 2 + ["\n"])[row % 10].join(tags) for row, tags in enumerate(chosen)]
    corpus = load(**{"Areas of expertise": cells})
    assert profiles(corpus) == {str(row + 1): dict.fromkeys(tags, 1) for row, tags in enumerate(chosen)}
    assert "Took 'Areas of expertise' (such as" in notes(corpus)


def test_a_tag_that_merely_has_a_comma_stays_whole_and_the_option_is_named():
    columns = {"user": [1, 1, 2, 2], "tag": ["washington, d.c.", "washington", "oil", "gas"]}
    corpus = load(**columns)
    assert "washington, d.c." in corpus.tags
    assert "split=','" in notes(corpus)
    assert "d.c." in load({"split": ","}, **columns).tags


def test_splitting_can_be_named_or_switched_off():
    assert load({"split": " / "}, tags=["a/b / c"]).tags.names == ["a/b", "c"]
    assert load({"split": "none"}, tags=["a|b", "[c]"]).tags.names == ["[c]", "a|b"]


def test_several_tag_columns_are_each_split_in_their_own_way():
    corpus = load({"tag_column": ["a", "b"]}, a=["x|y", None], b=["['p, q']", "['x']"])
    assert profiles(corpus) == {"1": {"x": 1, "y": 1, "p, q": 1}, "2": {"x": 1}}


def test_a_second_plausible_column_is_named():
    assert "not 'category' (such as 'a'); tag_column=" in notes(load(category=["a"], tags=["b"]))


def test_counts_add_up_and_unusable_ones_are_reported():
    corpus = load(user=[1] * 6, tag=list("aaabcd"), count=["2", "1,200", None, "0", "-1", "many"])
    assert profiles(corpus) == {"1": {"a": 1203}}
    assert line(corpus, "rows", "count").examples == ["-1", "0", "many"]
    assert profiles(load(user=[1, 1], tag=["a", "b"], weight=["0,5", "1,250"])) == {
        "1": {"a": 0.5, "b": 1.25}
    }


def test_a_users_own_weight_is_not_a_count():
    assert profiles(load(user=[1, 2], tags=["a", "b"], weight=[70, 80])) == {"1": {"a": 1}, "2": {"b": 1}}


def test_names_stand_for_ids_only_where_they_plainly_do():
    columns = {"name": ["x", "x", "y", "y"], "tag": list("abab")}
    assert list(profiles(load(**columns))) == ["x", "y"]
    assert list(profiles(load({"user_column": "none"}, **columns))) == ["1", "2", "3", "4"]
    assert list(profiles(load(artist=["x", "y"], tag=["t", "t"]))) == ["x", "y"]
    assert len(load(name=list("abcdefgha"), tag=["t"] * 9).users) == 9


def test_awkward_tags_stay_text(tmp_path):
    tags = ["=1+1", "<b>x</b>", "@@#x", "![a](b)", "'; drop", "[deleted]", "{0}", "%s", "16:9"]
    corpus = load(user=["'; drop"] * len(tags), tag=tags)
    assert lsprof.load(corpus.save(tmp_path / "saved")).tags.names == sorted(tags)


@pytest.mark.parametrize("cell", ["oil · gas", "oil • gas", "oil、gas", "oil，gas", 'c("oil", "gas")'])
def test_bullets_eastern_commas_and_r_vectors_hold_several_tags(cell):
    corpus = load(skills=[cell, "oil", "gas"])
    assert profiles(corpus) == {"1": {"oil": 1, "gas": 1}, "2": {"oil": 1}, "3": {"gas": 1}}


def test_an_empty_r_vector_is_no_tag():
    corpus = load(skills=['c("oil", "gas")', "character(0)", *["oil"] * 4])
    assert set(corpus.tags) == {"oil", "gas"}


def test_a_comma_in_brackets_is_part_of_its_tag_unless_the_separator_is_named():
    cells = ["Cloud (AWS, Azure), SQL", "SQL, Go"]
    assert set(load(skills=cells).tags) == {"Cloud (AWS, Azure)", "SQL", "Go"}
    assert set(load({"split": ","}, skills=cells).tags) == {"Cloud (AWS", "Azure)", "SQL", "Go"}


def test_an_enumeration_whose_parts_never_occur_apart_is_one_tag_in_added_rows_too():
    drink = "Beer, Wine & Spirits"
    cells = [f"Food, {drink}", f"{drink}, Bars", f"Food, {drink}, Bars", "Food, Coffee & Tea", "Coffee & Tea"]
    corpus = load(categories=cells)
    assert set(corpus.tags) == {drink, "Food", "Bars", "Coffee & Tea"}
    bigger = corpus.add(pd.DataFrame({"categories": [f"Bars, {drink}, Food"], "lat": 29.76, "lon": -95.37}))
    assert profiles(bigger)["6"] == {"Bars": 1, drink: 1, "Food": 1}


def test_na_among_single_tags_is_blank_only_in_a_file_that_writes_blanks_so():
    genres = ["NA", "rock", "jazz", "rock", "jazz"]
    assert set(load(genre=genres, age=["30", "NA", "41", "52", "19"]).tags) == {"rock", "jazz"}
    assert set(load(genre=genres).tags) == {"NA", "rock", "jazz"}


def test_lists_of_capitalised_plurals_are_not_taken_for_names():
    cells = ["Horror Movies, Sports Movies", "Sports Movies, Teen Shows", "Teen Shows"]
    corpus = load(type=["Movie", "Show", "Movie"], listed_in=cells)
    assert corpus.report.columns["tag"] == ["listed_in"]


def test_flags_that_never_vary_are_not_the_tags():
    flags = {"hasCoordinate": "true", "repatriated": "false", "hasIssues": "false", "group": None}
    corpus = load(family=["a", "b"], type=["bird", "fish"], **flags)
    assert set(corpus.tags) == {"bird", "fish"}


def test_a_survey_opens_on_industry_and_never_on_race():
    race = ["White, Asian", "Asian, Black", "Black, White", "White"]
    assert load(industry=["Law", "Retail", "Law", "Art"], race=race).report.columns["tag"] == ["industry"]
