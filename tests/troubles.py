"""The bad minutes that a site can have. `with_trouble(site, name)` begins one, and `heal(site)` ends it."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.website import Website, document

HTML = {"Content-Type": "text/html; charset=utf-8"}
BACK_SOON = document("Maintenance", "<h1>We'll be back soon</h1><p>Sorry, we are doing some upkeep.</p>").encode()
CRASH = '<div class="wp-die-message"><p>There has been a critical error on this website.</p></div>'
CONSENT = document("Before you continue", '<h1>We value your privacy</h1><a href="/privacy/">Our policy</a>').encode()


def is_page(path):
    return path.startswith("/news/")


def is_source(path):
    return not is_page(path) and path != "/robots.txt"


def is_any(path):
    return path != "/robots.txt"


@dataclass
class Trouble:
    hits: Callable  # given a path
    reply: Callable  # given the site, a path, and the function that gives a healthy reply
    named: str  # in the station's note


def _fixed(status, body=b"", headers=HTML):
    return lambda site, path, healthy: (status, dict(headers), body)


def _cut_off(site, path, healthy):
    status, headers, body = healthy(path)
    return status, headers, body[: len(body) * 2 // 3]


def _loop(site, path, healthy):
    return 302, {"Location": path}, b""


def _one_page(site, path, healthy):
    return healthy(site.newest(1)[0].path)


def _homepage(site, path, healthy):
    teasers = (
        f'<h2><a href="{each.path}">{each.title}</a></h2><p>{each.paragraphs[0]}</p>' for each in site.newest(10)
    )
    return 200, dict(HTML), document("Harbor Times", f"<h1>Harbor Times</h1>{''.join(teasers)}").encode()


def _without_text(ending):
    def reply(site, path, healthy):
        title = next(story.title for story in site.stories if story.path == path)
        return 200, dict(HTML), document(title, f"<article><h1>{title}</h1>{ending}").encode()

    return reply


def _consent(site, path, healthy):
    return (200, dict(HTML), CONSENT) if path == "/consent" else (302, {"Location": "/consent"}, b"")


TROUBLES = {
    "pages say back soon": Trouble(is_page, _fixed(200, BACK_SOON), "another page came in its place"),
    "pages are empty": Trouble(is_page, _fixed(200), "an empty reply"),
    "pages redirect in a loop": Trouble(is_page, _loop, "loop"),
    "pages are cut off": Trouble(is_page, _cut_off, "broke off"),
    "one page at every address": Trouble(is_page, _one_page, "another page came in its place"),
    "the homepage at every address": Trouble(is_page, _homepage, "another page came in its place"),
    "pages lack their text": Trouble(is_page, _without_text("</article>"), "without its text"),
    "pages crash": Trouble(is_page, _without_text(CRASH), "without its text"),
    "pages answer 500": Trouble(is_page, _fixed(500), "HTTP 500"),
    "pages answer 404": Trouble(is_page, _fixed(404), "HTTP 404"),
    "pages answer 403": Trouble(is_page, _fixed(403), "refuses its pages"),
    "pages lead to consent": Trouble(lambda path: is_page(path) or path == "/consent", _consent, "another page"),
    "sources answer 404": Trouble(is_source, _fixed(404), "HTTP 404"),
    "sources are cut off": Trouble(is_source, _cut_off, ""),
    "all says back soon": Trouble(is_any, _fixed(200, BACK_SOON), "no stories"),
    "all is empty": Trouble(is_any, _fixed(200), "an empty reply"),
    "all leads to consent": Trouble(is_any, _consent, "no stories"),
    "all answers 503": Trouble(is_any, _fixed(503), "HTTP 503"),
    "all answers 403": Trouble(is_any, _fixed(403), "HTTP 403"),
}


def with_trouble(site, name):
    trouble, healthy = TROUBLES[name], Website.reply.__get__(site)
    site.reply = lambda path: trouble.reply(site, path, healthy) if trouble.hits(path) else healthy(path)
    return site


def heal(*sites):
    for site in sites:
        vars(site).pop("reply", None)


def texts(articles):
    """Of the whole ones, by address."""
    return {article.url: article.text for article in articles if not article.partial and not article.removed}


def true_texts(site, stories):
    return {site.origin + story.path: "\n\n".join(story.paragraphs) for story in stories}


def of_site(articles, site):
    return [article for article in articles if article.url.startswith(site.url)]


def unhealed(articles, sites):
    """The names of the sites whose stories are not all there, whole and once."""
    return [
        name
        for name, site in sites.items()
        if texts(found := of_site(articles, site)) != true_texts(site, site.stories) or len(found) != len(site.stories)
    ]
