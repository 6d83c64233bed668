import json

import numpy as np
import pandas as pd
import pytest
from command_line import run
from corpora import CITIES, load_all

from lsprof import InputError, Locale, Profiler
from lsprof.profiling import experts


@pytest.fixture(scope="module")
def profiler():
    """Players have jazz, as often as their number; p0 to p2 lack it. Cooks never play, but c0 has it once."""
    random, rows = np.random.default_rng(0), []
    for n in range(120):
        city = CITIES[n >= 40]
        rows += [(f"p{n}", f"horn{k}", *city, 1) for k in random.choice(6, 4, replace=False)]
        rows += [(f"p{n}", "jazz", *city, n)] * (n > 2)
        rows += [(f"c{n}", f"dish{k}", *city, 1) for k in random.choice(6, 4, replace=False)]
    rows += [("c0", "jazz", *CITIES[0], 3), ("only", "jazz", *CITIES[0], 3)]
    return Profiler().fit(load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon", "count"])))


def test_local_carriers_come_by_their_evidence_and_then_those_who_should_have_the_tag(profiler):
    found = profiler.experts("Jazz", "Houston", top=6)
    assert found["user"][:3].tolist() == ["p39", "p38", "p37"]
    assert sorted(found["user"][3:]) == ["p0", "p1", "p2"]
    assert found["carries"].tolist() == [True] * 3 + [False] * 3
    assert found["score"].is_monotonic_decreasing
    assert found["why"][0].startswith("Has the tag 39 times. Has “horn")


def test_among_equal_counts_the_rest_of_the_profile_decides(profiler):
    found = profiler.experts("jazz", "Houston", top=500, carries=True)
    assert found["user"].tail(3).tolist() == ["p3", "c0", "only"]


def test_a_chance_is_the_user_s_own_prediction_and_its_counts_are_exact(profiler):
    expert = profiler.experts("jazz", "Texas", carries=False).iloc[0]
    own = profiler.predict(user=expert["user"], top=20).set_index("tag").loc["jazz"]
    assert expert["score"] == pytest.approx(own["score"], abs=1e-6)
    for names, at in ((["support", "out_of"], None), (["local_support", "local_out_of"], CITIES[0])):
        others = Locale(profiler.corpus, at, without=expert["user"])
        counts = [len(others.users_with(expert["because"], *more)) for more in (["jazz"], [])]
        assert expert[names].tolist() == counts
    assert "no single other tag" in profiler.experts("jazz", top=500).set_index("user")["why"]["c5"]


def test_the_best_are_still_found_where_only_some_can_be_scored(profiler, monkeypatch):
    monkeypatch.setattr(experts, "MOST_SCORED", 10)
    assert set(profiler.experts("jazz", top=6)["user"]) == {"p119", "p118", "p117", "p0", "p1", "p2"}


def test_an_empty_place_gives_an_empty_table_and_says_why(profiler):
    with pytest.warns(UserWarning, match="nobody is within 50 miles"):
        assert profiler.experts("jazz", "Tokyo").columns.tolist() == experts.COLUMNS
    with pytest.raises(InputError, match="only the default model"):
        Profiler("popularity").fit(profiler.corpus).experts("jazz")


def test_the_commands_agree_with_python(profiler, tmp_path):
    folder, ranker = profiler.corpus.save(tmp_path / "corpus"), tmp_path / "ranker.npz"
    profiler.save(ranker)

    def table(command, *words):
        return pd.DataFrame(
            json.loads(run(command, folder, *words, "--load", ranker, "--format", "json").out)
        )

    found, expected = (
        table("experts", "jazz", "--at", "Houston", "--lacks"),
        profiler.experts("jazz", "Houston", carries=False),
    )
    assert found[["user", "why"]].equals(expected[["user", "why"]])
    found = table("predict", "--user", "p1", "--known", 0.5, "--exclude", "jazz,horn0", "--min-score", 0.01)
    expected = profiler.predict(user="p1", known=0.5, exclude=["jazz", "horn0"], min_score=0.01)
    assert found["score"].tolist() == pytest.approx(expected["score"].tolist())
    assert table("predict", "--all", "--min-score", 1).empty
