"""The set-ups of the rig.

A feed, a sitemap or an API is in one of four states:

    on          it works, and the site advertises it
    unlisted    it works, but nothing links to it
    closed      the site still advertises it, but it answers 404 (the API: 401)
    off         neither
"""

from dataclasses import dataclass

CLASSIC, BLOCK = "twentytwentyone", "twentytwentythree"
DATED, NAMED, SECTIONED = "/%year%/%monthnum%/%day%/%postname%/", "/%postname%/", "/%category%/%postname%/"
NUMBERED, PLAIN = "/archives/%post_id%", ""


@dataclass(frozen=True)
class Setup:
    name: str
    theme: str = ""
    permalinks: str = NAMED
    feeds: str = "on"
    sitemaps: str = "on"
    api: str = "on"
    excerpts: bool = False  # in feeds
    own_type: str = ""  # most stories are of a custom post type: "in-api", or "not-in-api"
    paywall: str = ""  # "all" stories, or "some" (one in four), show two paragraphs; the API gives them whole
    path: str = ""  # the folder of the host in which the site lies
    robots_forbid_api: bool = False
    social_tags: bool = False  # Open Graph and the like
    system: str = "wordpress"
    unshown: tuple[str, ...] = ()  # facts that the site does not show, and that are not scored

    @property
    def api_is_forbidden(self):
        return self.api in ("unlisted", "off") or self.robots_forbid_api

    @property
    def api_is_enough(self):
        """The API may be used, and gives every story as the public sees it."""
        return self.api == "on" and not (self.robots_forbid_api or self.paywall or self.own_type == "not-in-api")


SETUPS = {
    setup.name: setup
    for setup in [
        Setup("stock", CLASSIC, DATED),
        Setup("block-plain", BLOCK, PLAIN, excerpts=True),
        Setup("api-only", BLOCK, NAMED, feeds="off", sitemaps="off"),
        Setup("api-closed", CLASSIC, NAMED, api="closed", excerpts=True),
        Setup("feed-only", BLOCK, SECTIONED, sitemaps="off", api="off"),
        Setup("plain-feed", CLASSIC, PLAIN, sitemaps="off", api="closed", excerpts=True),
        Setup("plain-sitemap", BLOCK, PLAIN, feeds="closed", sitemaps="unlisted", api="off"),
        Setup("pages-only", CLASSIC, NUMBERED, feeds="off", sitemaps="closed", api="off"),
        Setup("unlisted", BLOCK, DATED, feeds="unlisted", sitemaps="unlisted", api="unlisted", excerpts=True),
        Setup("robots", CLASSIC, SECTIONED, feeds="off", robots_forbid_api=True),
        Setup("own-type", BLOCK, NAMED, own_type="in-api", excerpts=True),
        Setup("own-type-hidden", BLOCK, DATED, own_type="not-in-api"),
        Setup("paywall", CLASSIC, NAMED, paywall="all", excerpts=True),
        Setup("paywall-some", BLOCK, DATED, paywall="some"),
        Setup("sub-path", CLASSIC, NAMED, path="/courier"),
        Setup("hugo", system="hugo", api="off", social_tags=True),
        Setup("hugo-pages", system="hugo", api="off", feeds="off", sitemaps="off"),
        Setup("pelican", system="pelican", api="off", sitemaps="off"),
        Setup("pelican-pages", system="pelican", api="off", feeds="off", sitemaps="off"),
    ]
}
