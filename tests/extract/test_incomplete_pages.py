"""Pages that show less than their story: behind a password, in several parts, or cut off."""

import pytest

from newsfinder import Link, extract
from newsfinder.extract.article import from_feed, is_protected_entry, join_pages
from newsfinder.extract.page import Page

SITE = "https://www.bugle.test"
PROMPTS = [
    "<form><p>This content is password protected. To view it please enter your password below:</p>"
    '<p><label>Password: <input name="post_password" type="password"></label><input type="submit"></p></form>',
    "<p>Escribe la clave.</p><form><input type=password><button>Entrar</button></form>",
]


@pytest.mark.parametrize("prompt", PROMPTS)
def test_a_password_prompt_is_no_story(story, prompt):
    html = story.html(prompt, top="<p>By Dana Reyes, March 3, 2026</p>", ld={"articleBody": story.text})
    article = extract(html, story.url)
    assert Page(html, story.url).is_protected
    assert (article.text, article.summary, article.partial, article.is_article) == (None, None, True, False)
    entry = Link(story.url, story.title, content=prompt)
    assert is_protected_entry(entry)
    assert from_feed(entry, whole=True).text is None


@pytest.mark.parametrize("form", [PROMPTS[0], "<form>Log in <input name=user><input type=password></form>"])
def test_a_password_field_beside_a_brief_does_not_protect_it(story, form):
    assert story.read(story.p(0, 1), after=f"<aside>{form}</aside>").text == story.paragraphs[0]


@pytest.mark.parametrize(
    ("path", "link", "following"),
    [
        ("/dredging/", '<p>Pages: 1 <a href="/dredging/2/">2</a></p>', "/dredging/2/"),
        ("/dredging/2/", '<a href="/dredging/">1</a> 2 <a href="/dredging/3/">3</a>', "/dredging/3/"),
        ("/?p=12", '<nav><a href="/?p=12&amp;page=2">Page 2</a></nav>', "/?p=12&page=2"),
        ("/archives/12", '<a href="/archives/12/2">2</a>', "/archives/12/2"),
        ("/dredging.html", '<link rel="next" href="?page=2">', "/dredging.html?page=2"),
        ("/dredging", '<a href="/dredging/page/2">Next »</a>', "/dredging/page/2"),
        ("/dredging/2/", '<a href="/dredging/">1</a> 2', None),
        ("/archives/12", '<a rel="next" href="/archives/13">Next story</a>', None),
        ("/?p=1", '<a rel="next" href="/?p=2">Next</a>', None),
        ("/dredging/", '<link rel="next" href="/ferry-timetable-2/">', None),
        ("/dredging/", '<div id="comments"><a href="?page=2">2</a></div>', None),
        ("/dredging/", '<a href="?query-3-page=2">Next Page</a>', None),
    ],
)
def test_the_next_page_of_a_story(story, path, link, following):
    html = story.html(after=link)
    assert Page(html, SITE + path).next_page == (following and SITE + following)
    assert extract(html, SITE + path).partial is bool(following)


def test_pages_are_joined_and_partial_until_the_last(story):
    first = story.read(story.p(0, 3) + '<p>Pages: 1 <a href="2/">2</a></p>')
    second = story.read(story.p(0, 1) + story.p(3), url=story.url + "2/")
    whole = join_pages([first, second])
    assert (whole.url, whole.text, whole.partial) == (story.url, story.text, False)
    assert join_pages([first]).partial
    assert join_pages([first, story.read(""), second]).partial


@pytest.mark.parametrize("end", ["nine weeks", "those days.", "<p>A state grant", "p>A state grant"])
def test_a_page_that_is_cut_off_is_partial(story, end):
    html = story.html()
    assert extract(html[: html.index(end) + (len(end) if end.endswith(".") else 0)], story.url).partial


@pytest.mark.parametrize("ending", ["", "<footer><div>The Bugle</div><div>Port To"])
def test_a_whole_story_needs_no_closing_tags(story, ending):
    assert not extract(story.html(after=ending).removesuffix("</body></html>"), story.url).partial
