"""Stories on one happening share an event, and look-alikes do not."""

from datetime import timedelta
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from newsfinder import InputError, Station
from newsfinder.newsroom import NotFound
from newsfinder.store import events

A, B, C, D = (Station(f"https://{key}.test/", key.title(), None, "Seattle", "WA", 47.61, -122.33) for key in "abcd")
FIRE = [
    (
        "Fire destroys Halvorsen's Bakery on Market Street",
        "A fire destroyed Halvorsen's Bakery on Market Street early Saturday. Firefighters said that nobody was hurt, "
        "and that the flames started near an oven.",
    ),
    (
        "Market Street bakery gutted in overnight blaze",
        "Flames gutted Halvorsen's, the bakery that has stood on Market Street for decades, before dawn on Saturday. "
        "Firefighters kept the blaze from spreading.",
    ),
    (
        "Owner vows to rebuild Halvorsen's Bakery after fire",
        "The owner of Halvorsen's Bakery says she will rebuild after Saturday's fire destroyed the Market Street shop "
        "and its ovens.",
    ),
]
OTHER_FIRE = (
    "Fire damages Okafor Tire warehouse on Airport Way",
    "A fire damaged the Okafor Tire warehouse on Airport Way late Friday. Firefighters said that one worker was hurt.",
)


def publish(town, story, at, **fields):
    title, text = (story, None) if isinstance(story, str) else story
    return town.publish(title, text=text, at=at, **fields)


def event_of(town, article):
    return town.entry(article).article.event


def parts(town, *articles):
    """The events, each as the positions of its stories."""
    found = {}
    for number, article in enumerate(articles):
        found.setdefault(event_of(town, article), []).append(number)
    return list(found.values())


@pytest.mark.parametrize("order", list(permutations(range(4)))[::5])
def test_one_fire_is_one_event_and_another_fire_another_in_any_order(town, order):
    stories = list(zip([*FIRE, OTHER_FIRE], (A, B, C, D), strict=True))
    stored = {number: publish(town, *stories[number]) for number in order}
    assert parts(town, *(stored[number] for number in range(4))) == [[0, 1, 2], [3]]
    assert len({article.story for article in stored.values()}) == 4


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fire destroys downtown bakery", "Blaze guts longtime bakery near the waterfront"),
        ("Judge blocks Pier 70 hotel plan", "Hotel project at Pier 70 halted by judge"),
        ("Kelso outlasts Ridgefield in overtime football thriller", "Football: Kelso tops Ridgefield 28-21"),
        ("Teachers approve contract, ending strike", "Strike over: teachers ratify new contract"),
        ("Cyberattack disrupts check-in systems at major European airports", "Cyberattack hits European airports"),
    ],
)
def test_headlines_alone_are_enough(town, one, other):
    assert parts(town, publish(town, one, A), publish(town, other, B)) == [[0, 1]]


@pytest.mark.parametrize(
    ("one", "other", "at", "days"),
    [
        ("City council approves budget", "City council approves next year's budget", "spokane", 0),
        ("Renton City Council approves 2027 budget", "Auburn City Council approves 2027 budget", B, 0),
        ("Driver killed in crash on Highway 99", "Driver killed in crash on Highway 18", B, 0),
        ("Two hurt in rollover crash near Enumclaw", "Rollover crash leaves two hurt outside Marysville", B, 0),
        ("Forecast: rain chances and cool breezy weather", "Forecast: cool breezy weather, rain chances", B, 1),
        ("Kelso football beats Ridgefield", "Kelso football beats Camas", B, 0),
        ("Kelso volleyball sweeps Ridgefield", "Kelso volleyball sweeps Ridgefield again", B, 5),
        ("Lottery Pick 3 winning numbers for March 13", "Lottery Pick 3 winning numbers for March 14", A, 0),
        ("Police reports", "Police reports", A, 0),
        ("Community calendar", "Community calendar", "tacoma", 0),
        ("Dana Whitlock opens pottery studio", "Dana Whitlock named grand marshal", B, 0),
        ("Judge blocks Pier 70 hotel plan", "Judge blocks Pier 70 hotel plan", B, 20),
    ],
)
def test_names_places_numbers_and_time_tell_look_alikes_apart(town, one, other, at, days):
    first = publish(town, one, A, published=town.now - timedelta(days=days))
    assert parts(town, first, publish(town, other, at)) == [[0], [1]]


