"""The share seen, a split of one's own, and a model of one's own."""

import json

import numpy as np
import pandas as pd
import pytest
from command_line import run
from corpora import two_clubs

import lsprof
from lsprof.evaluation import Protocol

CORPUS = two_clubs(users=80)


class SameLetter(lsprof.Model):
    """It scores the tags that begin as a seen one does, and notes whom it was trained on."""

    trained_on = []  # noqa: RUF012

    def learn(self, corpus):
        self.trained_on.append(set(corpus.users["user"]))
        letters = np.array([tag[0] for tag in corpus.tags])
        return {"alike": (letters[:, None] == letters).astype(float)}

    def candidates(self, place, queries, top):
        return lsprof.Candidates.of_all_tags(queries.seen @ self.learned["alike"], queries.seen)


def folds_of(holdout, **options):
    return [
        fold.trials[0] for fold in Protocol(holdout=holdout, **options).make_folds(CORPUS, CORPUS.settings)
    ]


def test_one_s_own_model_is_tested_on_one_s_own_users_at_the_share_asked():
    users = CORPUS.users["user"][:30]
    found = lsprof.evaluate(CORPUS, models={"mine": SameLetter()}, holdout=users, known=0.5, folds=2)
    assert sorted(found.scores.loc["mine"].index.get_level_values("user")) == users.tolist()
    assert [len(seen & set(users)) for seen in SameLetter.trained_on] == [15, 15]
    assert found.difference("mine", "local popularity").low > 0
    assert "mine" in found.models()["model"].tolist()
    assert "30 users of your split, 50% seen" in found.verdict
    assert found.calibration_error < 0.08


def test_the_listed_tags_are_hidden_in_the_folds_given_whether_or_not_the_corpus_has_them():
    own = CORPUS.profile("u001")["tag"].tolist()
    absent = next(tag for tag in CORPUS.tags if tag not in own)
    rows = [("u001", own[0], 1), ("u001", absent, 1), ("u002", "zzz", 2), ("nobody", own[0], 2)]
    with pytest.warns(UserWarning, match="'nobody'|'zzz'") as notes:
        first, second = folds_of(pd.DataFrame(rows, columns=["user", "tag", "fold"]))
    assert (len(notes), first.rows.tolist(), second.rows.tolist()) == (2, [1], [2])
    assert set(CORPUS.tags.named(first.split.hidden.indices)) == {own[0], absent}
    assert set(CORPUS.tags.named(first.split.seen.indices)) == set(own[1:])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holdout": pd.DataFrame({"id": ["u001"]})}, "needs a column 'user'"),
        ({"holdout": pd.DataFrame({"user": ["u001", "u001", "u002"], "fold": [1, 2, 1]})}, "in one fold"),
        ({"holdout": CORPUS.users.assign(fold=1)}, "nobody to train on"),
        ({"holdout": ["u001", "u002"], "more_than": 3}, "more_than= cannot apply"),
        ({"holdout": "absent.csv"}, "must be a UTF-8 CSV"),
        ({"known": 25}, "above 0 and below 1"),
        ({"models": {"paper": SameLetter()}}, "another name"),
        ({"models": [len]}, "subclasses of lsprof.Model"),
    ],
)
def test_what_cannot_be_tested_is_refused(options, message):
    with pytest.raises(lsprof.InputError, match=message):
        lsprof.evaluate(CORPUS, **options)


def test_the_command_takes_a_split_and_a_share(tmp_path):
    CORPUS.users[["user"]][:20].assign(fold="test").to_csv(tmp_path / "test.csv", index=False)
    words = ("--holdout", tmp_path / "test.csv", "--known", 0.6, "--format", "json")
    report = json.loads(run("evaluate", CORPUS.save(tmp_path / "corpus"), *words).out)
    assert "20 users of your split, 60% seen" in report["verdict"]
