"""The folksonomy: a tree of tags, from general to specific."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof import tables
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import index_of
from lsprof.folksonomy.builders import Edges
from lsprof.folksonomy.detours import ROOT
from lsprof.folksonomy.rows import shared_users

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Folksonomy:
    """The tags' hierarchy at one place, as `Locale.folksonomy` builds it. Tags under ROOT have no parent."""

    corpus: Corpus
    place_name: str
    measure: str
    builder: str
    edges: Edges
    counted: np.ndarray  # a mask of the users who count as evidence
    in_band: np.ndarray

    def __repr__(self) -> str:
        return f"<Folksonomy of {self.title}: {len(self):,} tags, {self.measure}, {self.builder}>"

    def _repr_html_(self) -> str:
        return tables.to_html(self.title, self._frame)

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def title(self) -> str:
        return f"{self.corpus.title}, {self.place_name}"

    @property
    def parents(self) -> np.ndarray:
        """Each tag's parent as a vocabulary column, and -1 under ROOT."""
        return self.edges.parents

    @property
    def threshold(self) -> float:
        """The median similarity: edges need more, and ROOT's edges have exactly this."""
        return self.edges.threshold

    def parent(self, tag: str) -> str | None:
        """The tag's parent, or None under ROOT."""
        column = self.parents[self.corpus.tags.column(tag)]
        return None if column == ROOT else self.corpus.tags[column]

    def children(self, tag: str | None = None) -> list[str]:
        """The tag's children (ROOT's, for None), the most general first."""
        columns = self.child_columns(ROOT if tag is None else self.corpus.tags.column(tag))
        return [self.corpus.tags[column] for column in columns]

    def path(self, tag: str) -> list[str]:
        """The tags from just under ROOT down to `tag`."""
        columns = [self.corpus.tags.column(tag)]
        while self.parents[columns[-1]] != ROOT:
            columns.append(self.parents[columns[-1]])
        return [self.corpus.tags[column] for column in reversed(columns)]

    def route(self, start: str, end: str) -> list[str]:
        """The tags on the way from `start` to `end`; empty if only ROOT joins them."""
        up, down = self.path(start), self.path(end)
        shared = sum(a == b for a, b in zip(up, down, strict=False))
        return up[shared - 1 :][::-1] + down[shared:] if shared else []

    def child_columns(self, column: int) -> np.ndarray:
        links = self._links
        return self._order[links.indices[links.indptr[column + 1] : links.indptr[column + 2]]]

    def to_frame(self) -> pd.DataFrame:
        """A row for each tag, parents before their children.

        The columns are `tag`, `parent` (missing under ROOT), `similarity`, `depth` (1 under ROOT),
        `descendants`, and the users who carry the tag (`users`) or both it and its parent (`support`), in the
        whole corpus and in the band (`local_users`, `local_support`).
        """
        return self._frame.copy()

    def to_networkx(self) -> "nx.DiGraph":
        """A directed forest, with edges from parents to children. ROOT is left out: it is no tag."""
        import networkx as nx

        graph = nx.DiGraph(
            name=self.title, measure=self.measure, builder=self.builder, threshold=self.threshold
        )
        for row in self._frame.to_dict("records"):
            graph.add_node(row["tag"], **{key: row[key] for key in ("depth", "users", "local_users")})
            if row["depth"] > 1:
                edge = {key: row[key] for key in ("similarity", "support", "local_support")}
                graph.add_edge(row["parent"], row["tag"], weight=row["similarity"], **edge)
        return graph

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(self.edges.rank)

    @cached_property
    def _links(self) -> csr_array:
        """Row 0 holds the ranks of ROOT's children, and row c + 1 those of column c's."""
        size = len(self)
        return csr_array((np.ones(size, bool), (self.parents + 1, self.edges.rank)), shape=(size + 1, size))

    @cached_property
    def _frame(self) -> pd.DataFrame:
        parents, order = self.parents.tolist(), self._order.tolist()
        # The extra last entry is ROOT's, which index -1 reaches.
        depth, descendants = [0] * (len(self) + 1), [0] * (len(self) + 1)
        for column in order:
            depth[column] = depth[parents[column]] + 1
        for column in reversed(order):
            descendants[parents[column]] += descendants[column] + 1
        frame = pd.DataFrame(
            {
                "tag": self.corpus.tags.named(np.arange(len(self))),
                "parent": self.corpus.tags.named(self.parents),
                "similarity": self.edges.similarities,
                "depth": depth[:-1],
                "descendants": descendants[:-1],
            }
        )
        for prefix, users in (("", self.counted), ("local_", self.in_band)):
            frame[f"{prefix}users"], frame[f"{prefix}support"] = self._count_users(users)
        return frame.iloc[order].reset_index(drop=True)

    def _count_users(self, users: np.ndarray) -> np.ndarray:
        index = index_of(self.corpus)
        parent_slots = np.append(index.slot_of, ROOT)[self.parents[index.column_of]]
        return shared_users(index, np.flatnonzero(users), parent_slots)[:, index.slot_of]
