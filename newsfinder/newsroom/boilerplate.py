"""Learns which paragraphs a station puts in many of its stories, and takes them out."""

from newsfinder.items import Article
from newsfinder.newsroom.intake import Intake
from newsfinder.newsroom.rules.recurrence import COMPARED_STORIES, find_recurring, without
from newsfinder.store import boilerplate, stories


def remove_boilerplate(intake: Intake, station_key: str, story: Article, stored_as: str | None) -> bool:
    """Changes the story before it is received, and says whether it did.

    The stored stories that gave a paragraph away lose it too, so that a later reading of them is no correction.
    """
    if "\n\n" not in (story.text or ""):
        return False
    store = intake.store
    known = boilerplate.known(store, station_key)
    others = [
        other for other in boilerplate.latest_stories(store, station_key, COMPARED_STORIES) if other.id != stored_as
    ]
    learnt = find_recurring(without(story, known), others)
    known |= learnt
    if (cleaned := without(story, known)) is story:
        return False
    story.text, story.summary = cleaned.text, cleaned.summary
    ids = [other.id for other in others if any(paragraph in other.text for paragraph in learnt)]
    if learnt or stored_as:
        with store.write():
            boilerplate.add(store, station_key, learnt)
            for entry in filter(None, [stories.entry(store, id) for id in (*ids, stored_as) if id]):
                if (rewritten := without(entry.article, known)) is not entry.article:
                    intake.replace_text(entry, rewritten.text, rewritten.summary)
    return True
