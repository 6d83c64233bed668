"""What callers pass in and what they get back stays theirs."""

import numpy as np
import pandas as pd
import pytest

import lsprof
from lsprof.contrast import counting, sides

CITIES = ["Houston", "San Francisco"]


@pytest.fixture(scope="module")
def result(demo):
    return lsprof.compare(demo, CITIES)


def test_changing_a_returned_table_changes_no_later_answer(demo, result):
    overview = lsprof.Overview(demo, count=np.int64(3))
    tables = [(result, "differences"), (result, "more_common")]
    tables += [(overview, name) for name in ("differences", "location_dependent_tags", "likeness")]
    for owner, name in tables:
        table = getattr(owner, name)
        before = table.copy()
        del table[table.columns[0]]
        pd.testing.assert_frame_equal(getattr(owner, name), before)


def test_a_string_is_one_value_and_numpy_numbers_are_numbers(demo, result):
    assert lsprof.tag_surface(demo, "energy", "oil").partners == ["oil"]
    pair = ("energy", "oil")
    pd.testing.assert_frame_equal(result.similarities(pair), result.similarities([pair]))
    with pytest.raises(lsprof.InputError, match="A pair is two tags"):
        result.similarities("ai")
    assert lsprof.compare(demo, (np.int64(30), np.int64(-95))).names[1] == "everywhere else"
    assert len(result.shifts(np.int64(2))) == 2


def test_a_long_scan_is_cut_into_pieces_that_change_nothing(demo, result, monkeypatch):
    calls, scan = [], counting.scan_pairs
    monkeypatch.setattr(sides, "_VISITS_PER_PIECE", 5000)
    monkeypatch.setattr(sides, "_TABLES_PER_PIECE", 2)
    monkeypatch.setattr(counting, "scan_pairs", lambda *given: calls.append(1) or scan(*given))
    pd.testing.assert_frame_equal(lsprof.compare(demo, CITIES).differences, result.differences)
    assert len(calls) > 30
