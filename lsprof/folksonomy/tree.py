"""The folksonomy: a tree of tags, from general to specific."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof import tables
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.edges import ROOT, Edges
from lsprof.folksonomy.evidence import edge_counts, reasons
from lsprof.folksonomy.order import depths
from lsprof.folksonomy.weighted import WeightedCorpus

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Folksonomy:
    """The tags' hierarchy at one place, as `Locale.folksonomy` builds it. Tags at the top have no parent.

    Attributes
    ----------
    place_name, measure, builder : str
    """

    weighted: WeightedCorpus
    place_name: str
    measure: str
    builder: str
    edges: Edges

    def __repr__(self) -> str:
        return f"<Folksonomy of {self.title}: {len(self):,} tags, {self.measure}, {self.builder}>"

    def _repr_html_(self) -> str:
        return tables.to_html(self.title, self._frame)

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def corpus(self) -> Corpus:
        return self.weighted.corpus

    @property
    def title(self) -> str:
        return f"{self.corpus.title}, {self.place_name}"

    @property
    def parents(self) -> np.ndarray:
        """Each tag's parent as a vocabulary column, and -1 at the top. It is read-only."""
        parents = self.edges.parents.view()
        parents.flags.writeable = False
        return parents

    @property
    def threshold(self) -> float | None:
        """In the paper's trees, the median similarity: edges need more, and ROOT's have exactly this."""
        return self.edges.threshold

    def parent(self, tag: str) -> str | None:
        """The tag above one.

        Parameters
        ----------
        tag : str

        Returns
        -------
        str or None
            None for a tag at the top.
        """
        column = self.parents[self.corpus.tags.column(tag)]
        return None if column == ROOT else self.corpus.tags[column]

    def children(self, tag: str | None = None) -> list[str]:
        """The tags just below one.

        Parameters
        ----------
        tag : str, optional
            By default, the tags at the top are listed.

        Returns
        -------
        list of str
            The largest or most general here first.
        """
        columns = self.child_columns(ROOT if tag is None else self.corpus.tags.column(tag))
        return [self.corpus.tags[column] for column in columns]

    def path(self, tag: str) -> list[str]:
        """A tag and its ancestors.

        Parameters
        ----------
        tag : str

        Returns
        -------
        list of str
            From the top down to `tag`.
        """
        columns = [self.corpus.tags.column(tag)]
        while self.parents[columns[-1]] != ROOT:
            columns.append(self.parents[columns[-1]])
        return [self.corpus.tags[column] for column in reversed(columns)]

    def route(self, start: str, end: str) -> list[str]:
        """The way through the tree between two tags.

        Parameters
        ----------
        start, end : str

        Returns
        -------
        list of str
            Both, and the tags between them; empty if they have no ancestor in common.
        """
        up, down = self.path(start), self.path(end)
        shared = sum(a == b for a, b in zip(up, down, strict=False))
        return up[shared - 1 :][::-1] + down[shared:] if shared else []

    def why(self, tag: str) -> str:
        """The evidence for a tag's parent, in words.

        Parameters
        ----------
        tag : str

        Returns
        -------
        str
            Empty for a tag at the top, unless it has a parent elsewhere.
        """
        return self.rows(np.array([self.corpus.tags.column(tag)]))["why"].item()

    def child_columns(self, column: int) -> np.ndarray:
        """`children`, from and to vocabulary columns."""
        links = self._links
        return self._order[links.indices[links.indptr[column + 1] : links.indptr[column + 2]]]

    def to_frame(self) -> pd.DataFrame:
        """A row for each tag, parents before their children.

        Returns
        -------
        DataFrame
            `tag`, `parent` (missing at the top), `similarity`, `depth` (1 at the top), `descendants`; the
            users who carry the tag (`users`) or both it and its parent (`support`), in the whole corpus and
            here (`local_users`, `local_support`); and `why`, the evidence in words.
        """
        return self._frame.copy()

    def to_networkx(self) -> "nx.DiGraph":
        """The tree as a graph.

        Returns
        -------
        networkx.DiGraph
            A forest, with edges from parents to children and the columns of `to_frame` as attributes.
        """
        import networkx as nx

        graph = nx.DiGraph(name=self.title, measure=self.measure, builder=self.builder)
        if self.threshold is not None:
            graph.graph["threshold"] = self.threshold
        for row in self._frame.to_dict("records"):
            graph.add_node(row["tag"], **{key: row[key] for key in ("depth", "users", "local_users")})
            if row["depth"] > 1:
                edge = {key: row[key] for key in ("similarity", "support", "local_support", "why")}
                graph.add_edge(row["parent"], row["tag"], weight=row["similarity"], **edge)
        return graph

    def rows(self, columns: np.ndarray) -> pd.DataFrame:
        """Some rows of `to_frame`, which saves wording the rest.

        Parameters
        ----------
        columns : ndarray
            Vocabulary columns. ROOT gives an empty row.

        Returns
        -------
        DataFrame
        """
        why = pd.array(reasons(self.counts, self.weighted, self.edges, columns), "str")
        return self.counts.reindex(columns).assign(why=why).reset_index(drop=True)

    @cached_property
    def counts(self) -> pd.DataFrame:
        """`to_frame` by vocabulary column, without the sentences. It is shared, so it must not be changed."""
        parents = self.parents.tolist()
        descendants = [0] * (len(self) + 1)  # the extra entry is ROOT's, which index -1 reaches
        for column in self._order[::-1].tolist():
            descendants[parents[column]] += descendants[column] + 1
        similarity, users = edge_counts(self.weighted, self.edges, self.measure)
        return pd.DataFrame(
            {
                "tag": self.corpus.tags.named(np.arange(len(self))),
                "parent": self.corpus.tags.named(self.parents),
                "similarity": similarity,
                "depth": depths(self.parents) + 1,
                "descendants": descendants[:-1],
                **users,
            }
        )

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
        return self.rows(self._order)
