import re
from datetime import date

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from newsfinder import InputError, limits
from newsfinder.urls import clean_url, host_key, same_domain, site_key, story_id, typed_url, url_key, within

SITE = "https://example.com"
UUID = "3f2b8c1e-7a44-11ef-9c3d-0b5e6f7a8c9d"


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        (" HTTPS://Example.COM.:443 ", f"{SITE}/"),
        ("http://example.com:8080/a#top", "http://example.com:8080/a"),
        ("https://jane:secret@example.com/a", f"{SITE}/a"),
        ("http://[::1]:8080/a", "http://[::1]:8080/a"),
        ("https://bücher.example/año nuevo", "https://xn--bcher-kva.example/a%C3%B1o%20nuevo"),
        ("../b?utm_source=rss&id=7&fbclid=x", f"{SITE}/b?id=7"),
        ("//example.com/a;jsessionid=12AB?ref=rss", f"{SITE}/a"),
    ],
)
def test_clean_url(url, cleaned):
    assert clean_url(url, f"{SITE}/news/a") == cleaned


@pytest.mark.parametrize(
    "path",
    [
        "/stories/council-votes,4821",
        "/stories/council-votes,4821?towns=a,b",
        "/arc/outboundfeeds/rss/?outputType=xml&from=100",
        "/search/?f=rss&t=article&l=50&s=start_time&sd=desc",
        "/?p=123",
        "/?rss=y",
        "/story.php?ref=4821",
        "/story.php?pk_id=4821",
    ],
)
def test_commas_and_needed_queries_stay(path):
    assert clean_url(SITE + path) == SITE + path


@pytest.mark.parametrize(
    "url",
    ["", "/a", "mailto:a@example.com", "file:///a", "http://", "http://[", "http://example.com:port/", "http://a b/"],
)
def test_what_is_no_web_address_is_none(url):
    assert clean_url(url) is None


def test_an_address_is_limited_in_length_once_it_is_quoted_too():
    assert clean_url(f"{SITE}/{'a' * limits.URL_CHARS}") is None
    assert clean_url(f"{SITE}/{'é' * (limits.URL_CHARS // 2)}") is None


@pytest.mark.parametrize(
    ("typed", "url"),
    [(" example.com ", f"{SITE}/"), ("//example.com/a", f"{SITE}/a"), ("localhost:8080", "https://localhost:8080/")],
)
def test_typed_url(typed, url):
    assert typed_url(typed) == url


@pytest.mark.parametrize("typed", ["", "Springfield", "jane@example.com", "ftp://example.com/"])
def test_a_typed_mistake_is_named(typed):
    with pytest.raises(InputError, match="is not a web address"):
        typed_url(typed)


def test_a_site_is_a_host_and_a_path():
    assert host_key("http://WWW.example.com:8080/a") == "example.com:8080"
    assert site_key("https://www.example.com/index.html") == "example.com"
    assert site_key("https://example.com/Boston/") == "example.com/boston"
    assert within(f"{SITE}/boston", "http://www.example.com/boston/news/a")
    assert not within(f"{SITE}/boston", f"{SITE}/bostonian/a")
    assert not within(SITE, "https://obits.example.com/a")
    assert within(SITE, "https://obits.example.com/a", subdomains=True)
    assert not within(SITE, "https://notexample.com/a", subdomains=True)


@pytest.mark.parametrize(
    "shape",
    [
        f"/news/SLUG/article_{UUID}.html",
        f"/article/news/SLUG/281-{UUID}",
        "/story/news/2026/03/04/SLUG/81234567007/",
        "/news/local/SLUG/RX4K7QB2NGKDHCAQ2PSD2SKPU3/",
        "/article/SLUG/61234567",
        "/news/local/SLUG/3412345/",
        "/news/article/SLUG-19123456.php",
        "/stories/SLUG,130419",
        "/news/SLUG/article291234567.html",
        "/news/5739130/SLUG/",
    ],
)
def test_an_edited_slug_keeps_the_key(shape):
    before, after = (SITE + shape.replace("SLUG", slug) for slug in ("vote-is-due", "council-votes"))
    assert url_key(before) == url_key(after)
    assert url_key(before) != url_key(before.replace("example", "sister"))


