"""A folksonomy in the formats of graph and thesaurus tools."""

import json
import re
from urllib.parse import quote

import numpy as np
import pandas as pd

from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.subsumption.choice import LEAST_FIT
from lsprof.folksonomy.subsumption.shares import excess, wilson_lower
from lsprof.folksonomy.tree import Folksonomy

_DEEPEST_INDENT = 20
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_graphml(tree: Folksonomy) -> str:
    """GraphML, for Gephi, Cytoscape or yEd."""
    import networkx as nx

    graph = nx.relabel_nodes(tree.to_networkx(), xml_safe)
    graph.name = xml_safe(graph.name)
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_graphml(graph)])


def xml_safe(text: str) -> str:
    """The text with each character that XML forbids spelt out, which keeps different tags different."""
    return _NOT_IN_XML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def to_skos(tree: Folksonomy) -> str:
    """A SKOS concept scheme in Turtle. Each edge has its evidence as a note.

    The paper's builders give nearly every tag a parent. Only one that covers the tag is `skos:broader`, and
    any other is `skos:related`.
    """
    scheme = f"urn:lsprof:{quote(tree.title, safe='')}"

    def concept(tag: str) -> str:
        return f"<{scheme}:{quote(tag, safe='')}>"

    def literal(text: str) -> str:
        # Every escape that JSON writes is also one of Turtle's.
        return json.dumps(text, ensure_ascii=False)

    lines = [
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .",
        f"<{scheme}> a skos:ConceptScheme ; skos:prefLabel {literal(tree.title)} .",
    ]
    for row, is_broader in zip(tree.to_frame().itertuples(), _covers(tree), strict=True):
        facts = ["a skos:Concept", f"skos:prefLabel {literal(row.tag)}", f"skos:inScheme <{scheme}>"]
        if row.depth > 1:
            facts.append(f"skos:{'broader' if is_broader else 'related'} {concept(row.parent)}")
        if not is_broader:
            facts.append(f"skos:topConceptOf <{scheme}>")
        if row.why:
            facts.append(f"skos:note {literal(row.why)}")
        lines.append(f"{concept(row.tag)} {' ; '.join(facts)} .")
    return "\n".join(lines)


def _covers(tree: Folksonomy) -> np.ndarray:
    """For each row of the tree's table, whether it has a parent that the counts back."""
    backed = tree.parents != ROOT
    if tree.edges.global_parents is None:
        users = np.maximum(tree.counts["users"].to_numpy(), 1)
        lower = wilson_lower(tree.counts["support"].to_numpy() / users, users)
        backed &= excess(lower, users[tree.parents] / tree.weighted.counted.sum()) >= LEAST_FIT
    return backed[np.argsort(tree.edges.rank)]


def to_outline(tree: Folksonomy) -> pd.DataFrame:
    """The tree's table in reading order, with each tag indented under its parent."""
    order, pending = [], list(tree.child_columns(ROOT)[::-1])
    while pending:
        order.append(pending.pop())
        pending.extend(tree.child_columns(order[-1])[::-1])
    frame = tree.rows(np.array(order))
    indents = [" " * 2 * min(depth - 1, _DEEPEST_INDENT) for depth in frame["depth"]]
    users = ["local_users", "users"] if tree.weighted.is_local else ["users"]
    return frame.assign(tag=indents + frame["tag"])[["tag", *users, "similarity", "why"]]
