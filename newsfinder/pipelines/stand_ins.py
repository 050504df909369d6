"""Drops a page that was served in place of the story, such as "We'll be back soon", so that nothing is made of it."""

import re

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions.leads import STORY
from newsfinder.extract.markup import ancestors
from newsfinder.extract.page import Page
from newsfinder.heuristics.page import looks_like_article
from newsfinder.heuristics.verdict import judge
from newsfinder.newsroom.rules.stand_ins import has_headline, is_stand_in
from newsfinder.pipelines.heuristic_stage import context_of
from newsfinder.pipelines.stage import Stage
from newsfinder.store import links, stories
from newsfinder.urls import clean_url, url_key

# What WordPress and PHP write where a page's script dies, by which time its status and headline have been sent.
_CRASH = re.compile(rb'<div class="wp-die-message">|<b>Fatal error</b>: ')
_OTHER_CONTENT = "a[href], img, iframe, video, audio, embed, object, script, table, li"
_SHORT_TEXT = 1_000  # characters; after a longer one it is only the rest of the page that is lost


class StandIns(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        if not (page := origin.page) or not origin.is_expected:
            return
        origin.is_unfinished, lead = page.is_cut_off, origin.lead
        if has_headline(story, lead.link, lead.text):
            if _lacks_its_text(story, page, origin):
                origin.doubt = "a page without its text"
                self.drop(origin, "no text")
            return
        size = sum(len(line.text) for line in page.layout.lines)
        is_anothers = self._is_anothers(story, page, origin)
        if is_stand_in(story, lead.link, lead.text, size, is_anothers=is_anothers) or _only_rules_out(
            story, page, origin
        ):
            origin.doubt = "another page came in its place"
            self.drop(origin, "stand-in")

    def _is_anothers(self, story: Candidate, page: Page, origin: Origin) -> bool:
        """A redirect is the site's word that two addresses are one story."""
        store, asked = self.crawl.store, url_key(origin.lead.link.url)
        if story.title in origin.listed:
            return True
        if url_key(page.url) != asked:
            return False
        if url_key(story.url) != asked:
            known = links.get(store, url_key(story.url))
            return story.url in origin.listed or bool(known and known.story_id not in (None, origin.story_id))
        if origin.lead.link.title:  # a feed may list one text twice
            return False
        return stories.twin(store, origin.station.key, story, other_than=origin.story_id) is not None


def _lacks_its_text(story: Candidate, page: Page, origin: Origin) -> bool:
    """A story may be only a picture or a recording, and a paywall may show nothing of it."""
    if story.paywalled or page.is_protected or not _is_promised(origin):
        return False
    if story.text:
        return len(story.text) < _SHORT_TEXT and bool(_CRASH.search(origin.body))
    around = next((node for node in ancestors(page.story_element) if node.tag in ("article", "main")), page.tree.body)
    return story.kind == "article" and around is not None and not around.css_first(_OTHER_CONTENT)


def _only_rules_out(story: Candidate, page: Page, origin: Origin) -> bool:
    """A page without the link's headline may be taken for its story, but is no reason to give that story up.

    A permanent redirect to an old story is the site's word that the two are one.
    """
    link, asked = origin.lead.link, url_key(origin.lead.link.url)
    declared = page.metadata.canonical and clean_url(page.metadata.canonical, page.url)
    if not _is_promised(origin) or (not link.title and declared and url_key(declared) == asked):
        return False
    if not looks_like_article(page, context := context_of(origin)):
        return not judge(page, context, origin.rules.heuristics, {}).is_article  # the site's own rules may know better
    is_old = story.published and origin.window.is_old(story.published)
    return bool(is_old) and origin.lead.vouched and url_key(story.url) != asked and not origin.has_moved


def _is_promised(origin: Origin) -> bool:
    return bool(origin.lead.link.title) or origin.lead.is_listed or origin.lead.rank >= STORY
