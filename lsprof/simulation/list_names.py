"""Tags dressed up as the names that people give their lists."""

import numpy as np
import pandas as pd

# `spaced` is "hip hop", `title` "Hip Hop", `joined` "HipHop", `dashed` "hip-hop" and `plain` "hip_hop".
STYLES = (
    "{spaced}",
    "{title}",
    "{joined}",
    "{dashed}",
    "{plain}",
    "{upper}",
    "my {spaced} list",
    "{joined}People",
    "{dashed}-stuff",
    "The {title}!",
    "#{joined}",
    " {title} ",
)


def list_names(tags: list[str]) -> pd.Series:
    """Every style of every tag: those of tag `t` start at `t * len(STYLES)`."""
    return pd.Series([style.format(**_spellings(tag)) for tag in tags for style in STYLES])


def draw_styles(columns: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A row of `list_names` for each label."""
    return columns.astype(np.int64) * len(STYLES) + rng.integers(len(STYLES), size=len(columns))


def _spellings(tag: str) -> dict[str, str]:
    words = [word.capitalize() for word in tag.split()]
    return {
        "spaced": tag,
        "title": " ".join(words),
        "joined": "".join(words),
        "dashed": tag.replace(" ", "-"),
        "plain": tag.replace(" ", "_"),
        "upper": tag.upper(),
    }