def test_forms_of_one_address_share_an_id():
    forms = [f"{SITE}/a-b?x=1&y=2", "http://www.example.com/a-b/?y=2&x=1", f"{SITE}/a%2Db/amp/?x=1&y=2"]
    assert len(set(map(story_id, forms))) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/20260304/council-votes", "/20260304/bridge-closes"),
        ("/260304/council-votes", "/260304/bridge-closes"),
        ("/03042026/council-votes", "/03042026/bridge-closes"),
        ("/2026030412/council-votes", "/2026030412/bridge-closes"),
        ("/police-log/030426/", "/fire-calls/030426/"),
        ("/police-log-20260304.php", "/fire-calls-20260304.php"),
        ("/police-log-march-4,2026", "/fire-calls-march-4,2026"),
        ("/city-wins-1000000", "/county-loses-1000000"),
        ("/2026/03/04/100001.html", "/2026/03/05/100001.html"),
        ("/video/123456", "/news/123456"),
        (f"/{UUID}/council-votes", f"/{UUID}/bridge-closes"),
        ("/edition/81234567/?story=1", "/edition/81234567/?story=2"),
        ("/story.php?id=1", "/story.php?id=2"),
        ("/caf%E9", "/caf%E8"),
        ("/s/aB3", "/s/Ab3"),
    ],
)
def test_different_stories_have_different_keys(one, other):
    assert url_key(clean_url(SITE + one)) != url_key(clean_url(SITE + other))


PIECES = st.sampled_from([*"/.,-_~?&=#%;:@[] é", "..", "%2F", "utm_x=1", "a", "B", "123456", UUID])
PATHS = st.lists(PIECES).map("".join)


@given(st.text() | PATHS.map(f"{SITE}/".__add__) | PATHS.map("http://".__add__), st.sampled_from(["", f"{SITE}/a/b"]))
@example("http://a/\ud800", "")
def test_a_cleaned_address_is_clean_and_has_keys(url, base):
    if cleaned := clean_url(url, base):
        assert re.fullmatch(r"https?://[!-~]+", cleaned)
        assert clean_url(cleaned) == cleaned
        assert url_key(cleaned).startswith(host_key(cleaned))
        assert len(story_id(cleaned)) == 16


@given(st.from_regex(r"(/[A-Za-z0-9_.,~-]{0,4}){1,5}", fullmatch=True), st.sampled_from(["", f"{SITE}/a/b"]))
def test_tracking_and_fragments_change_nothing(path, base):
    assert clean_url(f"{SITE}{path}?utm_medium=feed#top", base) == clean_url(SITE + path, base)
    assert clean_url(f"{path}#top", base) == clean_url(path, base)


@given(st.dates(date(2000, 1, 1), date(2039, 12, 31)), st.sampled_from(["%Y%m%d", "%y%m%d", "%m%d%y", "%d%m%Y"]))
def test_a_date_is_never_taken_for_an_id(day, form):
    for shape in ("/{}/SLUG", "/SLUG/{}"):
        url = SITE + shape.format(day.strftime(form))
        assert url_key(url.replace("SLUG", "police-log")) != url_key(url.replace("SLUG", "fire-calls"))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("www.times.com", "obits.times.com", True),
        ("news.gazette.co.uk", "gazette.co.uk", True),
        ("a.co.uk", "b.co.uk", False),
        ("ci.kent.wa.us", "ci.renton.wa.us", False),
        ("harbor.blogspot.com", "valley.blogspot.com", False),
        ("times.com", "times.org", False),
        ("10.1.0.1", "10.2.0.1", False),
        ("news.bugle.test", "bugle.test", True),
    ],
)
def test_same_domain(one, other, same):
    assert same_domain(f"https://{one}/a", f"http://{other}/b") is same
