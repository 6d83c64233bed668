"""A folksonomy in the formats of graph and thesaurus tools."""

import json
import re
from urllib.parse import quote

import pandas as pd

from lsprof.folksonomy.detours import ROOT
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
    """A SKOS concept scheme in Turtle, with `skos:broader` from each tag to its parent."""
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
    for row in tree.to_frame().itertuples():
        above = f"skos:broader {concept(row.parent)}" if row.depth > 1 else f"skos:topConceptOf <{scheme}>"
        label = f"skos:prefLabel {literal(row.tag)}"
        lines.append(f"{concept(row.tag)} a skos:Concept ; {label} ; skos:inScheme <{scheme}> ; {above} .")
    return "\n".join(lines)


def to_outline(tree: Folksonomy) -> pd.DataFrame:
    """The tree's table in reading order, with each tag indented under its parent."""
    frame, order, pending = tree.to_frame(), [], list(tree.child_columns(ROOT)[::-1])
    while pending:
        order.append(pending.pop())
        pending.extend(tree.child_columns(order[-1])[::-1])
    frame = frame.iloc[tree.edges.rank[order]]
    indents = [" " * 2 * min(depth - 1, _DEEPEST_INDENT) for depth in frame["depth"]]
    return frame.assign(tag=indents + frame["tag"]).drop(columns=["depth", "descendants"])
