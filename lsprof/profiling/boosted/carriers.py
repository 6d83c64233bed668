"""Each tag's carriers, laid out so that those near a point can be found without visiting the rest."""

import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from lsprof.corpus.corpus import Corpus

# After the tags' lists: a sample that says what is common at a place, and all users, for exact counts.
SOME_USERS, ALL_USERS = 0, 1
_SIZE_OF_SOME = 60_000
# A longer profile than this says no more, and costs more to read.
_LONG_PROFILE = 32
_BITMAPS = 256
# Off the globe, and so further from any place than its antipode.
_NOWHERE = (0.0, 0.0, 10.0)


class CarrierIndex(NamedTuple):
    """Users are numbered from south to north, so any list of them has a band's users in one stretch.

    There is a list for each tag, and then SOME_USERS and ALL_USERS. Sampling is by lot: a user is taken
    if their lot is below `rate * appeal`. Lots come from ids, so that a new user moves no other.
    """

    points: np.ndarray  # by user: x, y and z on the unit sphere
    lots: np.ndarray  # by user: from 0 to 1
    appeal: np.ndarray  # by user: longer profiles say more, and are sampled more often
    profile_starts: np.ndarray
    profile_tags: np.ndarray
    list_starts: np.ndarray
    list_users: np.ndarray
    list_shifts: np.ndarray  # by list: added to every lot, so that two lists give different samples
    bitmaps: np.ndarray  # for each of the commonest tags, a bit for each user
    bitmap_of: np.ndarray  # by tag: its row there, or -1


def index_carriers(corpus: Corpus) -> tuple[CarrierIndex, np.ndarray]:
    """The index, and the corpus row of each of its users."""
    points = np.where(corpus.positions.located[:, None], corpus.positions.points.T, _NOWHERE)
    rows = np.argsort(points[:, 2], kind="stable")
    ids = corpus.users["user"].to_numpy(object)
    lots = (pd.util.hash_array(ids, categorize=False)[rows] >> 11) / 2**53
    counts = corpus.counts
    profiles = csr_array((np.ones(counts.nnz, bool), counts.indices, counts.indptr), counts.shape)[rows]
    lists = profiles.tocsc()
    some, everyone = np.flatnonzero(lots < sampling_rate(_SIZE_OF_SOME, len(rows))), np.arange(len(rows))
    shifts = [zlib.crc32(tag.encode(errors="replace")) / 2**32 for tag in corpus.tags]
    bitmaps, bitmap_of = _bitmaps(lists)
    index = CarrierIndex(
        points=np.ascontiguousarray(points[rows]),
        lots=lots,
        appeal=_appeal(np.diff(profiles.indptr).astype(np.float32)),
        profile_starts=profiles.indptr.astype(np.int64),
        profile_tags=profiles.indices.astype(np.uint32),
        list_starts=np.append(lists.indptr, counts.nnz + np.cumsum([len(some), len(everyone)])),
        list_users=np.concatenate([lists.indices, some, everyone], dtype=np.uint32, casting="unsafe"),
        list_shifts=np.array([*shifts, 0, 0]),
        bitmaps=bitmaps,
        bitmap_of=bitmap_of,
    )
    return index, rows


def _appeal(lengths: np.ndarray) -> np.ndarray:
    return np.minimum(lengths, _LONG_PROFILE) ** 1.5 * np.minimum(2 * _LONG_PROFILE / lengths.clip(1), 1)


def _bitmaps(lists: csc_array) -> tuple[np.ndarray, np.ndarray]:
    users, tags = lists.shape
    commonest = np.argsort(-np.diff(lists.indptr), kind="stable")[:_BITMAPS]
    words = -(-users // 64)
    bitmaps, bitmap_of = np.empty((len(commonest), words), np.uint64), np.full(tags, -1)
    for number, tag in enumerate(commonest):
        carries = np.zeros(64 * words, bool)
        carries[lists.indices[lists.indptr[tag] : lists.indptr[tag + 1]]] = True
        bitmaps[number], bitmap_of[tag] = np.packbits(carries, bitorder="little").view("<u8"), number
    return bitmaps, bitmap_of


def sampling_rate(wanted: float, available: float) -> float:
    """About `wanted / available`, in steps, so that a little more data seldom changes a sample."""
    return 2.0 ** (np.floor(4 * np.log2(wanted / available)) / 4)
