"""What every site is filled with: a year of a small newsroom."""

import random
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.rig import prose

SITE_NAME = "The Larch Valley Courier"
ZONE = ZoneInfo("America/Denver")
AUTHORS = ["Dana Reyes", "Marcus Oyelaran", "Inés Núñez", "Siobhan O'Neill", "Tom Whitaker"]
SECTIONS = ["Local News", "Government", "Schools", "Business", "Arts & Culture"]
TAGS = ["budget", "Downtown", "public works", "Larch River", "growth", "volunteers"]
CAPTION = "Edith Lindqvist at the old depot on March 3, 2019. (Photo courtesy of her family)"
BLOTTER = [
    "A bicycle was taken from a porch on Alder Street.",
    "Officers moved a loose horse off Quarry Road.",
    "A driver was cited for speeding by the school.",
]
COMMENTS = [
    "I have lived here for thirty years and nobody ever asked me what I think of this, which says a good deal.",
    "Thank you for covering the meeting. Could you find out what became of the money that was set aside last time?",
]
PAGES = {
    "About us": [
        "The Courier has covered the valley since 1948, and is owned by the people who write it. We report on local "
        "government, the schools and the businesses that keep the town going.",
        "Our office is above the hardware store, and the door is open on weekday mornings. Readers pay for most of "
        "what we do, and no advertiser sees a story before it runs.",
    ],
    "Contact": ["Call the newsroom on weekdays, or leave a note in the box by the door. We answer within a day."],
    "How to place a notice in the paper": [
        "Notices of births, weddings and meetings are free for residents of the valley. Bring the wording to the "
        "office by noon, with a number at which we can reach you, and we will run it as space allows.",
        "We may shorten a notice, and we check each one with the family or the club that it names before it runs.",
    ],
}

# How many posts lie between two ages, in hours. The gaps keep the edge of each window clear of stories.
SPANS = [(40, 1, 44), (80, 52, 29 * 24), (180, 31 * 24, 365 * 24)]


@dataclass
class Post:
    title: str
    paragraphs: list[str]
    published: datetime
    author: str
    section: str
    tags: list[str] = field(default_factory=list)
    case: str = ""  # what is unusual about it
    image: bool = False
    comments: list[str] = field(default_factory=list)
    for_subscribers: bool = False  # where the site has a paywall on some stories
    modified: datetime | None = None

    @property
    def slug(self):
        return slug(self.title)


def slug(title):
    return re.sub(r"[^a-z0-9]+", "-", title.lower().replace("’", "")).strip("-")


def month_around(time):
    """When its month begins, and when the next does."""
    start = time.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return start, (start + timedelta(days=32)).replace(day=1)


def year_of_posts(now):
    """Newest first: 40 stories in two days, 120 in 30 days and 300 in a year; then a protected and a scheduled post."""
    rng = random.Random(1948)
    titles = set()

    def post(hours_old, number, **values):
        title, paragraphs = prose.story(rng, rng.randint(5, 9))
        while title in titles:
            title, paragraphs = prose.story(rng, rng.randint(5, 9))
        titles.add(title)
        return Post(
            title,
            paragraphs,
            published=(now - timedelta(hours=hours_old)).replace(microsecond=0).astimezone(ZONE),
            author=rng.choice(AUTHORS),
            section=rng.choice(SECTIONS),
            tags=rng.sample(TAGS, rng.randint(0, 2)),
            image=number % 3 != 2,
            comments=COMMENTS if number % 5 == 1 else [],
            for_subscribers=number % 4 == 2,
            **values,
        )

    ages = [young + (old - young) * (n + rng.random() / 2) / count for count, young, old in SPANS for n in range(count)]
    posts = [post(age, number) for number, age in enumerate(ages)]
    _make_unusual(posts, now)
    return [*posts, post(5.5, 2, case="protected"), post(-72, 0, case="scheduled")]


def _make_unusual(posts, now):
    def change(number, case, **values):
        vars(posts[number]).update(values, case=case, for_subscribers=False)

    change(3, "blotter", title="Police blotter", paragraphs=BLOTTER, image=False)
    change(6, "caption", title="Depot’s last ticket agent looks back on forty years of trains")
    change(7, "multi-page")
    change(12, "obituary", title="Walter Ingram, who ran the ferry for three decades", section="Obituaries")
    change(17, "sponsored", title="Five ways to get a furnace ready for a hard winter", section="Sponsored")
    change(66, "obituary", title="Opal Jessup, teacher to three generations", section="Obituaries")
    change(75, "sponsored", title="Why valley savers are moving to a credit union", tags=["Sponsored"])
    # The edges of a month, which are in other months by UTC or by a zone applied twice.
    start, end = month_around((now - timedelta(days=150)).astimezone(ZONE))
    edges = {"before": (start, -20), "first of": (start, 20), "last of": (end, -20), "after": (end, 20)}
    for name, (edge, minutes) in edges.items():
        time = edge + timedelta(minutes=minutes)
        nearest = min(
            (n for n, post in enumerate(posts) if not post.case), key=lambda n: abs(posts[n].published - time)
        )
        change(nearest, f"{name} its month" if " " in name else f"just {name} the month", published=time)
    change(220, "sticky")
    change(250, "edited", modified=(now - timedelta(hours=9)).replace(microsecond=0).astimezone(ZONE))