@pytest.mark.parametrize(("with_text", "least_found"), [(True, 0.95), (False, 0.75)])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_week_of_look_alikes_has_no_wrong_merge(town, with_text, least_found, seed):
    happenings = Path(__file__).with_name("happenings.txt").read_text("utf-8").split("\n\n")[1:]
    lines = [(number, *line.split(" | ")) for number, each in enumerate(happenings) for line in each.splitlines()]
    Random(seed).shuffle(lines)
    stations, monday = dict(zip("abcd", (A, B, C, D), strict=True)), town.now - timedelta(days=6)
    stored = [
        publish(town, (title, text if with_text else None), stations[at], published=monday + timedelta(days=int(day)))
        for _, day, at, title, text in lines
    ]
    found = parts(town, *stored)
    assert [[lines[at][3] for at in part] for part in found if len({lines[at][0] for at in part}) > 1] == []
    assert len(lines) - len(found) >= least_found * (len(lines) - len(happenings))


def test_two_pages_of_one_form_stay_apart_though_each_names_the_other(town):
    text = "Results for King County and Pierce County remain unofficial. Refresh this page as {} County counts votes."
    pages = [publish(town, (f"Election results: {name} County", text.format(name)), A) for name in ("King", "Pierce")]
    assert parts(town, *pages) == [[0], [1]]


def test_two_notices_of_one_coroner_stay_apart(town):
    text = (
        "{}, died at Harborview Medical Center of blunt force injuries, Coroner Dan Bugliosi said. "
        "A vehicle struck the pedestrian at {}."
    )
    one = text.format("Miguel Angel Dejesus, 70", "8:48 p.m. in the 100 block of Liberty Street, near Boylston")
    other = text.format("Marcella Rose Wyant, 83", "6:20 p.m. in the 2400 block of Chew Avenue, near Galer")
    stories = ("Man hit, killed by vehicle; coroner seeks his kin", one), ("Coroner names woman hit by car", other)
    assert parts(town, publish(town, stories[0], A), publish(town, stories[1], B)) == [[0], [1]]


def test_a_follow_up_days_later_joins_its_event(town):
    first = publish(town, FIRE[0], A, published=town.now - timedelta(days=4))
    assert parts(town, first, publish(town, FIRE[2], A)) == [[0, 1]]


def test_what_a_station_always_says_does_not_join_its_stories(town):
    notice = "Subscribe to the Cedar Valley Courier, the Cedar Valley newspaper, for unlimited Cedar Valley coverage."
    subjects = "otters library potholes tuba orchard ferry chess quilts bridge salmon tennis mural".split()
    stored = [publish(town, (f"Cedar Valley {subject}", notice), A) for subject in subjects]
    assert len(parts(town, *stored)) == len(subjects)


def test_copies_share_an_event_whatever_their_headlines(town, wire):
    first = publish(town, ("Regulators propose limits on lead in school water", "\n".join(wire)), A)
    copy = publish(town, ("Districts would get five years to test every fountain", "\n".join(wire[:6])), "spokane")
    assert copy.story == first.story
    assert parts(town, first, copy) == [[0, 1]]


def test_the_id_of_a_story_that_turns_out_to_be_a_copy_leads_to_the_event(town, room, wire):
    first = publish(town, ("Regulators propose limits on lead in school water", "\n".join(wire)), A)
    bare = publish(town, "Doctors warn that no amount is safe", B)
    old = bare.event
    assert old != first.event
    publish(town, (bare.title, "\n".join(wire)), B, url=bare.url)
    assert room.events.get(old).event == first.event == event_of(town, bare)


