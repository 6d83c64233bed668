"""What counts as local, and the names of the method's choices."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal, get_args

from lsprof.errors import InputError, option, require_choice
from lsprof.units import UNITS, parse_distance

Decay = Literal["power", "exponential"]
Measure = Literal["mconf", "cosine", "rbf", "pmi"]

DECAYS: tuple[str, ...] = get_args(Decay)
MEASURES: tuple[str, ...] = get_args(Measure)

# Each is the module of that name in `lsprof.folksonomy.builders`, and is described by these words.
BUILDERS = {
    "subsumption": "Broader tags that cover it",
    "ms": "Most similar parent",
    "sc": "Keep the structure",
    "sc-exact": "Keep the structure, exactly",
}
DEFAULT_BUILDER = "subsumption"


@dataclass(frozen=True)
class Settings:
    """How users are weighted around a place.

    Parameters
    ----------
    band : float or str
        The distance within which every user has weight 1: miles, or text such as "80km". It is kept in miles.
    alpha : float
        How fast the weight falls beyond the band. 0 ignores location.
    decay : {"power", "exponential"}
        The shape of that fall.
    shrink : float
        The weight, in users, of the global similarity in every local one. 0 is the paper's method.
    unit : {"mi", "km"}
        How messages and charts give distances. By default, as the band was written.
    """

    band: float = 50.0
    alpha: float = 2.0
    decay: str = "power"
    shrink: float = 5.0
    unit: str = field(default="mi", compare=False)

    def __post_init__(self) -> None:
        require_choice("decay", self.decay, DECAYS)
        require_choice("unit", self.unit, UNITS)
        miles, unit = parse_distance(self.band)
        if not 0 < miles < math.inf:
            raise InputError(f"{option('band')} must be a distance above 0, not {self.band}.")
        object.__setattr__(self, "band", miles)
        object.__setattr__(self, "unit", unit or self.unit)
        for name in ("alpha", "shrink"):
            value = getattr(self, name)
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InputError(f"{option(name)} must be a number of 0 or more, not {value}.")
            # 2 and 2.0 must give the same cache keys and file names.
            object.__setattr__(self, name, float(value))
