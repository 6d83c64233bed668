"""Pairs of tags that probably mean the same: their names are alike, and so are the tags they go with."""

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.corpus.lookalikes import INITIALS, ONE_LETTER, ORDER, lookalikes
from lsprof.progress import report

# Accents and the like need no evidence from use. These differences often part two meanings.
_LEAST_SIMILARITY = {ORDER: 0.15, ONE_LETTER: 0.35, INITIALS: 0.5}
_CELLS_AT_ONCE = 2_000_000


def suggest_synonyms(corpus: Corpus) -> pd.DataFrame:
    """Tags that are probably other names of commoner ones, such as brasil and brazil.

    Nothing is merged: read the suggestions, and give those that are right to `load` as `aliases`.

    Parameters
    ----------
    corpus : Corpus

    Returns
    -------
    DataFrame
        `tag`, `same_as`, the `users` and `same_as_users` of each, what they `differ_in`, and the
        `similarity` (0 to 1) of the tags that go with each. The most similar come first.

    Examples
    --------
    >>> import lsprof
    >>> table = pd.DataFrame({"tags": ["méxico|pop", "méxico|rock", "mexico|pop"], "city": "Puebla"})
    >>> found = suggest_synonyms(lsprof.load(table))
    >>> dict(zip(found["tag"], found["same_as"]))
    {'mexico': 'méxico'}
    """
    require_corpus(corpus)
    users = corpus.users_per_tag
    alike = lookalikes(corpus.tags)
    by_use = [sorted(pair, key=lambda column: (users[column], -column)) for pair in alike]
    rarer, commoner = np.array(by_use, int).reshape(-1, 2).T
    found = pd.DataFrame(
        {
            "tag": corpus.tags.named(rarer),
            "same_as": corpus.tags.named(commoner),
            "users": users[rarer],
            "same_as_users": users[commoner],
            "differ_in": pd.array(list(alike.values()), "str"),
            "similarity": context_similarity(corpus, rarer, commoner).round(3),
        }
    )
    found = found[found["similarity"] >= [_LEAST_SIMILARITY.get(way, 0) for way in found["differ_in"]]]
    # An alias has one target, and a difference that needs no evidence is the safer one.
    found = found.assign(doubtful=found["differ_in"].isin(_LEAST_SIMILARITY))
    found = found.sort_values(["doubtful", "similarity", "same_as"], ascending=[True, False, True])
    found = found.drop_duplicates("tag").drop(columns="doubtful")
    return found.sort_values(["similarity", "tag"], ascending=[False, True], ignore_index=True)


def as_aliases(suggestions: pd.DataFrame) -> str:
    """The suggestions as the text of an aliases file, with `OLD=NEW` on each line."""
    pairs = zip(suggestions["tag"], suggestions["same_as"], strict=True)
    return "".join(f"{old}={new}\n" for old, new in pairs if "=" not in old)


def context_similarity(corpus: Corpus, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of columns, the cosine between how much more than usual each goes with the other tags."""
    similarity = np.zeros(len(first))
    if not len(first):
        return similarity
    carried = corpus.counts.astype(bool).astype(np.float32)
    carriers = carried.T.tocsr()
    usual = corpus.users_per_tag / len(corpus.users)

    def contexts(tags: np.ndarray, partners: np.ndarray) -> np.ndarray:
        shares = (carriers[tags] @ carried).toarray() / np.maximum(corpus.users_per_tag[tags, None], 1)
        # Square roots even out the noise of common and rare tags.
        excess = np.maximum(np.sqrt(shares) - np.sqrt(usual), 0)
        rows = np.arange(len(tags))
        excess[rows, tags] = excess[rows, partners] = 0
        return excess / np.maximum(np.linalg.norm(excess, axis=1, keepdims=True), 1e-12)

    step = max(_CELLS_AT_ONCE // len(corpus.tags), 1)
    for start in range(0, len(first), step):
        report(start / len(first), "Comparing tags that look alike")
        one, other = first[start : start + step], second[start : start + step]
        similarity[start : start + step] = (contexts(one, other) * contexts(other, one)).sum(axis=1)
    return similarity
