"""Named features, each by query and candidate: first those that ignore the place, then what the place adds.

Every local share is shrunk toward its global counterpart, and that toward the tag's plain popularity.
"Follows" is the share of a seen tag's carriers who have the candidate, and "implies" the reverse.
"""

import numpy as np

from lsprof.profiling.boosted.shortlist import Shortlist, Sums
from lsprof.profiling.boosted.votes import UNSEEN_TAGS, VOTE_SUMS

Features = dict[str, np.ndarray]

# How much the fallback weighs in each vote's share: about one typical neighbour's weight in that vote.
VOTE_PRIORS = {"mild": 0.025, "broad": 0.1, "sharp": 0.025, "superset": 1.0, "twin": 0.005}
# A local share at the default `shrink` of 5 gets four times those priors.
_LOCAL_PRIOR_PER_SHRINK = 0.8
# `arcsinh` is a logarithm that also takes signs. This is the share below which it is flat.
_SMALL_SHARE = 0.02


def logit(share: np.ndarray) -> np.ndarray:
    """Log-odds, kept finite at 0 and at 1."""
    return np.log((share + 1e-5) / (np.maximum(1 - share, 0) + 0.01))


class Shares:
    """The global shares of a shortlist's candidates, without each query's own user."""

    def __init__(self, batch: Shortlist) -> None:
        evidence, columns = batch.evidence, batch.columns
        is_own = np.take_along_axis(batch.owns, columns, axis=1)
        own_fullness = (evidence.fullness[batch.queries.rows] * batch.is_stored)[:, None]
        self.carriers = (evidence.users_per_tag[columns] - is_own).astype(np.float32)
        others = (len(evidence.rows) - batch.is_stored).astype(np.float32)[:, None]
        self.popularity = (self.carriers + 0.3) / (others + 1)
        full_carriers = np.maximum(evidence.full_users_per_tag[columns] - is_own * own_fullness, 0)
        in_full = (full_carriers + 2 * self.popularity) / (evidence.full_users - own_fullness + 2)
        self.full_popularity = in_full.astype(np.float32)

        self.follows = batch.overall.share("any", batch.by_list(self.popularity), 1)
        raised = np.minimum(self.follows * batch.by_list(self.full_popularity / self.popularity), 1)
        self.full_follows = batch.overall.share("full", raised, 2)
        self.mean_full_follows = batch.mean(self.full_follows, self.full_popularity)
        self.pooled = batch.pooled(batch.overall)
        self.votes = {
            name: self.pooled.share(name, self.mean_full_follows, prior)
            for name, prior in VOTE_PRIORS.items()
        }


def global_features(batch: Shortlist, shares: Shares) -> Features:
    seen_tags = batch.lengths.astype(np.float32)[:, None]
    lifts = logit(shares.full_follows) - batch.by_list(logit(shares.full_popularity))
    implies = np.minimum(shares.follows * batch.overall.total("any") / batch.by_list(shares.carriers + 1), 1)
    features = {
        "seen tags": np.log1p(seen_tags),
        "few seen tags": 1 / (seen_tags + 0.5),
        "hidden tags": np.log(batch.hidden)[:, None],
        "known": batch.known[:, None],
        "known is inferred": np.isnan(batch.queries.known)[:, None],
        "popularity": logit(shares.popularity),
        "full popularity": logit(shares.full_popularity),
        "mean follows": logit(batch.mean(shares.follows, shares.popularity)),
        "most follows": logit(batch.most(shares.follows)),
        "mean full follows": logit(shares.mean_full_follows),
        "most full follows": logit(batch.most(shares.full_follows)),
        "mean lift": batch.mean(lifts),
        "greatest drop": batch.most(-lifts),
        "mean implies": np.sqrt(batch.mean(implies)),
        "most implies": np.sqrt(batch.most(implies)),
        "most cosine": np.sqrt(batch.most(implies * shares.follows)),
    }
    for name, share in shares.votes.items():
        features[f"{name} vote"] = logit(share)
        features[f"{name} voters"] = _voters(shares.pooled, name)
    for name in ("broad", "sharp", "twin"):
        # A vote means less from neighbours who have many other tags to offer.
        unseen = shares.pooled.total(name, UNSEEN_TAGS) / (shares.pooled.total(name) + VOTE_PRIORS[name])
        features[f"{name} voters' unseen tags"] = np.log1p(unseen)
    return features | _word_features(batch) | _regression_features(batch, shares)


