from dataclasses import fields
from urllib.parse import parse_qs, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as some

from lsprof.dashboard.view import View

TEXT = some.text(some.characters(codec="utf-8"), min_size=1, max_size=8)
NAMES = some.none() | some.lists(TEXT, max_size=3, unique=True).map(tuple)


def parse(query):
    return View.from_query(parse_qs(query, keep_blank_values=True))


@given(
    some.builds(
        View,
        at=NAMES,
        partners=NAMES,
        tag=some.none() | TEXT,
        band=some.sampled_from([None, "50", "80km"]),
        alpha=some.sampled_from([0.0, 0.1, 2.0, 5.75]),
        skip=some.integers(0, 99),
        reveal=some.booleans(),
    )
)
def test_a_view_survives_its_url(view):
    assert parse(urlencode(view.to_query(), doseq=True)) == (view, [])


def test_defaults_stay_out_of_the_url_and_released_links_still_open():
    assert View().to_query() == {}
    view, faults = parse(
        "with=oil&with=green&from=quiz&list=parents&only=True&top=1&reveal=False&band=25&pin="
    )
    assert (view.partners, view.source, view.listing, view.pin) == (("oil", "green"), "quiz", "parents", ())
    assert (view.only, view.top, view.reveal, view.band, faults) == (True, True, False, "25", [])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("band=abc", "'abc'"),
        ("band=1e9", "band"),
        ("alpha=nan", "0 to 6"),
        ("measure=x", "'x'"),
        ("skip=-1", "skip"),
    ],
)
def test_a_bad_parameter_is_named_and_spoils_no_other(query, cause):
    view, (fault,) = parse(f"tag=oil&{query}")
    assert view == View(tag="oil")
    assert cause in fault


def test_a_change_clears_only_what_followed_from_the_old_value():
    view = View(
        at=("A", "B"), tag="oil", partners=("gas",), skip=3, user="7", home="C", run="quick", units="km"
    )
    assert view.changed(tag="oil") == view
    assert view.changed(tag="jazz") == View(
        at=("A", "B"), tag="jazz", user="7", home="C", run="quick", units="km"
    )
    assert view.changed(tag="jazz", partners=["blues"]).partners == ("blues",)
    assert view.changed(band="10").run == "no"
    assert view.changed(data="demo") == View(data="demo", units="km")


def test_fields_follow_fields_that_exist():
    assert {name for each in fields(View) for name in each.metadata["follows"]} <= vars(View()).keys()
