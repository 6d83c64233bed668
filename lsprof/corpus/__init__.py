"""From a file to a Corpus: reading, cleaning, the saved format and the sources."""
