"""A corpus and its report in forms that are easy to compare."""


def profiles(corpus):
    """{user: {tag: count}}"""
    cells = corpus.counts.tocoo()
    found = {user: {} for user in corpus.users["user"]}
    for row, column, count in zip(cells.row, cells.col, cells.data, strict=True):
        found[corpus.users["user"][row]][corpus.tags[column]] = float(count)
    return found


def positions(corpus):
    return {user.user: (round(user.lat, 4), round(user.lon, 4)) for user in corpus.users.itertuples()}


def line(corpus, kind, words):
    """The one line of the report of this kind whose rule has these words."""
    (found,) = [line for line in corpus.report.lines if line.kind == kind and words in line.rule]
    return found


def notes(corpus):
    return " ".join(corpus.report.notes)