def test_ids_stay_valid_when_a_story_joins_two_events(town, room):
    one = publish(town, "Halvorsen's Bakery destroyed by fire", A)
    other = publish(town, "Market Street closed as crews battle early blaze", B)
    assert one.event != other.event
    both = publish(town, "Market Street closed as crews battle early fire that destroyed Halvorsen's Bakery", C)
    assert {room.events.get(old.event).event for old in (one, other, both)} == {one.event}
    assert len(room.events.get(other.event).articles) == 3


def test_a_story_that_is_rewritten_about_something_else_leaves_its_event(town, room):
    first, *rest = (publish(town, story, at) for story, at in zip(FIRE, (A, B, C), strict=True))
    publish(town, OTHER_FIRE, A, url=first.url)
    assert parts(town, first, *rest) == [[0], [1, 2]]
    assert {article.id for article in room.events.get(rest[0].event).articles} == {article.id for article in rest}


def test_a_split_outlasts_later_stories_and_edits(town, room):
    first, second = publish(town, FIRE[0], A), publish(town, FIRE[1], B)
    new = room.events.split(second.url, user="ana")
    third = publish(town, FIRE[2], C)
    publish(town, (FIRE[0][0], FIRE[1][1] + " More soon."), B, url=second.url)
    assert (event_of(town, first), event_of(town, second)) == (first.event, new)
    assert new != first.event
    assert event_of(town, third) in (first.event, new)


def test_the_rest_keep_the_id_when_the_first_story_is_split_off(town, room):
    first, second = publish(town, FIRE[0], A), publish(town, FIRE[1], B)
    new = room.events.split(first.id, user="ana")
    assert [article.id for article in room.events.get(first.event).articles] == [second.id]
    assert [article.id for article in room.events.get(new).articles] == [first.id]
    with pytest.raises(InputError, match="of its own already"):
        room.events.split(first.id, user="ana")


def test_a_join_outlasts_later_stories_and_both_ids_lead_to_it(town, room):
    one, other = publish(town, FIRE[0], A), publish(town, OTHER_FIRE, B)
    assert room.events.join(one.url, other.event, user="ana") == one.event
    publish(town, FIRE[1], C)
    publish(town, (OTHER_FIRE[0], OTHER_FIRE[1] + " The cause is unknown."), B, url=other.url)
    assert event_of(town, one) == event_of(town, other) == room.events.get(other.event).event == one.event
    with pytest.raises(NotFound, match="no event"):
        room.events.join(one.event, "nothing", user="ana")


def test_an_event_keeps_its_id_and_grows_past_the_number_that_is_sorted_together(town, room):
    stations = [Station(f"https://s{n}.test/", f"S{n}", None, "Seattle", "WA", 47.61, -122.33) for n in range(45)]
    stored = [publish(town, FIRE[n % 3][0], at) for n, at in enumerate(stations)]
    assert {event_of(town, article) for article in stored} == {stored[0].event}


def test_an_event_outlives_the_story_that_began_it(town, room):
    first, second = publish(town, FIRE[1], A), publish(town, FIRE[0], B)
    room.stories.delete(first.id, user="ana")
    third = publish(town, FIRE[2], C)
    assert event_of(town, second) == third.event == events.resolve(room.store, first.event) == first.event


@pytest.mark.parametrize(
    "title", [None, "", "!!!", "1" * 5000, "火灾烧毁了市中心的面包店", "- | -", "x " * 5000, "²½ ①"]
)
def test_any_headline_gets_an_event(town, title):
    assert publish(town, (title, title), A, published=None).event
    assert publish(town, (title, None), B).event


def test_the_work_for_a_story_does_not_grow_with_the_store(town, room):
    def steps(number):
        counted = []
        room.store.connection.set_progress_handler(lambda: counted.append(1), 10)
        publish(town, f"Police investigate downtown shooting on Route {number}", A)
        room.store.connection.set_progress_handler(None, 0)
        return len(counted)

    with room.store.write():
        cost = [steps(number) for number in range(300)]
    assert sum(cost[-20:]) < 1.2 * sum(cost[40:60])
