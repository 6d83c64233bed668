"""Whether a few words are clearly not English, by the dictionaries that also give singulars."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

# The commonest languages of social media in Latin script. Each dictionary loads on first need.
_LANGUAGES = ("es", "pt", "fr", "it", "id", "nl", "de")
_SHORTEST_TELLING = 4  # letters; a shorter word is as often an abbreviation


@cache
def _dictionaries() -> Callable[[str, str], str | None]:
    """A word's lemma in a language, or None. Streaming them saves hundreds of megabytes."""
    from simplemma.strategies import DictionaryLookupStrategy, StreamDictionaryFactory

    return lru_cache(200_000)(DictionaryLookupStrategy(StreamDictionaryFactory(len(_LANGUAGES))).get_lemma)


def _is_latin(word: str) -> bool:
    return word.isascii() or any(unicodedata.name(letter, "").startswith("LATIN") for letter in word)


def is_foreign(words: list[str], english: int = 0) -> bool:
    """Whether another script or language explains far more of the words than English does.

    `english` is the number of further words that are known to be English.
    """
    import simplemma

    words = [word for word in words if word.isalpha() or not word.isascii()]
    unknown = [word for word in words if not (word.isascii() and simplemma.is_known(word, "en"))]
    if all(word.isascii() and len(word) < _SHORTEST_TELLING for word in unknown):
        return False
    # The English dictionary also holds "de", "la" and "y".
    english += sum(len(word) > 2 for word in words if word not in unknown)
    if sum(not _is_latin(word) for word in unknown) >= max(english, 1):
        return True
    if not english and not all(map(str.isascii, words)):
        return True
    return any(_evidence(words, language) > 2 * english for language in _LANGUAGES)


def _evidence(words: list[str], language: str) -> int:
    """How many of the words a language knows. One plain word alone may be a name or a loan, as "fado" is."""
    known = [(word, lemma) for word in words if (lemma := _dictionaries()(word, language))]
    if len(known) == 1 and known[0][0].isascii():
        word, lemma = known[0]
        return int(len(words) == 1 and lemma.casefold() != word)
    return len(known)
