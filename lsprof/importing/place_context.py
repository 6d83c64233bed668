"""How the rest of a file settles a name that is in doubt."""

from collections import Counter
from collections.abc import Iterable

from lsprof.geo.divisions import divisions
from lsprof.geo.matching import Match, rank, rivals
from lsprof.importing.place_text import Reading

# A reading that is this much likelier than any other is beyond doubt.
CERTAIN = 30


class FileContext:
    """What the places that are beyond doubt say about the rest: where they are, and what codes stand for."""

    # A file that is all from one country makes its towns 100 times likelier; half of one, 9 times.
    _OUTSIDE_SHARE = 0.01
    _OTHER_CODE_SHARE = 0.002
    _FEWEST_VOTES, _NEARLY_ALL = 4, 0.8

    def __init__(self, readings: Iterable[Reading]) -> None:
        self._countries: Counter[str] = Counter()
        self._states: Counter[int] = Counter()
        self._codes: Counter[str] = Counter()
        for reading in readings:
            ranked = rank(reading.matches)
            if ranked and ranked[0].is_believed and not rivals(ranked, CERTAIN):
                self._countries[divisions().country[ranked[0].meaning.division]] += 1
                self._states[ranked[0].meaning.division] += 1
                if ranked[0].code and all(each.code == ranked[0].code for each in ranked):
                    self._codes[ranked[0].code] += 1
        self._votes = self._countries.total()

    def prior(self, match: Match) -> float:
        row = match.meaning.division
        country = self._countries[divisions().country[row]] / (self._votes + 1)
        state = self._states[row] / (self._votes + 1)
        odds = (self._OUTSIDE_SHARE + country / 30 + country**4) * (1 + 2 * state**3 / self._OUTSIDE_SHARE)
        if match.code:
            usual = max(self._codes.values(), default=0)
            odds *= self._OTHER_CODE_SHARE + ((self._codes[match.code] + 0.5) / (usual + 0.5)) ** 3
        return odds

    def is_home(self, division: int) -> bool:
        """Whether nearly all of the file is from this one's country."""
        votes = self._countries[divisions().country[division]]
        return votes >= max(self._FEWEST_VOTES, self._NEARLY_ALL * self._votes)

    def misreads_code(self, match: Match) -> bool:
        """Whether it takes a code for a country, in a file whose other codes are states."""
        enough = max(self._FEWEST_VOTES, self._NEARLY_ALL * self._codes.total())
        return match.code == "country" and self._codes["state"] >= enough
