"""The queries for Wikidata, in standard SPARQL 1.1: they use no engine's own services or prefixes."""

import math
from collections.abc import Sequence

from lsprof.geo.distance import MILES_PER_DEGREE
from lsprof.geo.place import Place

_PREFIXES = """\
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>"""


def _values(items: Sequence[str]) -> str:
    return " ".join(f"wd:{item}" for item in items)


def places(centre: Place, miles: float, populations: range) -> str:
    """The places on Earth (Q2) with such a population (P1082), in a box round a circle (P625)."""
    height = miles / MILES_PER_DEGREE
    width = height / math.cos(math.radians(min(abs(centre.lat) + height, 89.9)))
    east = f"ABS(?lon - ({centre.lon:.5f}))"
    return f"""{_PREFIXES}
SELECT DISTINCT ?place ?people ?lat ?lon WHERE {{
  {{ SELECT ?place ?people WHERE {{
    ?place wdt:P1082 ?people .
    FILTER(?people >= {populations.start} && ?people < {populations.stop})
  }} }}
  ?place p:P625 ?statement .
  ?statement a wikibase:BestRank ; psv:P625 ?point .
  ?point wikibase:geoGlobe wd:Q2 ; wikibase:geoLatitude ?lat ; wikibase:geoLongitude ?lon .
  FILTER(?lat >= {centre.lat - height:.5f} && ?lat <= {centre.lat + height:.5f})
  FILTER({east} <= {width:.5f} || {east} >= {360 - width:.5f})
}}"""


def born_in(limit: int, birthplaces: Sequence[str]) -> str:
    """Those born (P19) in some places who have articles on the most Wikimedia sites."""
    return f"""{_PREFIXES}
SELECT ?person ?place ?links WHERE {{
  VALUES ?place {{ {_values(birthplaces)} }}
  ?person wdt:P19 ?place ; wikibase:sitelinks ?links .
}} ORDER BY DESC(?links) ?person LIMIT {limit:d}"""


def tags_of(people: Sequence[str]) -> str:
    """The occupations (P106), fields of work (P101) and genres (P136) of humans (Q5), and nothing else."""
    return f"""{_PREFIXES}
SELECT DISTINCT ?person ?name_en ?name_mul ?tag_en ?tag_mul WHERE {{
  VALUES ?person {{ {_values(people)} }}
  ?person wdt:P31 wd:Q5 ; wdt:P106|wdt:P101|wdt:P136 ?tag .
  OPTIONAL {{ ?person rdfs:label ?name_en FILTER(LANG(?name_en) = "en") }}
  OPTIONAL {{ ?person rdfs:label ?name_mul FILTER(LANG(?name_mul) = "mul") }}
  OPTIONAL {{ ?tag rdfs:label ?tag_en FILTER(LANG(?tag_en) = "en") }}
  OPTIONAL {{ ?tag rdfs:label ?tag_mul FILTER(LANG(?tag_mul) = "mul") }}
}}"""
