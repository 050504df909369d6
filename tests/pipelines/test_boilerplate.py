"""Paragraphs that recur across a station's stories."""

from datetime import UTC, datetime
from functools import partial

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.cluster.collector import Collector
from newsfinder.cluster.state_transfer import FoundStory, StationState
from newsfinder.items import Article, Station
from newsfinder.newsroom.rules.recurrence import OtherStory, find_recurring, without
from newsfinder.store import stories
from newsfinder.store.query import Query

APPEAL = "Our newsroom has been owned by one family since 1911, and it is kept going by those who pay for it."
TITLES = ["Ferry fares rise", "Library roof leaks", "Orchard is sold", "Tunnel reopens", "Clinic hires a nurse"]


def publish(site, title):
    story = site.publish(title)

    def page():
        return story.html(site.origin).replace("</p>", f"</p><p>{APPEAL}</p>", 1)

    site.routes[story.path] = page
    return story


def stored(store):
    return {article.title: article for article in stories.select(store, Query())}


@ensureDeferred
async def test_a_recurring_paragraph_leaves_the_stored_stories_and_all_later_ones(website, crawl, store):
    site = website().with_feed()
    published = list(map(partial(publish, site), TITLES))
    first = await crawl(site)
    assert [APPEAL in article.text for article in first.articles] == [True, True, False, False, False]
    published.append(publish(site, "Museum finds a mural"))
    second = await crawl(site)
    assert {article.title: article.text for article in second.articles} == {
        story.title: "\n\n".join(story.paragraphs) for story in published
    }
    assert not any(article.modified for article in stored(store).values())


def text_about(title, *more):
    return "\n\n".join(
        [*(f"{title}, as witness number {n} told the town meeting last night." for n in range(4)), *more]
    )


@ensureDeferred
async def test_the_collector_learns_from_what_workers_send(store):
    station, now = Station("The Bugle", "https://bugle.test/"), datetime.now(UTC)
    for n, title in enumerate(TITLES):
        article = Article(
            f"https://bugle.test/{n}", id=f"{n}", title=title, text=text_about(title, APPEAL), published=now
        )
        await Collector(store).collect(
            station.key, StationState(None, [], None, [FoundStory(article, station, None, None)])
        )
    assert {title: article.text for title, article in stored(store).items()} == {t: text_about(t) for t in TITLES}


def recurring(titles, text_of):
    own, *others = (OtherStory(title, title, text_of(title)) for title in titles)
    return find_recurring(Article("https://bugle.test/a", title=own.title, text=own.text), others)


def test_it_takes_two_other_stories_and_a_quarter_of_the_latest():
    assert recurring(TITLES[:2], lambda title: text_about(title, APPEAL)) == set()
    assert recurring(TITLES[:3], lambda title: text_about(title, APPEAL)) == {APPEAL}
    many = [*TITLES[:3], *(f"Notice {n}" for n in range(10))]
    assert recurring(many, lambda title: text_about(title, *[APPEAL][: title in TITLES])) == set()


def test_the_background_of_follow_ups_stays():
    background = "The ferry sank on May 3 with a cargo of timber, a mile off the northern lighthouse."
    titles = ["Ferry inquiry opens", "Divers reach the ferry", "Owner of ferry is sued"]
    assert recurring(titles, lambda title: text_about(title, background)) == set()


def test_stories_that_are_written_to_a_form_stay_whole():
    form = ["The drawing is held at eleven each night.", "Prizes must be claimed within a year.", APPEAL]
    assert recurring(TITLES, lambda title: "\n\n".join([f"{title} with the numbers 4, 8 and 15.", *form])) == set()


@pytest.mark.parametrize("line", ["What happens next", "He declined to comment."])
def test_a_short_line_stays(line):
    assert recurring(TITLES, lambda title: text_about(title, line)) == set()


def test_a_summary_that_was_the_boilerplate_becomes_the_lead_and_no_story_is_emptied():
    story = Article("https://bugle.test/a", summary=APPEAL, text=f"{APPEAL}\n\n{text_about(TITLES[0])}")
    assert without(story, {APPEAL}).summary == story.text.split("\n\n")[1]
    assert without(Article(story.url, text=APPEAL), {APPEAL}).text == APPEAL
