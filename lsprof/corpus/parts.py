"""What a corpus is made of, besides its vocabulary and counts."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.geo import locate_points

USER_COLUMNS = ("user", "name", "place", "lat", "lon", "country", "state", "group")
# A group, such as a host, goes with the profile. Every other column says where a user is.
PROFILE_COLUMNS = ("user", "name", "group")


@dataclass(frozen=True, eq=False)
class Labelers:
    """The labelers whose positions are known, and whom each of them labelled."""

    lat: np.ndarray
    lon: np.ndarray
    labelled: csr_array  # labelers by users, boolean


@dataclass(frozen=True, eq=False, repr=False)
class ImportState:
    """What an import knew that its corpus does not show, and that adding rows needs.

    `lsprof.importing.state` says what the tables hold.
    """

    tables: dict[str, bytes]  # as Parquet, which is compact and is saved as it is
    options: dict[str, Any]  # with which more rows are read in the same way


def complete_users(users: pd.DataFrame) -> pd.DataFrame:
    """A users table with every column of format 2. A missing country and state come from the points."""
    if "country" not in users:
        country, state = locate_points(users["lat"].to_numpy(), users["lon"].to_numpy())
        users = users.assign(country=pd.array(country, "str"), state=pd.array(state, "str"))
    users = users.assign(**{name: "" for name in USER_COLUMNS if name not in users})
    return users[[*USER_COLUMNS, *(name for name in users if name not in USER_COLUMNS)]]


def fingerprint_of(users: pd.DataFrame, tags: list[str], counts: csr_array) -> str:
    """Saved profilers hold this digest, so it never changes for a corpus that format 1 could hold."""
    digest = hashlib.sha256("\0".join(tags).encode())
    for values, dtype in ((counts.indptr, np.int64), (counts.indices, np.int32), (counts.data, np.float32)):
        digest.update(np.ascontiguousarray(values, dtype).data)
    for axis in ("lat", "lon"):
        # NaN has many bit patterns.
        digest.update(np.nan_to_num(users[axis].to_numpy(np.float64), nan=np.inf).data)
    without_point = users[users["lat"].isna()]
    for name in without_point.columns.difference([*PROFILE_COLUMNS, "lat", "lon"]):
        digest.update("\0".join(without_point[name].tolist()).encode())
    return digest.hexdigest()[:32]
