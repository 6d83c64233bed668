"""How well tags are predicted: the protocol, its metrics, and tuning."""

from lsprof.evaluation.labelling import labelling_by_distance
from lsprof.evaluation.names import OURS
from lsprof.evaluation.protocol import FEWEST_USERS, Protocol
from lsprof.evaluation.results import Evaluation

__all__ = ["FEWEST_USERS", "OURS", "Evaluation", "Protocol", "labelling_by_distance"]
