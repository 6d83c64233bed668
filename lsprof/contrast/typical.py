"""What is typical of each of any number of places."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.arguments import as_list, whole_number
from lsprof.contrast import sample_notes, typical_wording
from lsprof.contrast.fdr import FALSE_DISCOVERY_RATE, require_rate
from lsprof.contrast.groups import Places, Sample, draw_sample
from lsprof.contrast.proportions import shrunk_shares
from lsprof.contrast.typical_tags import find_typical, users_by_place
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.errors import InputError
from lsprof.geo import PlaceLike, Region
from lsprof.settings import Settings

# With fewer users, a share's 95% interval can be over 40 points wide.
THIN_USERS = 20
COLUMNS = ["place", "tag", "users", "out_of", "share", "elsewhere", "q_value", "low", "high"]


class Typical:
    """The tags that are commoner in each place than in the others, as `lsprof.typical` returns them.

    Attributes
    ----------
    users : dict
        How many users count in each place, by its name.
    tests : int
        The number of tests: places with five users, times tags with five users.
    """

    def __init__(self, sample: Sample, fdr: float = FALSE_DISCOVERY_RATE) -> None:
        self.sample = sample
        self.fdr = fdr
        self._carriers = users_by_place(sample)
        self._pooled = self._carriers.sum(axis=0)
        self._found, self.tests = find_typical(sample, self._carriers, fdr)

    def __repr__(self) -> str:
        return f"<Typical on {self.sample.corpus.title}: {self.summary}>"

    def _repr_html_(self) -> str:
        return tables.to_html(f"{self.sample.corpus.title}: {self.headline}", self.to_frame())

    @property
    def nbytes(self) -> int:
        return self.sample.group.nbytes + 12 * self._carriers.nnz + 40 * len(self._found)

    @property
    def users(self) -> dict[str, int]:
        return self.sample.users

    @property
    def headline(self) -> str:
        """The strongest finding in plain words, or why there is none."""
        if self._found.empty:
            return typical_wording.nothing_typical(self.users, self.tests)
        weight = self._found["strength"] * np.sqrt(self.sample.sizes[self._found["place"]])
        return typical_wording.finding(self.to_frame().iloc[weight.argmax()], self.sample.names)

    @property
    def summary(self) -> str:
        """How many findings there are, of how many tests."""
        return typical_wording.summary(len(self._found), self._found["place"].nunique(), self.tests, self.fdr)

    @property
    def notes(self) -> list[str]:
        """Who was counted, who was set aside, and what is still assumed."""
        return sample_notes.describe(self.sample)

    @property
    def leading_tags(self) -> dict[str, str]:
        """The most distinctive tag of each place that has one."""
        first = self.to_frame().drop_duplicates("place")
        return dict(zip(first["place"], first["tag"], strict=True))

    def to_frame(self) -> pd.DataFrame:
        """The findings, place by place, with each place's most distinctive tag first.

        Returns
        -------
        DataFrame
            `place` and `tag`; the `users` there who carry it, `out_of` how many; their shrunk `share`; the
            share in the other places (`elsewhere`); `q_value`; and the share's 95% interval, `low` to `high`.
        """
        table = self._describe(self._found["place"].to_numpy(), self._found["tag"].to_numpy())
        return table.assign(q_value=self._found["q_value"].to_numpy())[COLUMNS]

    def shares(self, tags: Iterable[str] | str) -> pd.DataFrame:
        """Some tags' shares in every place, whether typical there or not.

        Parameters
        ----------
        tags : str or list of str

        Returns
        -------
        DataFrame
            The columns of `to_frame`, with `q_value` missing unless the tag is `typical` of the place; and
            whether the place is `thin`, with under 20 users.
        """
        columns = np.array([self.sample.corpus.tags.column(tag) for tag in as_list(tags)], int)
        cells = pd.MultiIndex.from_product([range(len(self.sample.regions)), columns])
        table = self._describe(*(cells.get_level_values(level).to_numpy(int) for level in range(2)))
        table["q_value"] = self._found.set_index(["place", "tag"])["q_value"].reindex(cells).to_numpy()
        return table[COLUMNS].assign(typical=table["q_value"].notna(), thin=table["out_of"] < THIN_USERS)

    def sentence(self, place: PlaceLike = None, top: int = 3) -> str:
        """One line on what is typical of a place.

        Parameters
        ----------
        place : str or Region, optional
            One of the places compared; by default the first.
        top : int
            The most tags to name.

        Returns
        -------
        str
        """
        position = 0 if place is None else self.sample.position(place)
        tags = self._found["tag"][self._found["place"] == position].to_numpy()[: whole_number("top", top)]
        rows = self._describe(np.full(len(tags), position), tags)
        return typical_wording.one_line(rows, self.sample.names, position, self.sample.sizes[position])

    def _describe(self, places: np.ndarray, tags: np.ndarray) -> pd.DataFrame:
        users = self._carriers[places, tags].astype(np.int64) if len(tags) else np.zeros(0, np.int64)
        out_of = self.sample.sizes[places]
        elsewhere = (self._pooled[tags] - users) / np.maximum(self.sample.sizes.sum() - out_of, 1)
        columns = {
            "place": pd.array(np.array(self.sample.names, object)[places], "str"),
            "tag": self.sample.corpus.tags.named(tags),
            "users": users,
            "out_of": out_of,
            "elsewhere": elsewhere,
        }
        return pd.DataFrame(columns | shrunk_shares(users, out_of, elsewhere, self.sample.settings.shrink))


def typical(
    corpus: Corpus,
    places: Places = None,
    settings: Settings | None = None,
    *,
    by: str | None = None,
    fdr: float = FALSE_DISCOVERY_RATE,
    count_repeats: bool = False,
    **changes: float | str,
) -> Typical:
    """Find the tags that are commoner in each place than in the others, beyond what chance would give.

    Parameters
    ----------
    corpus : Corpus
    places : list of str, (lat, lon) or Region, optional
        Any number. A single place, or "global" among them, is compared with everywhere else.
    settings : Settings, optional
        The band is a town's radius, and `shrink` pulls a small place's shares toward the others'.
    by : str, optional
        In place of `places`: every "country", "state" or "area", or every value of a kept column.
    fdr : float
        The expected share of chance findings in the whole table.
    count_repeats : bool
        Count every user. By default a group, or a run of copies, counts once in a place.
    **changes
        `band` or `shrink`, over `settings`.

    Returns
    -------
    Typical

    Examples
    --------
    >>> import lsprof
    >>> found = lsprof.typical(lsprof.demo(), ["Houston", "San Francisco"]).to_frame()
    >>> found.query("tag == 'oil'")["place"].item()
    'Houston, TX'
    """
    require_corpus(corpus)
    require_rate(fdr)
    settings = replace(settings or corpus.settings, **changes)  # type: ignore[arg-type]
    return Typical(draw_sample(corpus, places, by, settings, count_repeats), fdr)


def describe_typical(corpus: Corpus, region: Region | None, settings: Settings) -> str:
    """One line on what is typical of a place against everywhere else; nothing where there is no contrast."""
    try:
        return typical(corpus, region, settings).sentence()
    except InputError:
        return ""
