import pandas as pd
import pytest
from command_line import run

import lsprof
from lsprof.corpus.lookalikes import lookalikes
from lsprof.corpus.synonyms import suggest_synonyms

PROFILES = {
    "brazil|samba|mpb": 6,
    "brasil|samba|mpb": 3,
    "monterey|jazz|festival": 3,
    "monterrey|banda|norteño": 4,
    "norteno|banda": 1,
    "rock": 20,
}
TABLE = pd.DataFrame(
    {"tags": [tags for tags, users in PROFILES.items() for _ in range(users)], "lat": 1.5, "lon": 2.5}
)


@pytest.mark.parametrize(
    ("one", "other", "difference"),
    [
        ("mexico", "méxico", "accents"),
        ("rock and roll", "rock'n'roll", "ways to write 'and'"),
        ("r&b", "rnb", "ways to write 'and'"),
        ("theatre", "theater", "British and American spelling"),
        ("pop rock", "rock/pop", "word order"),
        ("reggae", "raggae", "one letter"),
        ("uk", "united kingdom", "initials"),
        ("writer", "waiter", None),
        ("iran", "iraq", None),
        ("hits 1980s", "hits 1990s", None),
        ("vitamin a", "vitamin c", None),
        ("c++", "c#", None),
        ("четыре", "chetyre", None),
    ],
)
def test_names_that_look_alike(one, other, difference):
    assert list(lookalikes([one, other]).values()) == ([difference] if difference else [])


def test_two_initials_are_no_evidence_for_a_phrase_made_of_tags():
    assert lookalikes(["tech", "tech videos", "tv"]) == {}


def test_a_lookalike_is_suggested_only_if_it_is_used_alike():
    found = suggest_synonyms(lsprof.load(TABLE))
    assert found[["tag", "same_as", "users", "same_as_users"]].to_numpy().tolist() == [
        ["brasil", "brazil", 3, 6],
        ["norteno", "norteño", 1, 4],
    ]
    assert suggest_synonyms(lsprof.load(TABLE.head(6))).empty


def test_the_command_writes_what_aliases_reads(tmp_path):
    TABLE.to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "same.txt").write_text(run("synonyms", tmp_path / "data.csv").out, encoding="utf-8")
    run("import", tmp_path / "data.csv", "--aliases", tmp_path / "same.txt", "--output", tmp_path / "saved")
    merged = lsprof.load(tmp_path / "saved")
    assert merged.users_per_tag[merged.tags.column("brasil")] == 9
    assert "norteno" not in merged.tags
