"""The raw counts and the users behind a comparison's findings."""

import numpy as np
import pandas as pd

from lsprof.contrast.groups import Sample
from lsprof.contrast.terms import pair_terms
from lsprof.contrast.typical import Typical
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.measures import PMI


def counts_by_place(
    corpus: Corpus, group: np.ndarray, places: int, first: str, second: str
) -> list[np.ndarray]:
    """Each place's users with both tags, with the first, and with the second."""
    a, b = corpus.tags.column(first), corpus.tags.column(second)
    carriers = (pair_terms(corpus, PMI, *pair).users for pair in ((a, b), (a, a), (b, b)))
    return [np.bincount(group[rows] + 1, minlength=places + 1)[1:] for rows in carriers]


def shares(sample: Sample, first: str, second: str) -> pd.DataFrame:
    both, a, b = counts_by_place(sample.corpus, sample.group, len(sample.names), first, second)
    table = pd.DataFrame({"place": sample.names, "both": both, "a": a, "b": b})
    table["users"] = sample.sizes
    table["share"] = table["both"] / table["a"]
    table["other_share"] = (table["b"] - table["both"]) / (table["users"] - table["a"])
    return table


def users_behind(sample: Sample, first: str, second: str) -> pd.DataFrame:
    corpus = sample.corpus
    columns = [corpus.tags.column(first), corpus.tags.column(second)]
    rows = pair_terms(corpus, PMI, *columns).among(sample.group >= 0).users
    counts = corpus.counts[rows][:, columns].toarray()
    table = corpus.users.iloc[rows][["user", "name"]].assign(count_a=counts[:, 0], count_b=counts[:, 1])
    table.insert(0, "place", pd.array(np.array(sample.names, object)[sample.group[rows]], "str"))
    return table.iloc[np.lexsort((-counts.min(axis=1), sample.group[rows]))].reset_index(drop=True)


def by_gap(typical: Typical) -> pd.DataFrame:
    """`Typical.to_frame` in the columns and order of `Comparison.more_common`."""
    table = typical.to_frame().rename(columns={"place": "more_common_in", "elsewhere": "other_share"})
    others = sum(typical.users.values()) - table["out_of"]
    table["other_users"] = (table["other_share"] * others).round().astype(int)
    table = table.iloc[np.argsort(table["other_share"] - table["share"], kind="stable")]
    columns = ["tag", "more_common_in", "users", "share", "other_users", "other_share", "q_value"]
    return table[columns].reset_index(drop=True)
