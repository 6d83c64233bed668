"""From the witnesses' sums to the boosted model's features and reasons.

Every local share is shrunk toward its global counterpart, and that toward the tag's plain popularity.
"""

import math
import re
from collections.abc import Iterable

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.index import CountIndex
from lsprof.folksonomy.rows import GLOBAL, LOCAL
from lsprof.profiling.testimony import IN_BAND, LESSER_COUNT, MOST_SEEN, VOTES, Testimony, hear, workspace
from lsprof.profiling.witnesses import ANY, REGIONAL, RICH, Witnesses

SHORTLIST = 40
REASONS = ("because", "is_broader", "support", "out_of", "local_support", "local_out_of")

# The layout of a feature row. A change here changes what saved forests mean.
_PAIR_TERMS = 13
_MEANS, _LARGEST, _LEAST = 0, _PAIR_TERMS, _PAIR_TERMS + 5
_POPULARITY = _LEAST + 2
_VOTES = _POPULARITY + 5
_SEEN_TAGS = _VOTES + 2 * VOTES
_LOCAL_MASS, _LOCAL_LIKE, _LIKE_USERS, LIKELIHOOD, _SHARE_OF_QUERY, _POSITION, FEATURE_COUNT = range(
    _SEEN_TAGS + 1, _SEEN_TAGS + 8
)

_VOTE_PRIORS = (0.05, 0.2, 0.05, 2.0, 0.2, 0.05, 0.05, 2.0)


def edge_words(tags: Iterable[str]) -> np.ndarray:
    """Numbers for each tag's first and last word: "film actor" is a hint of "actor"."""
    numbers: dict[str, int] = {}
    words = (re.findall(r"\w+", tag.casefold()) or [tag] for tag in tags)
    return np.array([[numbers.setdefault(each[end], len(numbers)) for end in (0, -1)] for each in words])


@kernel
def _share(sums: np.ndarray, tag: int, way: int, prior: float, prior_weight: float) -> float:
    return (sums[tag, way] + prior_weight * prior) / (sums[-1, way] + prior_weight)


@kernel
def _sure_excess(sums: np.ndarray, tag: int, way: int, usual: float) -> float:
    """How much commoner than usual a tag is among a seen tag's carriers, less what chance could give."""
    # Any tag's carriers have longer profiles than most, and so somewhat more of every other tag.
    usual += 0.3 * usual * (1 - usual)
    expected = sums[-1, way] * usual
    return (sums[tag, way] - expected - 1.5 * math.sqrt(expected * abs(1 - usual))) / (sums[-1, way] + 2)


