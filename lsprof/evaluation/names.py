"""What the models are called in an evaluation's tables."""

from lsprof.profiling.paper import PaperModel

OURS, PAPERS, GLOBAL_SUFFIX = "boosted", "paper", ", global"
VARIANT_BUILDERS = ("ms", PaperModel.builder)
HEADLINE = [
    *(OURS, OURS + GLOBAL_SUFFIX, PAPERS, PAPERS + GLOBAL_SUFFIX),
    *("CF-KNN", "LBPR", "LABPR", "local popularity"),
]


def ranking_name(ranking: str) -> str:
    return PAPERS if ranking == "learned" else f"{PAPERS}, by {ranking}"


def variant_name(measure: str, builder: str) -> str:
    is_papers = (measure, builder) == (PaperModel.measure, PaperModel.builder)
    return PAPERS if is_papers else f"{PAPERS}, {builder} {measure}"
