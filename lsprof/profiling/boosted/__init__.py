"""The default model. Evidence is counted for each query, and a small ranker turns it into chances.

`evidence` indexes a corpus once (`carriers`, `regression`). For each batch of queries, `neighbours` samples
users, `shortlist` has them vote for candidates, `features` describes those, `network` scores them, and
`reasons` counts the users behind the best. `sampling`, `votes` and `counting` hold the kernels.
"""

from lsprof.profiling.boosted.model import BoostedModel

__all__ = ["BoostedModel"]