@kernel
def _describe_side(
    heard: Testimony, side: int, counts: np.ndarray, shares_word: np.ndarray, shrink: float, rows: np.ndarray
) -> np.ndarray:
    """Fill a row for each shortlisted tag, and return the seen tags (or -1) that most surely raise them."""
    everywhere, nearby, asked = heard.popularity[GLOBAL], heard.popularity[side], len(heard.pairs[side])
    emphasis = np.log1p(counts[:asked]) / np.log1p(counts[:asked]).mean() if asked else counts
    scale, seeds = max(math.log(everywhere[-1, ANY] + 1), 1.0), np.full(len(rows), -1)
    for tag, row in enumerate(rows):
        common = _share(everywhere, tag, ANY, 0.3, 1.0)
        common_rich = _share(everywhere, tag, RICH, common, 2.0)
        regional = _share(nearby, tag, REGIONAL, _share(everywhere, tag, REGIONAL, common, 2.0), shrink)
        regional_lift = regional / _share(everywhere, tag, REGIONAL, common, 2.0)
        here = _share(nearby, tag, ANY, common, 2 * shrink)
        here_rich = _share(
            nearby, tag, RICH, common_rich * min(here / common, 3.0, 1 / common_rich), 2 * shrink
        )
        row[:_LEAST], row[_LEAST:_POPULARITY], strongest = 0, 2, 0.0
        for seen in range(asked):
            overall, local = heard.pairs[GLOBAL, seen], heard.pairs[side, seen]
            follows = _share(overall, tag, ANY, common, 1.0)
            follows_here = _share(local, tag, ANY, follows, shrink)
            rich = _share(overall, tag, RICH, follows, 2.0)
            rich_regional = _share(local, tag, REGIONAL, rich, shrink)
            rich_here = _share(local, tag, RICH, rich_regional, shrink)
            confidence = _share(
                local, tag, LESSER_COUNT, _share(overall, tag, LESSER_COUNT, 0.0, 1.0), shrink
            )
            ratio = (heard.seen_popularity[side, seen] + 0.1) / (nearby[tag, ANY] + 0.1)
            mconf = min(confidence * max(ratio, 1.0), 1.0) * max(1 - abs(math.log(ratio)) / scale, 0.0)
            lift, implies_seen = math.log(rich_here / here_rich), min(follows_here * ratio, 1.0)
            terms = (
                *(rich_here, rich, mconf * emphasis[seen], implies_seen, lift),
                *(
                    follows_here,
                    follows,
                    rich_regional,
                    confidence * emphasis[seen],
                    rich_here * emphasis[seen],
                ),
                *(
                    math.log(rich / common_rich),
                    math.sqrt(implies_seen * follows_here),
                    shares_word[tag, seen],
                ),
            )
            for term in range(_PAIR_TERMS):
                row[_MEANS + term] += terms[term] / asked
            for term in range(_LEAST - _LARGEST):
                row[_LARGEST + term] = max(row[_LARGEST + term], terms[term])
            row[_LEAST], row[_LEAST + 1] = (
                min(row[_LEAST], rich_here),
                min(row[_LEAST + 1], rich / common_rich),
            )
            excess = max(
                _sure_excess(overall, tag, ANY, common_rich), _sure_excess(local, tag, RICH, here_rich)
            )
            if excess > strongest:
                seeds[tag], strongest = seen, excess
        if not asked:
            row[_MEANS], row[_MEANS + 1] = here_rich, common_rich
        for number, value in enumerate(
            (common_rich, here_rich, here_rich / common_rich, here / common, regional_lift)
        ):
            row[_POPULARITY + number] = value
        blend = row[_MEANS]
        for kind, prior_weight in enumerate(_VOTE_PRIORS):
            share = _share(heard.votes[GLOBAL], tag, kind, row[_MEANS + 1], prior_weight / 2)
            row[_VOTES + kind] = share
            row[_VOTES + VOTES + kind] = _share(
                heard.votes[side], tag, kind, share, prior_weight * shrink / 2.5
            )
            blend += share + row[_VOTES + VOTES + kind] if kind in (4, 5) else 0
        row[_LOCAL_MASS], row[_LOCAL_LIKE] = nearby[-1, RICH], heard.votes[side, -1, 5]
        odds = blend / (5.005 - blend) * math.sqrt(regional_lift)
        row[_SEEN_TAGS], row[_LIKE_USERS], row[LIKELIHOOD] = (
            len(counts),
            heard.votes[GLOBAL, -1, 2],
            odds / (1 + odds),
        )
    # Only the standard shortlist sets the scale, so that asking for more tags leaves these rows as they are.
    likelihoods = rows[:SHORTLIST, LIKELIHOOD][heard.slots[:SHORTLIST] >= 0]
    rows[:, _SHARE_OF_QUERY] = rows[:, LIKELIHOOD] / (likelihoods.sum() + 1e-9) * (len(counts) + 0.3)
    rows[:, _POSITION] = len(likelihoods) - np.searchsorted(np.sort(likelihoods), rows[:, LIKELIHOOD])
    return seeds


@kernel
def describe(
    index: CountIndex,
    sides: tuple[Witnesses, Witnesses],
    words: np.ndarray,
    shrink: float,
    seen: tuple[np.ndarray, np.ndarray, np.ndarray],
    own_rows: np.ndarray,
    length: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each query (`seen` holds their CSR arrays): its shortlist, both sides' features, and REASONS."""
    (starts, columns, counts), space = seen, workspace(index)
    shortlists, reasons = (
        np.empty((len(own_rows), length), np.int64),
        np.zeros((len(own_rows), length, len(REASONS))),
    )
    features = np.empty((2, len(own_rows), length, FEATURE_COUNT), np.float32)
    for query, own_row in enumerate(own_rows):
        cells = starts[query] + np.argsort(-counts[starts[query] : starts[query + 1]], kind="mergesort")
        slots = index.slot_of[columns[cells]]
        heard = hear(index, sides, slots, own_row, length, space)
        shares_word = np.zeros((length, min(len(slots), MOST_SEEN)))
        for tag, other in np.ndindex(shares_word.shape):
            for word in words[heard.slots[tag]]:
                shares_word[tag, other] += word == words[slots[other], 0] or word == words[slots[other], 1]
        for side in range(GLOBAL, LOCAL - 1, -1):  # the local side last, as its seeds are the reasons
            seeds = _describe_side(heard, side, counts[cells], shares_word, shrink, features[side, query])
        for tag, seed in enumerate(seeds):
            shortlists[query, tag] = index.column_of[heard.slots[tag]] if heard.slots[tag] >= 0 else -1
            reason = reasons[query, tag]
            reason[0] = -1
            if seed >= 0:
                overall, local = heard.pairs[GLOBAL, seed], heard.pairs[LOCAL, seed]
                reason[0] = columns[cells[seed]]
                reason[1] = heard.popularity[LOCAL, tag, ANY] > heard.seen_popularity[LOCAL, seed]
                reason[2], reason[3] = overall[tag, ANY], overall[-1, ANY]
                reason[4], reason[5] = local[tag, IN_BAND], local[-1, IN_BAND]
    return shortlists, features, reasons.astype(np.int64)