def _voters(sums: Sums, name: str) -> np.ndarray:
    return np.log1p(sums.total(name) / VOTE_PRIORS[name])


def _word_features(batch: Shortlist) -> Features:
    words = batch.evidence.edge_words
    seen_first, seen_last = words.take(batch.lists.tags, axis=1, mode="clip")[:, :, None]
    first, last = words[:, batch.by_list(batch.columns)]
    matches = [seen == word for seen in (seen_first, seen_last) for word in (first, last)]
    shared = np.array(matches, np.float32).sum(axis=0)
    return {
        "mean shared words": batch.mean(shared),
        "most shared words": batch.most(shared),
        "is a last word": batch.most((seen_last == first) & (first == last)),
    }


def _regression_features(batch: Shortlist, shares: Shares) -> Features:
    features: Features = {}
    seen, rows = batch.queries.seen, batch.queries.rows
    for name, regression in batch.evidence.regressions.items():
        slopes, intercept, residual = regression.fit_of(seen, rows, batch.own, batch.columns)
        fit, is_fitted = slopes + intercept, residual > 0
        unexplained = residual / (shares.popularity * (1 - shares.popularity))
        features |= {
            f"{name} fit": fit,
            f"{name} log fit": np.arcsinh(fit / _SMALL_SHARE),
            f"{name} log slopes": np.arcsinh(
                slopes / np.sqrt(batch.lengths + 1, dtype="f")[:, None] / _SMALL_SHARE
            ),
            f"{name} log fit of the whole": np.arcsinh(
                (slopes / batch.known[:, None] + intercept) / _SMALL_SHARE
            ),
            # The log-odds of linear discriminant analysis.
            f"{name} discriminant": np.arcsinh((fit - 0.5) / (residual + 1e-5)) * is_fitted,
            f"{name} unexplained": np.log(unexplained + 0.01) * is_fitted,
        }
    return features | {"has a regression": is_fitted}


def local_features(
    batch: Shortlist, local: Sums, shares: Shares, overall: Features, shrink: float
) -> Features:
    """Mostly differences from the `overall` features, which fall to 0 where there are no users."""
    everyone, pooled = batch.of_everyone(local), batch.pooled(local)
    regional = everyone.share("regional", shares.full_popularity, shrink)
    full = everyone.share("full", regional, 2 * shrink)
    popularity = everyone.share("any", shares.popularity, 2 * shrink)
    follows = local.share("any", shares.follows, shrink)
    regional_follows = local.share("regional", shares.full_follows, shrink)
    full_follows = local.share("full", regional_follows, shrink)
    lifts = logit(full_follows) - batch.by_list(logit(full))
    features = {
        "local users": np.log1p(everyone.total("full")),
        "local popularity": logit(popularity) - overall["popularity"],
        "local full popularity": logit(full) - overall["full popularity"],
        "regional popularity": logit(regional) - overall["full popularity"],
        "local mean follows": logit(batch.mean(follows, popularity)) - overall["mean follows"],
        "local mean full follows": logit(batch.mean(full_follows, full)) - overall["mean full follows"],
        "regional mean follows": logit(batch.mean(regional_follows, regional)) - overall["mean full follows"],
        "local most full follows": logit(batch.most(full_follows)) - overall["most full follows"],
        "local mean lift": batch.mean(lifts) - overall["mean lift"],
    }
    for name in VOTE_SUMS:
        kind = name.removeprefix("regional ")
        share = pooled.share(name, shares.votes[kind], VOTE_PRIORS[kind] * _LOCAL_PRIOR_PER_SHRINK * shrink)
        features[f"local {name} vote"] = logit(share) - overall[f"{kind} vote"]
    return features | {
        f"local {name} voters": _voters(pooled, name) for name in ("sharp", "superset", "twin")
    }


def stacked(features: Features, batch: Shortlist) -> np.ndarray:
    """The features as one array: by query, feature and candidate."""
    array = np.empty((len(batch.columns), len(features), batch.columns.shape[1]), np.float32)
    for number, values in enumerate(features.values()):
        array[:, number] = values
    return array
