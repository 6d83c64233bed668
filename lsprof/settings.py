"""What counts as local, and the names of the method's choices."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from lsprof.errors import InputError, require_choice

Decay = Literal["power", "exponential"]
Measure = Literal["mconf", "cosine", "rbf", "pmi"]
Builder = Literal["ms", "sc", "sc-exact"]

DECAYS: tuple[str, ...] = get_args(Decay)
MEASURES: tuple[str, ...] = get_args(Measure)
BUILDERS: tuple[str, ...] = get_args(Builder)


@dataclass(frozen=True)
class Settings:
    """How users are weighted around a place.

    Parameters
    ----------
    band : float
        Miles within which every user has weight 1.
    alpha : float
        How fast the weight falls beyond the band. 0 ignores location.
    decay : {"power", "exponential"}
        The shape of that fall.
    shrink : float
        The weight, in users, of the global similarity in every local one. 0 is the paper's method.
    """

    band: float = 50.0
    alpha: float = 2.0
    decay: str = "power"
    shrink: float = 5.0

    def __post_init__(self) -> None:
        require_choice("decay", self.decay, DECAYS)
        if not 0 < self.band < math.inf:
            raise InputError(f"The band must be a number of miles above 0, not {self.band}.")
        for name in ("alpha", "shrink"):
            if not 0 <= getattr(self, name) < math.inf:
                raise InputError(f"{name.capitalize()} must be 0 or more, not {getattr(self, name)}.")
        # 50 and 50.0 must give the same cache keys and file names.
        for name in ("band", "alpha", "shrink"):
            object.__setattr__(self, name, float(getattr(self, name)))
