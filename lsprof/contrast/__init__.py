"""What is typical of a region, what differs between regions, and how surely."""

from lsprof.contrast.groups import empty_places
from lsprof.contrast.headings import (
    CELL_HEADINGS,
    PERCENTAGES,
    SHARE_HEADINGS,
    SIMILARITY_HEADINGS,
    TITLES,
    local_tags_table,
    pair_headings,
    parents_table,
    shares_table,
    shifts_table,
    user_headings,
)
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.partners import local_partners
from lsprof.contrast.phrases import counted, percent
from lsprof.contrast.typical import describe_typical
from lsprof.contrast.typical_wording import TYPICAL_KEY, describe_tag
from lsprof.contrast.wording import PAIRS_KEY, describe_agreement, describe_pair, pairs_table, readable_pairs

__all__ = [
    "CELL_HEADINGS",
    "PAIRS_KEY",
    "PERCENTAGES",
    "SHARE_HEADINGS",
    "SIMILARITY_HEADINGS",
    "TITLES",
    "TYPICAL_KEY",
    "counted",
    "describe_agreement",
    "describe_pair",
    "describe_tag",
    "describe_typical",
    "empty_places",
    "local_partners",
    "local_tags_table",
    "pair_headings",
    "pairs_table",
    "parents_table",
    "percent",
    "readable_pairs",
    "shares_table",
    "shifts_table",
    "similarity_intervals",
    "user_headings",
]
