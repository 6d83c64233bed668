"""The default model. Evidence is counted for each query, and a small ranker turns it into chances.

carriers -> sampling -> votes (candidates, sums) + regression -> features -> network -> reasons
"""

from lsprof.profiling.boosted.model import BoostedModel

__all__ = ["BoostedModel"]
