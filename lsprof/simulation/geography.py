"""Where simulated users and labelers live, and who labels whom."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

LABELLING = Settings(band=50, alpha=1.5, decay="power")
COUNTRY_SHARE = 0.22
TOWNS = {"US": 300, "elsewhere": 300}
CITY_SPREAD_MILES = 7.0
TOWN_SPREAD_MILES = 3.0
REACH_MILES = 300.0  # how far a city's meanings carry into the country
MILES_PER_DEGREE = 69.1


@dataclass(frozen=True, eq=False)
class Residents:
    site: np.ndarray
    lat: np.ndarray
    lon: np.ndarray


def draw_from_rows(shares: np.ndarray, rows: np.ndarray, quantiles: np.ndarray) -> np.ndarray:
    """The column at each quantile of its own row of `shares`, whose rows sum to 1."""
    columns = np.searchsorted(np.cumsum(shares), rows + quantiles, side="right") - rows * shares.shape[1]
    return np.clip(columns, 0, shares.shape[1] - 1)


def build_sites(cities: pd.DataFrame) -> pd.DataFrame:
    """The cities, then towns between them, each with its `share` of people and its nearest `city`."""
    centres = unit_vectors(cities["lat"].to_numpy(), cities["lon"].to_numpy())
    towns = gazetteer().towns[["name", "country_code", "lat", "lon"]]
    # One town to a square degree spreads them over the land, not over the suburbs.
    towns = towns[~towns[["lat", "lon"]].floordiv(1).duplicated()]
    points = unit_vectors(towns["lat"].to_numpy(), towns["lon"].to_numpy())
    miles = miles_between(points[:, :, None], centres[:, None, :])
    towns = towns.assign(city=miles.argmin(axis=1), miles=miles.min(axis=1))
    towns = towns[towns["miles"].between(75, 700)]
    american = towns["country_code"] == "US"
    groups = [towns[american].head(TOWNS["US"]), towns[~american].head(TOWNS["elsewhere"])]
    parts = [cities.assign(city=cities.index, miles=0.0, share=cities["size"] / cities["size"].sum())]
    parts[0]["share"] *= 1 - COUNTRY_SHARE
    for group, share in zip(groups, (0.65, 0.35), strict=True):
        sizes = np.arange(10.0, len(group) + 10) ** -0.5
        parts.append(group.assign(share=COUNTRY_SHARE * share * sizes / sizes.sum()))
    return pd.concat(parts, ignore_index=True)[["name", "lat", "lon", "share", "city", "miles"]]


def settle(sites: pd.DataFrame, site: np.ndarray, rng: np.random.Generator) -> Residents:
    """A position near each given site."""
    spread = np.where(sites["miles"] == 0, CITY_SPREAD_MILES, TOWN_SPREAD_MILES)[site] / MILES_PER_DEGREE
    lat = sites["lat"].to_numpy()[site] + spread * rng.standard_normal(len(site))
    lon = sites["lon"].to_numpy()[site] + spread * rng.standard_normal(len(site)) / np.cos(np.radians(lat))
    return Residents(site, lat.round(4), lon.round(4))


def draw_sites(sites: pd.DataFrame, count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(len(sites), count, p=sites["share"].to_numpy())


def draw_customs(sites: pd.DataFrame, site: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The city whose tastes and meanings each user follows: the nearest, or (ever more often) none."""
    follows = rng.random(len(site)) < np.exp(-((sites["miles"].to_numpy()[site] / REACH_MILES) ** 2))
    return np.where(follows, sites["city"].to_numpy()[site], sites["city"].max() + 1)


class LabelerPool:
    """Labelers, each as likely to label a user as the `LABELLING` weight between their two sites."""

    def __init__(self, sites: pd.DataFrame, count: int, rng: np.random.Generator) -> None:
        self.residents = settle(sites, np.sort(draw_sites(sites, count, rng)), rng)
        self._sizes = np.bincount(self.residents.site, minlength=len(sites))
        points = unit_vectors(sites["lat"].to_numpy(), sites["lon"].to_numpy())
        pull = zone_weights(miles_between(points[:, :, None], points[:, None, :]), LABELLING) * self._sizes
        self._pull = pull / pull.sum(axis=1, keepdims=True)

    def draw(self, user_sites: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A labeler for each label, given the site of the user who gets it."""
        site = draw_from_rows(self._pull, user_sites, rng.random(len(user_sites)))
        first = np.cumsum(self._sizes) - self._sizes
        return (first[site] + rng.random(len(site)) * self._sizes[site]).astype(np.int32)
