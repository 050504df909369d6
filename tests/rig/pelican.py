"""A Pelican site, in Pelican's own theme. It has no sitemap, no robots.txt and no pictures."""

from html import escape

from tests.rig import posts
from tests.rig.processes import output_of
from tests.rig.static_site import StaticSite, body_of, html_of


class Pelican(StaticSite):
    def path_of(self, post):
        return f"{post.slug}.html"

    def build(self):
        settings = {
            "SITEURL": self.url.rstrip("/"),
            "SITENAME": posts.SITE_NAME,
            "TIMEZONE": posts.ZONE.key,
            "THEME": "simple",
            "DEFAULT_PAGINATION": 10,
            "WITH_FUTURE_DATES": False,
            "FEED_MAX_ITEMS": 10,
        }
        if self.setup.feeds == "off":
            feeds = ["FEED_ALL_ATOM", "CATEGORY_FEED_ATOM", "TRANSLATION_FEED_ATOM", "AUTHOR_FEED_ATOM"]
            settings |= dict.fromkeys([*feeds, "AUTHOR_FEED_RSS"])
        self.write("pelicanconf.py", "".join(f"{name} = {value!r}\n" for name, value in settings.items()))
        for title, paragraphs in posts.PAGES.items():
            self.write(f"content/pages/{posts.slug(title)}.html", _document(title, html_of(paragraphs)))
        for post in self.posts:
            facts = {"slug": post.slug, "date": post.published.isoformat(), "author": post.author}
            facts |= {"category": post.section, "tags": ", ".join(post.tags)}
            facts |= {"modified": post.modified and post.modified.isoformat()}
            self.write(f"content/{post.slug}.html", _document(post.title, body_of(post), **facts))
        output_of("pelican", "content", "--output", self.public, "--fatal", "errors", cwd=self.source)


def _document(title, body, **facts):
    head = "".join(f'<meta name="{name}" content="{escape(value)}">' for name, value in facts.items() if value)
    return f"<html><head><title>{escape(title)}</title>{head}</head><body>{body}</body></html>"
