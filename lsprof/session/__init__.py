"""What a face keeps for a corpus: caches, background jobs, opening examples and uploads."""

from lsprof.corpus.report import counted
from lsprof.corpus.synonyms import as_aliases
from lsprof.session.corpus_session import CorpusSession
from lsprof.session.distributions import doubling_bins, tag_sizes
from lsprof.session.examples import Example, opening_example
from lsprof.session.first_start import is_first_start
from lsprof.session.geography import Bounds, enclosing
from lsprof.session.jobs import Job, Jobs
from lsprof.session.lifetime import clearing_scratch_folders
from lsprof.session.turns import Turns
from lsprof.session.upload import Reading, Upload
from lsprof.session.upload_files import UploadedFiles, as_zip

__all__ = [
    "Bounds",
    "CorpusSession",
    "Example",
    "Job",
    "Jobs",
    "Reading",
    "Turns",
    "Upload",
    "UploadedFiles",
    "as_aliases",
    "as_zip",
    "clearing_scratch_folders",
    "counted",
    "doubling_bins",
    "enclosing",
    "is_first_start",
    "opening_example",
    "tag_sizes",
]
