"""The numbers behind each edge of a tree, and the sentence that gives them."""

import numpy as np
import pandas as pd

from lsprof.compiled import run_in_threads
from lsprof.corpus.index import carriers_of
from lsprof.corpus.report import counted
from lsprof.folksonomy.edges import ROOT, Edges
from lsprof.folksonomy.measures import PMI, from_sums, shrunk
from lsprof.folksonomy.rows import GLOBAL, LOCAL, sum_by_edge, sum_by_tag
from lsprof.folksonomy.subsumption.local_forest import LEAST_BAND_USERS
from lsprof.folksonomy.weighted import WeightedCorpus

_COUNTS = ("users", "support", "local_users", "local_support")


def edge_counts(
    weighted: WeightedCorpus, edges: Edges, measure: str
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """By vocabulary column: each edge's similarity, and the users who carry the tag and its parent too."""
    index = weighted.index
    partners = np.append(index.slot_of, ROOT)[edges.parents[index.column_of]]

    def count() -> np.ndarray:
        masks = np.column_stack([weighted.in_band, weighted.counted]).astype(float)
        users, support = sum_by_tag(index, masks, PMI), sum_by_edge(index, masks, PMI, partners)
        return np.stack([users[:, GLOBAL], support[:, GLOBAL], users[:, LOCAL], support[:, LOCAL]])

    def measure_edges() -> np.ndarray:
        if edges.similarities is not None:
            return edges.similarities
        return _similarities(weighted, measure, partners)[index.slot_of]

    similarities, counts = run_in_threads(lambda work: work(), [measure_edges, count])
    return similarities, dict(zip(_COUNTS, counts[:, index.slot_of].astype(np.int64), strict=True))


def _similarities(weighted: WeightedCorpus, measure: str, partners: np.ndarray) -> np.ndarray:
    """Each slot's similarity to its partner, and NaN where it has none."""
    weighing = weighted.weighing(measure)
    joint = sum_by_edge(weighted.index, weighing.factors, weighing.code, partners)
    masses, users = weighing.terms[:, [LOCAL, GLOBAL]], weighted.totals.users[:, LOCAL]
    both = from_sums(weighing.code, joint, masses, masses[partners], weighing.scales)
    values = both[:, LOCAL]
    if weighted.shrink > 0:
        values = shrunk(values, both[:, GLOBAL], np.minimum(users, users[partners]), weighted.shrink)
    return np.where(partners == ROOT, np.nan, values)


def reasons(counts: pd.DataFrame, weighted: WeightedCorpus, edges: Edges, columns: np.ndarray) -> list[str]:
    """Why each of these tags is where it is, from a table of `edge_counts` by vocabulary column."""
    names = weighted.corpus.tags.names
    users, support, local_users, local_support = (counts[name].tolist() for name in _COUNTS)
    everyone, everyone_here = (np.count_nonzero(mask) for mask in (weighted.counted, weighted.in_band))
    global_parents = edges.parents if edges.global_parents is None else edges.global_parents

    def claim(tag: int, parent: int, has_moved: bool) -> str:
        pair = names[tag], names[parent]
        is_known_here = weighted.is_local and local_users[tag] >= LEAST_BAND_USERS
        if is_known_here:
            base = local_users[parent] / everyone_here
            if has_moved or local_support[tag] / local_users[tag] > base:
                return _claim(*pair, local_support[tag], local_users[tag], base, " here")
        overall = _claim(*pair, support[tag], users[tag], users[parent] / max(everyone, 1), "")
        overall = f"Globally, {overall}" if weighted.is_local else overall
        return (
            f"{overall} Here, {local_support[tag]:,} of {local_users[tag]:,} do."
            if is_known_here
            else overall
        )

    def reason(tag: int, parent: int, usual: int) -> str:
        sentences = [] if parent == ROOT else [claim(tag, parent, parent != usual)]
        if parent != usual:
            sentences.append(say_global_parent(None if usual == ROOT else names[usual]))
        if parent == ROOT != usual:
            both = np.intersect1d(carriers_of(weighted.index, tag), carriers_of(weighted.index, usual))
            sentences.append(
                f"Here, {weighted.in_band[both].sum():,} of its {local_users[tag]:,} users have that."
            )
        return " ".join(sentences)

    rows = zip(
        columns.tolist(), edges.parents[columns].tolist(), global_parents[columns].tolist(), strict=True
    )
    return ["" if tag == ROOT else reason(tag, parent, usual) for tag, parent, usual in rows]


def say_global_parent(parent: str | None) -> str:
    return "Globally it has no parent." if parent is None else f"Globally it is under “{parent}”."


def _claim(tag: str, parent: str, support: int, users: int, base: float, where: str) -> str:
    share = _percent(support / max(users, 1))
    who = f"the {counted(users, 'users')}{where} with “{tag}”"
    return f"{share} of {who} also have “{parent}”, against {_percent(base)} of everyone{where}."


def _percent(share: float) -> str:
    """Whole percentages, but a share is never rounded to none or all."""
    if 0 < share < 0.01:
        return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
