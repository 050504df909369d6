"""What publishing platforms put in their addresses and pages. The rules read this table and name no platform."""

import re
from dataclasses import dataclass
from functools import cache

_UUID = "[0-9a-f-]{36}"


@dataclass(frozen=True, slots=True)
class Fact:
    platform: str
    means: str
    pattern: str
    reason: str


# What a pattern is matched against depends on what it means:
#   a kind of story, or "no story": the last segment of the path    "chain copy": any segment of the path
#   "scrambled": the start of a paragraph                           "protected": a feed entry's summary
#   "story template" and the like: a class of <body>                "withheld": the names of a hidden element
#   "featured image": a class of <img>                              "wrapper": the start of a class
#   "content folder": a declared section
FACTS = (
    Fact("BLOX", "article", rf"article_{_UUID}\.html", "a written story, even in a section for photos"),
    Fact("BLOX", "video", rf"(?:video|youtube)_{_UUID}\.html", "an asset's type starts its file name"),
    Fact("BLOX", "gallery", rf"(?:collection|image)_{_UUID}\.html", "the same"),
    Fact("BLOX", "classified", rf"ad_{_UUID}\.html", "the same"),
    Fact("BLOX", "eedition", rf"(?:pdf|page)_{_UUID}\.html", "the same"),
    Fact(
        "BLOX",
        "no story",
        r"(?:image|ad|pdf|poll|audio|link|html|event|business|page|edition)_[0-9a-f]{8}.*",
        "these assets have addresses in the shape of a story's",
    ),
    Fact("Methode", "video", rf"{_UUID}_video\.html", "a file name ends in its type"),
    Fact("Methode", "gallery", rf"{_UUID}_gallery\.html", "the same"),
    Fact("BLOX", "scrambled", "kAm", "subscribers' paragraphs are sent in ROT47, in which <p> reads kAm"),
    Fact("BLOX", "withheld", r"subscribers?[-_]only|encrypted[-_]content", "they are hidden until a reader logs in"),
    Fact("Creative Circle", "eedition", r"[\w-]*\d[\w-]*-edition,\d+", "a whole issue has a story's address"),
    Fact("Drupal", "other template", r"(?:page-)?node--?type-(?:page|event|webform)", "the node's type"),
    Fact("Drupal", "video template", r"(?:page-)?node--?type-video", "the same"),
    Fact("Drupal", "gallery template", r"(?:page-)?node--?type-(?:\w+-)?(?:gallery|slideshow)", "the same"),
    Fact("Elementor", "wrapper", "elementor-widget", "every part of a page is called a widget, the text too"),
    Fact("Ghost", "story template", "post-template", "the template's name"),
    Fact("Ghost", "other template", "(?:tag|author|page)-template", "the same"),
    Fact("Hugo", "content folder", "posts?|blog|articles", "it declares a page's folder as its section"),
    Fact("Nexstar", "chain copy", "nexstar-media-wire", "the section that all its stations share"),
    Fact("Sinclair", "chain copy", "amazing-america", "a series that all its stations carry"),
    Fact("States Newsroom", "chain copy", "repub", "stories that are republished from partners"),
    Fact("Tegna", "chain copy", f"507-{_UUID}", "a story's id starts with its station's number; 507 is the chain's"),
    Fact("WordPress", "story template", "single-post|post-template-default", "the template's name"),
    Fact(
        "WordPress",
        "other template",
        r"archive|blog|error404|search-results|attachment|page-id-\d+"
        r"|single-(?:tribe_events|tribe_venue|events?|mec-events|contests?|job_listing|product|staff)",
        "lists, standing pages, and the post types of calendar, job and shop plugins",
    ),
    Fact("WordPress", "video template", r"single-(?:\w+[-_])?videos?", "a post's type or format"),
    Fact("WordPress", "gallery template", r"single-(?:\w+[-_])?(?:galler(?:y|ies)|slideshows?)", "the same"),
    Fact("WordPress", "featured image", "wp-post-image", "it writes no social tags without a plugin"),
    Fact("WordPress", "protected", "There is no excerpt because this is a protected post", "feeds list such posts"),
    Fact("membership plugins", "withheld", r"members?[-_]only|(?:premium|locked|paywalled)[-_]content", "as BLOX"),
)


@cache
def pattern_for(meaning: str) -> re.Pattern[str]:
    """Matches what has this meaning on any platform."""
    return re.compile("|".join(fact.pattern for fact in FACTS if fact.means == meaning) or "(?!)")
