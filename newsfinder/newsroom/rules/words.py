"""Text as whole words, in any script."""

import re
import unicodedata

from newsfinder.items import Article

# Scripts that are written without spaces, where each character has to stand as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Vowel signs belong to their word, though `\w` leaves them out.
_SIGNS = "\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_SIGNS}])+")
_PUNCTUATION = re.compile("[‘’“”–—…\xa0]")  # most English texts are ASCII without these
_ASCII_FOLDED = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256)).lower()
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u02bb]")

_COMMON = """a about after all also an and are as at be been before but by can could did do does for from had has have
he her his how i if in into is it its more new no not of on one or our out over s said say says she so t than that
the their them there they this to two up us was we were what when where which who why will with would you your
al con de del el en la las lo los para por que se su un una y"""
COMMON_WORDS = frozenset(_COMMON.split())


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def words(text: str) -> list[str]:
    """In lower case and without accents, since headlines and hints are typed both ways."""
    plain = text if text.isascii() else unaccented(_PUNCTUATION.sub(" ", text))
    return (
        plain.encode().translate(_ASCII_FOLDED).decode().split() if plain.isascii() else _WORD.findall(plain.casefold())
    )


def subjects(text: str | None) -> set[str]:
    """The words that say what a text is about, cut short so that "flood" meets "flooding"."""
    return {word[:5].removesuffix("s") for word in words(text or "") if word not in COMMON_WORDS}


def opening(article: Article, chars: int) -> str:
    """The summary and the start of the text, without what repeats the headline or the summary."""
    text, summary = (article.text or "")[: 2 * chars].lstrip(), (article.summary or "")[:chars].rstrip(" .…[]")
    joined = text if summary[:80] in text else f"{summary}.\n{text}"
    if article.title and joined.startswith(article.title) and "\n" in joined[len(article.title) :][:2]:
        joined = joined[len(article.title) :]
    return joined[:chars].rpartition(" ")[0] if len(joined) > chars and " " in joined[:chars] else joined[:chars]
