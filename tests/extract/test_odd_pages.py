import json
import subprocess
import sys
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder import extract, limits
from newsfinder.items import STORY_KINDS


@pytest.mark.parametrize(
    "block",
    ["{", "", "null", "[[1]]", '"text"', "[" * 5000, '{"@graph": 3}', '{"a": "\x0b"}', "/* x", "{,}", "9" * 5000],
)
def test_a_broken_json_ld_block_costs_only_itself(story, block):
    article = story.read(head=f'<script type="application/ld+json">{block}</script>', ld={"author": "Dana Reyes"})
    assert (article.text, article.authors) == (story.text, ["Dana Reyes"])


@pytest.mark.parametrize("form", ["//<![CDATA[\n%s\n//]]>", "<!-- by a plugin -->%s", "[%s,]", "%s;"])
def test_json_ld_as_sites_write_it(story, form):
    assert story.read(ld=form % '{"@type": "NewsArticle", "author": "Dana Reyes"}').authors == ["Dana Reyes"]


def test_sound_json_ld_does_not_wait_for_extruct_to_load(story):
    script = "import sys, newsfinder; print(newsfinder.extract(*sys.argv[1:]).authors, 'extruct' in sys.modules)"
    html = story.html(ld={"author": "Dana Reyes"})
    run = subprocess.run([sys.executable, "-c", script, html, story.url], capture_output=True, text=True, check=True)
    assert run.stdout == "['Dana Reyes'] False\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_bytes_are_read_as_the_page_declares(story, encoding):
    html = story.html(head=f'<meta charset="{encoding.removesuffix("-sig")}">')
    assert extract(html.encode(encoding), story.url).text == story.text


def test_a_page_past_the_size_limit_is_refused(story):
    with pytest.raises(ValueError, match="larger than the limit of 16 MB"):
        extract(b" " * (limits.PAGE_BYTES + 1), story.url)


DEEP = {
    "just past": "<div>" * (limits.HTML_NESTING + 1),
    "far past": "<div>" * 1_000_000,
    "closed again": "<div>" * 3_000 + "</div>" * 3_000,
    "end tags that close nothing": "<span><div></span>" * 100_000,
    "in UTF-16": ("<div>" * 100_000).encode("utf-16"),
    "styles reopened in each paragraph": "<p>" + "".join(f"<b id={n}>" for n in range(1_500)) + "<p>x" * 5_000,
}


@pytest.mark.parametrize("name", DEEP)
def test_a_page_past_the_nesting_limit_is_refused(story, name):
    with pytest.raises(ValueError, match="nested deeper"):
        extract(DEEP[name], story.url)


def test_the_work_grows_with_the_number_of_blocks_and_not_with_its_square(story):
    def lines_run(blocks):
        steps, earlier = count(), sys.gettrace()

        def trace(*_):
            next(steps)
            return trace

        sys.settrace(trace)
        try:
            story.read(f"<div>{story.p(0, 2)}</div>" * blocks)
        finally:
            sys.settrace(earlier)
        return next(steps)

    assert lines_run(8_000) < 30 * min(lines_run(800), lines_run(800))


def test_nesting_below_the_limit_is_read(story):
    assert story.read("<div>" * 1_900 + story.p()).text == story.text


@pytest.mark.parametrize(
    "repeated",
    [
        "<li><a href=x>x",
        "<table><tr><td><font size=2>x</table>",
        "<p><span>x</p>",
        "<svg><path/></svg>",
        "<script>'<div>'</script>",
    ],
)
def test_tags_that_need_no_end_are_not_nesting(story, repeated):
    assert story.read(after=f"<footer>{repeated * 9_000}</footer>").text == story.text


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=20) | st.sampled_from(["NewsArticle", "0001-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["@id", "@type", "name", "url"]), inner)
    ),
    max_leaves=5,
)
KEYS = "headline author publisher image datePublished keywords hasPart articleBody inLanguage mainEntity @graph @id"


@given(st.dictionaries(st.sampled_from(KEYS.split()), JSON))
def test_any_json_ld_leaves_the_text(story, thing):
    assert story.read(ld=thing).text == story.text


PIECES = st.sampled_from(
    "<h1>,</h1>,<p>,</p>,<div class=byline>,</div>,<br>,<a href=//[>,</a>,<table><td>,<nav>,<time datetime>,<frameset>,"
    "<meta content>,<meta property=og:image content=//[>,<link rel=canonical href>,<span itemprop=author>,<title>,"
    "</title>,By , | ,March 3 2026,9999-12-31 23:59,\ud800,\0,A sentence that is long enough to count as prose.".split(
        ","
    )
)


@given(st.binary() | st.lists(PIECES | st.text(max_size=8), max_size=40).map("".join))
def test_any_page_gives_a_sound_article(story, html):
    article = extract(html, story.url)
    json.dumps(article.line(), ensure_ascii=False).encode()
    assert article.kind in STORY_KINDS
    assert article.text or article.partial
    assert article.published is None or article.published.tzinfo
    assert (article.published is None) == (article.date_source is None)
    assert all(text and text == text.strip() for text in (article.title or "-", article.text or "-", *article.authors))
