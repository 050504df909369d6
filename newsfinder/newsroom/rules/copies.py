"""Telling copies of one story from different stories, by the sentences that they share.

Stations cut agency copy short, give it their own headline and put their own lines on top, but they leave most of its
sentences whole. Stories written from one template share runs of words, but few whole sentences, and where they differ
they differ in names and numbers.
"""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from hashlib import blake2b

from newsfinder.items import Article
from newsfinder.newsroom.rules.words import subjects, unaccented, words

# Sizes are in letters and digits.
SHORTEST_SENTENCE = 30  # shorter ones recur by chance
SENTENCE_HEAD = 90  # as much as is filed, so that a teaser which breaks off in mid-sentence still finds its story
SHARED = ((800, 0.35), (400, 0.5), (100, 0.8))  # this much in whole sentences, if it is that part of the shorter text
REFILLED_PART = 0.12  # of the shared sentences: as many that differ only in names and numbers betray a template
RUN = 5  # words
RUNS_LEAST = 18
RUNS_PART = 0.8
APART = timedelta(days=30)
APART_ON_ONE_STATION = timedelta(hours=20)  # a station's daily notice is a new story each day
TEXT_CHARS = 20_000  # as much as is compared

# A dash ends a dateline, which stations restyle.
_BREAK = re.compile(r"[.!?][\"”’')]*\s+|\n|[。！？—–]| --? ")
_NOT_WORD = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_MARKS = re.compile(r"[‘’“”«»…\xa0\xad\u2000-\u206f]")
_FILLING = re.compile(r"\b[A-Z\d][\w'’]*")


def _letters(sentence: str) -> bytes:
    return sentence.lower().encode(errors="ignore").translate(None, _NOT_WORD)


@dataclass
class Fingerprint:
    article: Article

    @property
    def text(self) -> str:
        return (self.article.text or "")[:TEXT_CHARS]

    @cached_property
    def sentences(self) -> dict[bytes, str]:
        """By their letters and digits, in order."""
        pieces = _BREAK.split(self.text)
        pairs = ((_letters(piece if piece.isascii() else _MARKS.sub("", piece)), piece) for piece in pieces)
        return {letters: piece for letters, piece in pairs if len(letters) >= SHORTEST_SENTENCE}

    @cached_property
    def hashes(self) -> list[int]:
        return [int.from_bytes(blake2b(letters[:SENTENCE_HEAD], digest_size=7).digest()) for letters in self.sentences]

    @property
    def landmarks(self) -> set[int]:
        """What is filed for later copies to find: the opening, which outlives a cut, and a sample of the rest."""
        return {*self.hashes[:3], *sorted(self.hashes[3:])[:3]}

    def frames(self, other: "Fingerprint") -> set[bytes]:
        """The sentences that `other` lacks, without their names and numbers."""
        lacking = (piece for letters, piece in self.sentences.items() if letters not in other.sentences)
        return {frame for piece in lacking if len(frame := _letters(_FILLING.sub("", unaccented(piece)))) >= 15}


def same_story(one: Fingerprint, other: Fingerprint, *, same_station: bool) -> bool:
    a, b = one.article, other.article
    if (
        a.published
        and b.published
        and abs(a.published - b.published) > (APART_ON_ONE_STATION if same_station else APART)
    ):
        return False
    shared = one.sentences.keys() & other.sentences.keys()
    if len(one.frames(other) & other.frames(one)) > REFILLED_PART * len(shared):
        return False
    shorter, longer = sorted((one, other), key=lambda fingerprint: sum(map(len, fingerprint.sentences)))
    size, whole = sum(map(len, shared)), sum(map(len, shorter.sentences))
    if any(size >= max(least, part * whole) for least, part in SHARED):
        return _headlines_agree(a.title, b.title, " ".join(one.sentences[letters] for letters in shared))
    return _lightly_edited(shorter.text, longer.text) and _headlines_agree(a.title, b.title, shorter.text)


def _lightly_edited(shorter: str, longer: str) -> bool:
    """A word changed here and there spoils many sentences, but few runs of words, and brings no new figures."""
    own, others = words(shorter), words(longer)
    runs, other_runs = (set(zip(*(each[at:] for at in range(RUN)), strict=False)) for each in (own, others))
    if len(runs & other_runs) < max(RUNS_LEAST, RUNS_PART * len(runs)):
        return False
    return not any(word.isdigit() for word in set(own[:-1]).difference(others))  # the last word may be cut


def _headlines_agree(title: str | None, other: str | None, shared: str) -> bool:
    """A paywall's notice is the same text under any headline, and has to do with none of them."""
    if words(title or "") == words(other or ""):
        return True
    told = subjects(shared)
    headlines = [(len(about & told), len(about)) for about in map(subjects, (title, other))]
    # One headline may be about the station's own lines, if the other is plainly about the rest.
    plainly = any(found >= max(3, size * 0.6) for found, size in headlines)
    return plainly or all(found >= min(2, size / 4) for found, size in headlines)
