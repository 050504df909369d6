from math import exp

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from newsfinder import rank_url
from newsfinder.heuristics.url_rank import rank_parts
from tests.heuristics.addresses import OTHERS, STORIES, UUID, WITH_TEXT

SITE = "https://www.example.com"


@pytest.mark.parametrize("path", STORIES)
def test_a_story_needs_no_link_text(path):
    assert rank_url(SITE + path) >= 0.5, rank_parts(SITE + path)


@pytest.mark.parametrize("path", OTHERS)
def test_other_pages_rank_low(path):
    assert rank_url(SITE + path) < 0.5, rank_parts(SITE + path)


@pytest.mark.parametrize(("path", "text", "is_story"), WITH_TEXT)
def test_link_text_settles_doubtful_addresses(path, text, is_story):
    assert (rank_url(SITE + path, text) >= 0.5) == is_story


@pytest.mark.parametrize("url", ["", "mailto:the-city-news-desk@example.com", "javascript:open-the-big-menu(123456)"])
def test_what_is_no_page_ranks_low(url):
    assert rank_url(url, "Council delays its vote on the bridge again") < 0.5


PIECES = st.sampled_from([*"/-_?&=#%.,;[]:²٣ ", "//", "2026", "03", "123456", "news", "index", "amp", ".html", UUID])
ADDRESSES = st.text() | st.lists(PIECES | st.text(max_size=3)).map(lambda parts: f"{SITE}/{''.join(parts)}")


@given(ADDRESSES, st.text())
@example("http://[", "\ud800")
@example(f"{SITE}/{'a-' * 100_000}", "word " * 100_000)
@example(f"{SITE}/.html", "")
def test_any_link_has_a_rank_that_its_parts_explain(url, text):
    rank = rank_url(url, text)
    assert 0 <= rank <= 1
    assert rank == pytest.approx(1 / (1 + exp(-sum(rank_parts(url, text).values()))), abs=1e-4)


@given(st.sampled_from(STORIES + OTHERS), st.from_regex(r"https?://[a-z0-9-]{1,30}\.org", fullmatch=True))
def test_the_host_and_the_fragment_do_not_count(path, site):
    assert rank_url(f"{site}{path}#top") == rank_url(SITE + path)


@pytest.mark.parametrize(
    ("path", "text", "is_story"),
    [
        ("/article.php?cat=local&id=4417", "", True),
        ("/news/board-votes-to-dredge-the-channel/?s=09", "", True),
        ("/local/board-votes-to-dredge/ar-AB1cd2e", "", True),
        ("/news.php?cat=local", "", False),
        ("/job/1330862/night-porter-wanted/", "Night porter wanted, good pay and hours", False),
    ],
)
def test_stories_and_other_pages_that_look_alike(path, text, is_story):
    assert (rank_url(f"https://bugle.test{path}", text) >= 0.5) is is_story
