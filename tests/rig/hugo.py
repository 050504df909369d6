"""A Hugo site. Hugo comes with no theme: the layouts are ours; feed, sitemap, paging and social tags are its own."""

import json
from pathlib import Path

from tests.rig import posts
from tests.rig.processes import output_of
from tests.rig.static_site import StaticSite, body_of, html_of


class Hugo(StaticSite):
    has_images = True

    def path_of(self, post):
        return f"posts/{post.slug}/"

    def build(self):
        sources = {"RSS": self.setup.feeds, "sitemap": self.setup.sitemaps}
        config = {
            "baseURL": self.url,
            "title": posts.SITE_NAME,
            "languageCode": "en-us",
            "rssLimit": 10,
            "enableRobotsTXT": True,
            "disableKinds": [kind for kind, state in sources.items() if state == "off"],
            "params": {"social_tags": self.setup.social_tags},
        }
        self.write("config.json", json.dumps(config))
        (self.source / "layouts").symlink_to(Path(__file__).parent / "hugo_layouts")
        for title, paragraphs in posts.PAGES.items():
            front = {"title": title, "date": self.posts[20].published.isoformat()}
            self.write(f"content/{posts.slug(title)}.html", f"{json.dumps(front)}\n{html_of(paragraphs)}")
        for post in self.posts:
            front = {
                "title": post.title,
                "date": post.published.isoformat(),
                "lastmod": (post.modified or post.published).isoformat(),
                "author": post.author,
                "categories": [post.section],
                "tags": post.tags,
                "images": [self.image_of(post)] if post.image else [],
                "weight": 1 if post.case == "sticky" else 0,  # which puts it first in every list, and in the feed
            }
            self.write(f"content/posts/{post.slug}.html", f"{json.dumps(front)}\n{body_of(post)}")
        output_of("hugo", "--source", self.source, "--destination", self.public, "--cacheDir", self.source / "cache")
