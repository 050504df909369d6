"""Which paragraphs of a story are boilerplate, as they recur across its station's other stories."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from newsfinder.extract.text import lead_of
from newsfinder.items import Article
from newsfinder.newsroom.rules.words import subjects

COMPARED_STORIES = 12  # the station's latest
_FEWEST_OTHERS = 2
_LEAST_SHARE = 0.25  # of the compared stories
_LENGTHS = range(30, 800)  # a shorter line is a subheading, or what anyone might say


@dataclass(frozen=True, slots=True)
class OtherStory:
    id: str
    title: str | None
    text: str


def paragraphs_of(text: str | None) -> list[str]:
    return text.split("\n\n") if text else []


def find_recurring(story: Article, others: Sequence[OtherStory]) -> set[str]:
    """Follow-ups repeat their background, and lottery results their wording. Neither is boilerplate."""
    own = {paragraph for paragraph in paragraphs_of(story.text) if len(paragraph) in _LENGTHS}
    holders: dict[str, list[OtherStory]] = {}
    for other in others:
        for paragraph in own.intersection(paragraphs_of(other.text)):
            holders.setdefault(paragraph, []).append(other)
    rest = [paragraph for paragraph in paragraphs_of(story.text) if paragraph not in holders]
    if not holders or len(rest) <= len(holders) or sum(map(len, rest)) < sum(map(len, holders)):
        return set()
    needed, found = max(_FEWEST_OTHERS, _LEAST_SHARE * len(others)), set()
    for paragraph in (paragraph for paragraph, stories in holders.items() if len(stories) >= needed):
        said = subjects(paragraph)
        unrelated = [other for other in holders[paragraph] if not _are_related(story.title, other.title, said)]
        if len(unrelated) >= needed and 2 * len(said & subjects(" ".join(rest))) < len(said):
            found.add(paragraph)
    return found


def _are_related(title: str | None, other: str | None, said: set[str]) -> bool:
    """Do the headlines have a subject in common that the paragraph speaks of, or several at all?"""
    common = subjects(title) & subjects(other)
    return bool(common & said) or len(common) > 2


def without(story: Article, boilerplate: Collection[str]) -> Article:
    """The story itself if it has none of these paragraphs, or nothing else."""
    paragraphs = paragraphs_of(story.text)
    kept = [paragraph for paragraph in paragraphs if paragraph not in boilerplate]
    if len(kept) in (0, len(paragraphs)):
        return story
    text = "\n\n".join(kept)
    is_lead = story.summary == lead_of(story.text or "")
    return replace(story, text=text, summary=lead_of(text) if is_lead else story.summary)
