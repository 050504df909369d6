"""Keywords as people type them, turned into FTS5 expressions in which nothing they typed is syntax."""

import re

from newsfinder.newsroom.rules.words import COMMON_WORDS

NOTHING = '""'  # matches no story

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"') | {"，": ",", "\0": " "})
_TOKEN = re.compile(r'"[^"]*"?|(?:\d,(?=\d{3})|[^\s",])+|,')


def phrase(text: str) -> str:
    return '"' + text.encode(errors="replace").decode().translate(_QUOTES).replace('"', " ").strip() + '"'


def _alternatives(text: str) -> list[list[str]]:
    found: list[list[str]] = [[]]
    for token in _TOKEN.findall(text.translate(_QUOTES)):
        if token in (",", "OR"):
            found.append([])
        elif token != "AND" and any(map(str.isalnum, token)):
            found[-1].append(phrase(token))
    return [terms for terms in found if terms]


def all_words(text: str) -> str:
    return " OR ".join(f"({' AND '.join(terms)})" for terms in _alternatives(text)) or NOTHING


def any_word(text: str) -> str:
    """Commas, where there are any, say how the words belong together: "high school, lottery"."""
    alternatives = _alternatives(text)
    return " OR ".join(alternatives[0]) if len(alternatives) == 1 else all_words(text)


def search_terms(text: str) -> list[str]:
    """The distinct words and phrases, less those that nearly every story has, unless there are no others."""
    terms = list(dict.fromkeys(term.lower() for terms in _alternatives(text) for term in terms))
    return [term for term in terms if term.strip('"') not in COMMON_WORDS] or terms[:1]
