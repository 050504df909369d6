"""Which events a digest holds, and under which headings: the top events, then the rest by subject."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from newsfinder.items import Article
from newsfinder.newsroom.rules.ranking import REACHES, Headline
from newsfinder.newsroom.rules.tagging import PLACES, Taxonomy
from newsfinder.newsroom.rules.words import words

TOP, OTHER, OPINION, SPORTS, WEATHER = "Top stories", "More news", "opinion", "sports", "weather"

_HOME_REACHES = ("town", "nearby")
_LABEL_WORDS = 2
_SUMMARY_CHARS = 280
_FORECAST = re.compile(r"\b(?:forecast|(?:rain|storm|snow) chances|first alert weather)\b")
_ROUTINE = re.compile(
    r"\b(?:winning numbers|lottery results|newscast(?: for)? \w+ \d|e ?edition|horoscopes?|crossword|promo code"
    r"|how to (?:watch|stream)|what channel is|get deals|best deals|deals? for the holiday)"
)


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    events: Sequence[Headline]


def is_news(article: Article) -> bool:
    """Lottery numbers and newscasts are not, nor is a section page, whose title is a label or the station's name."""
    title = words(article.title or "")
    if set(title) <= {"the", *words(article.station or "")} or _ROUTINE.search(" ".join(title)):
        return False
    return len(title) > _LABEL_WORDS or bool(article.summary) or not " ".join(title).isascii()


def sections(ranked: Sequence[Headline], taxonomy: Taxonomy, top: int, each: int | None) -> list[Section]:
    """`each` is the most events under any later heading. Subjects come in the order of their best events."""
    subjects = {id(event): _subject(event, taxonomy) for event in ranked}
    if each is not None:
        ranked = _without_old_forecasts(ranked, subjects)
    home = [event for event in ranked if event.reach in _HOME_REACHES]
    leading = _top(home, subjects, top)
    shown = {id(event) for event in leading}
    by_subject: dict[str | None, list[Headline]] = defaultdict(list)
    for event in home:
        if id(event) not in shown:
            by_subject[subjects[id(event)]].append(event)
    order = sorted(by_subject, key=lambda slug: (slug is None, slug == OPINION, slug == SPORTS))
    rest = [(taxonomy.tags[slug].name if slug else OTHER, by_subject[slug]) for slug in order]
    rest += [
        (title, _news_first([event for event in ranked if event.reach == reach], subjects))
        for reach, title in REACHES.items()
        if reach not in _HOME_REACHES
    ]
    found = [Section(TOP, leading), *(Section(title, events[:each]) for title, events in rest)]
    return [section for section in found if section.events]


def _top(events: Iterable[Headline], subjects: dict[int, str | None], most: int) -> list[Headline]:
    """Opinion is no top story, nor is what one newsroom tells of no known place. A night of games gives one."""
    chosen: list[Headline] = []
    for event in events:
        if len(chosen) == most:
            break
        subject = subjects[id(event)]
        another_game = subject == SPORTS and any(subjects[id(each)] == SPORTS for each in chosen)
        if subject != OPINION and not another_game and (event.is_placed or event.newsrooms > 1):
            chosen.append(event)
    return _news_first(chosen, subjects)


def _news_first(events: list[Headline], subjects: dict[int, str | None]) -> list[Headline]:
    return sorted(events, key=lambda event: (subjects[id(event)] == OPINION, subjects[id(event)] == SPORTS))


def _without_old_forecasts(events: Sequence[Headline], subjects: dict[int, str | None]) -> Sequence[Headline]:
    forecasts = [
        event
        for event in events
        if subjects[id(event)] == WEATHER and _FORECAST.search(" ".join(words(event.article.title or "")))
    ]
    dated = (event for event in forecasts if event.reach in _HOME_REACHES and event.article.published)
    latest = max(dated, key=lambda event: event.article.published or 0, default=None)
    old = {id(event) for event in forecasts if event is not latest}
    return [event for event in events if id(event) not in old]


def _subject(event: Headline, taxonomy: Taxonomy) -> str | None:
    """The broad tag with the most tags under it, over all of the event's reports."""
    if OPINION in event.article.tags:
        return OPINION
    votes = Counter(
        [slug, *taxonomy.ancestors(slug)][-1]
        for report in event.reports
        for slug in report.article.tags
        if slug in taxonomy.tags
    )
    del votes[PLACES], votes[OPINION]
    # A school's game has the school's tags too.
    if 2 * votes[SPORTS] >= len(event.reports):
        return SPORTS
    return max(votes, key=lambda slug: votes[slug], default=None)


def summary(event: Headline) -> str | None:
    """The lead story's, in whole sentences where it is long. None if it only repeats the headline."""
    text = " ".join((event.article.summary or "").split())
    if set(words(text)) <= set(words(event.article.title or "")):
        return None
    if len(text) <= _SUMMARY_CHARS:
        return text
    kept = text[:_SUMMARY_CHARS]
    sentences = kept.rpartition(". ")[0]
    is_whole = 2 * len(sentences) > len(kept) and sentences.rpartition(" ")[2].islower() and "." not in sentences[-4:]
    return f"{sentences}." if is_whole else f"{kept.rpartition(' ')[0].rstrip(',;:') or kept}…"
