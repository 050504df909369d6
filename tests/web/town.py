"""A made-up week of news around Missoula: invented outlets and stories, at real towns."""

import csv
from datetime import timedelta
from random import Random

from newsfinder import Article, Station, clock
from newsfinder.geo.places import look_up
from newsfinder.newsroom.intake import Intake
from newsfinder.web.region import Region

WORDS = "people week plan year group often later still about many took made said the a of and to with near".split()
MISSOULA = Region(look_up("Missoula, MT"), 30)


def _station(host, name, town):
    place = look_up(town)
    return Station(f"https://{host}.example/", name, None, place.city, place.state, place.latitude, place.longitude)


LANTERN = _station("lantern", "Five Valleys Lantern", "Missoula, MT")
RADIO = _station("riverbend", "Riverbend Radio", "Missoula, MT")
BUGLE = _station("bugle", "Sapphire Bugle", "Stevensville, MT")
POST = _station("millpond", "Millpond Post", "Frenchtown, MT")
COURIER = _station("jocko", "Jocko Courier", "Arlee, MT")
FAR = _station("rimrock", "Rimrock Reader", "Billings, MT")
STATIONS = (LANTERN, RADIO, BUGLE, POST, COURIER, FAR)

# Station, hours ago, headline, summary, picture.
STORIES = (
    (
        LANTERN,
        0.4,
        "City council backs a footbridge to join the two river trails",
        "The span would close the last gap in a nine-mile bike path. Work could start in May if a state grant comes "
        "through, the mayor said.",
        "bridge",
    ),
    (
        BUGLE,
        2,
        "Snowfall closes the pass near Lolo; plows expect to break through by noon",
        "A winter storm left fourteen inches overnight, and the road closure has parked forty trucks at the summit.",
        "snow",
    ),
    (
        POST,
        3,
        "Old mill site in Bonner to become 120 affordable homes",
        "A land trust will keep the brick boiler house as a hall. A third of the affordable housing is set aside for "
        "teachers and nurses.",
        "houses",
    ),
    (
        RADIO,
        5,
        "Night buses return on three routes after a two-year pause",
        "The transit agency has hired eleven drivers, and bus service will run until midnight from February.",
        None,
    ),
    (
        COURIER,
        8,
        "School board adds a greenhouse, and pupils will grow the lunch salad",
        "The school district expects its first lettuce before spring break.",
        "fields",
    ),
    (
        LANTERN,
        20,
        "Elk herd winters on a hill near Clinton again",
        "Wildlife officers ask walkers to keep dogs off the south slope until March.",
        "hills",
    ),
    (BUGLE, 30, "Library in Florence forgives every overdue fine", "One atlas came back after 31 years.", None),
    (FAR, 6, "Rail depot reopens as a farmers market", "Sixty stalls have signed up for the first season.", None),
)
AGENCY_TITLE = "State lawmakers reach a deal on property tax rebates"


def story(station, title, hours_ago=1, *, seed=None, **fields):
    slug = "-".join("".join(c for c in title.lower() if c.isalnum() or c == " ").split()[:8])
    fields = {
        "url": f"{station.url}news/{slug}",
        "published": clock.now() - timedelta(hours=hours_ago),
        "date_precision": "time",
        "text": "Whole text. " + " ".join(Random(seed or title).choices(WORDS, k=200)),
        "language": "en",
    } | fields
    return Article(title=title, **fields)


def receive(store, station, article, *, since=None):
    Intake(store).receive(article, station, feed_url=f"{station.url}feed", since=since, now=clock.now())
    return article


def publish(store, station, title, hours_ago=1, **fields):
    """However old it is, the story is accepted unless its feed's policy says otherwise."""
    article = story(station, title, hours_ago, **fields)
    return receive(store, station, article, since=article.published)


def fill(store):
    for station, hours, title, summary, picture in STORIES:
        publish(store, station, title, hours, summary=summary, image=picture and f"{station.url}{picture}.svg")
    for station in (BUGLE, LANTERN, POST):
        summary = "Most homeowners would get about $400 under the plan, which goes to the governor next week."
        publish(store, station, AGENCY_TITLE, 1, seed="agency", summary=summary, syndicated=True)


def stations_file(path):
    columns = ("url", "name", "city", "state", "latitude", "longitude")
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *([getattr(each, name) for name in columns] for each in STATIONS)])
    return path
