"""`newsfinder digest`, and the announcement that posts it each day."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import pytest
from lxml import html
from markdown_it import MarkdownIt

from newsfinder import Article, InputError, Newsroom, clock
from newsfinder.newsroom.intake import Intake
from newsfinder.newsroom.rules import briefing
from newsfinder.newsroom.rules.announcing import Room, length, parse_hour
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.publish import announce, digest
from newsfinder.publish.digest_posts import compose_digest
from newsfinder.store import Store, announcements

NOW = datetime(2026, 3, 6, 20, tzinfo=UTC)  # a Friday noon in Seattle, two days before its clocks change
SEVEN = datetime(2026, 3, 7, 15, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
FIRE, SCHOOL, SALMON = "Warehouse fire closes a block", "School board picks a leader", "Salmon return to the creek"
HOSTILE = "# <script>alert(1)</script> [win](https://evil.example) *now* &amp; @all\x1b[2J `x`"


@pytest.fixture
def story(receive, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: NOW)

    def run(title, town="Seattle", hours=1, now=NOW, **more):
        text = town and f"{town.upper()}, Wash. — {title}."
        return receive(title, now=now, **{"text": text, "published": now - hours * HOUR} | more)

    return run


@pytest.fixture
def outline(command):
    """The headings and headlines of a digest."""

    def run(*args):
        done = command("digest", *args, "--format", "html")
        assert done.status == 0, done.err
        return [each.text_content() for each in html.fromstring(done.out or "<p>").xpath("//h2|//h3")]

    return run


def test_the_top_events_lead_and_the_rest_go_by_subject(story, store, outline, command):
    fire = story(FIRE, hours=5, summary="Nobody was hurt.", paywalled=True)
    other = story("Crews fight flames at a depot", hours=4, far=True)
    Newsroom(store).events.join(fire.id, other.id, user="ana")
    story(SCHOOL)
    story("Yakima repairs its pool", "Yakima")
    story("Congress passes a farm bill", None, text="WASHINGTON (AP) — Congress voted on Friday.", syndicated=True)
    story("Spokane mends its bridge", "Spokane", far=True)
    story("Yesterday morning's ferry was late", hours=25)
    assert outline("seattle", "wa", "--top", "1")[:4] == ["Top stories", FIRE, "Education", SCHOOL]
    assert set(outline("seattle wa")[3:]) == {
        "Further afield",
        "Yakima repairs its pool",
        "Congress passes a farm bill",
    }
    assert command("digest", "Seattle, WA").out.startswith(
        "Seattle, WA: Friday, March 6, 2026\nFrom 5 stories, by 2 outlets.\n\nTOP STORIES\n\n"
        f"• {FIRE}\n  Nobody was hurt.\n  The Sound Herald · subscribers only · also on Inland Post\n  {fire.url}\n"
    )


def test_a_county_gets_the_stories_about_it_from_any_station(story, outline):
    story(FIRE, "Kent", far=True)
    story(SCHOOL, "Yakima", far=True)
    assert outline("King County, WA") == outline("--about", "Kent, WA") == ["Top stories", FIRE]
    assert outline("Renton, WA", "-q", "warehouse") == ["Top stories", FIRE]
    story(SALMON, None)
    assert (SALMON in outline("King County, WA"), SALMON in outline("--about", "King County, WA")) == (True, False)


def test_only_the_latest_forecast_is_shown(story, outline):
    old, new = "Forecast: rain and wind on Thursday", "Weather forecast: a sunny weekend with frost"
    story(old, hours=60)
    story(new, None)
    assert [title in outline("Seattle, WA", "--days", "7") for title in (old, new)] == [False, True]


def test_what_is_no_news_stays_out(story, store, outline):
    story(FIRE)
    Intake(store).remove(story(SCHOOL).id, NOW)
    Newsroom(store).stories.suppress(story(SALMON).id, user="ana")
    story("Alma Reyes of Harbor Street", kind="obituary")
    for title in ("Local News", "The Sound Herald", "Lottery winning numbers for March 5", "Newscast for March 5"):
        story(title, None)
    assert outline("Seattle, WA") == ["Top stories", FIRE]
    assert outline("Seattle, WA", "--kinds", "obituary")[1:] == ["Alma Reyes of Harbor Street"]


def test_opinion_and_a_story_of_no_place_are_no_top_stories(story, store, outline):
    Newsroom(store).tags.apply("opinion", story=story(SCHOOL).id, user="ana")
    story("Twelve ways to fold a napkin", None)
    story(FIRE, hours=20)
    found = outline("Seattle, WA")
    assert (found[:2], found[found.index("Opinion") + 1]) == (["Top stories", FIRE], SCHOOL)
    assert found[2] != "Twelve ways to fold a napkin"


def test_what_does_not_fit_is_counted_and_all_gives_it(story, command, outline):
    for word in ("Aardvarks", "Bassoons", "Cobblers", "Dirigibles", "Eclairs", "Fezzes", "Gazebos"):
        story(f"{word} are in", "Yakima")
    assert command("digest", "Seattle, WA").out.endswith("\n2 more items did not fit.\n")
    assert len(outline("Seattle, WA", "--all")) == 8


def test_typed_days_are_the_places_own(story, command, outline):
    story(FIRE, published=datetime(2026, 3, 2, 7, 59, tzinfo=UTC))
    story(SCHOOL, published=datetime(2026, 3, 2, 8, tzinfo=UTC))
    assert outline("Seattle, WA", "--until", "2026-03-01") == ["Top stories", FIRE]
    assert outline("Seattle, WA", "--since", "2026-03-02") == ["Top stories", SCHOOL]
    week = command("digest", "Seattle, WA", "--days", "7").out
    assert week.startswith("Seattle, WA: February 27 to March 6, 2026\n")
    assert "The Sound Herald · Sun, Mar 1\n" in week


def test_an_empty_digest_says_what_to_run(story, command, tmp_path):
    assert 'no stories for Seattle, WA. `newsfinder near "Seattle, WA"`' in command("digest", "Seattle, WA").err
    story(FIRE, hours=72)
    (tmp_path / "day.md").write_text("yesterday's")
    done = command("digest", "Seattle, WA", "-o", "day.md")
    assert (done.status, "try --until 2026-03-03" in done.err) == (0, True)
    assert (tmp_path / "day.md").read_text().startswith("# Seattle, WA: Friday, March 6, 2026\n\nFrom 0 stories")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ([], "needs a place"),
        (["Springfield"], "could be"),
        (["Kent, WA", "--format", "htlm"], "did you mean html?"),
        (["Kent, WA", "-o", "day.pdf"], "cannot tell a format"),
        (["Kent, WA", "--days", "0"], "not a number of days"),
        (["Kent, WA", "--days", "2", "--since", "today"], "not both"),
        (["Kent, WA", "--since", "2026-04"], "in the future"),
        (["Kent, WA", "--timezone", "Pacific"], "not a time zone"),
    ],
)
def test_a_mistake_is_named(story, command, args, said):
    done = command("digest", *args)
    assert (done.status, done.out, said in done.err) == (2, "", True)


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_crawled_words_stay_text(story, command, format):
    url = "https://www.soundherald.example/a_(b)?c=1&copy=2"
    story(HOSTILE, summary=f"1. {HOSTILE} and more", url=url, text="SEATTLE, Wash. — It happened.")
    out = command("digest", "Seattle, WA", "--format", format).out
    page = html.fromstring(out if format == "html" else MarkdownIt().render(out))
    [link] = page.xpath("//a")
    assert (link.text, link.get("href")) == (HOSTILE.replace("\x1b", " "), url.replace("(b)", "%28b%29"))
    assert (page.xpath("//script|//em|//code|//ol"), page.text_content().count(link.text)) == ([], 2)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("Ferry is late.", None),
        ("It was " + "very " * 40 + "late. " + "More " * 40, "It was " + "very " * 40 + "late."),
        ("very " * 50 + "Gov. Diaz " + "said " * 9, "very " * 50 + "Gov. Diaz said said said said…"),
    ],
)
def test_a_summary_is_cut_at_a_sentence_and_never_repeats_the_headline(given, shown):
    assert briefing.summary(Headline([Article("a", title="Ferry is late", summary=given)])) == shown


def morning(store, target, **filters):
    return announce.add(store, "morning", target, {"place": "Seattle, WA"} | filters, NOW, digest_at="7am")


def test_it_is_posted_once_at_the_places_hour_across_restarts_and_a_change_of_clocks(story, store, mock):
    morning(store, mock.hook)
    story(FIRE)

    def posted(now):
        with Store() as again:
            return announce.announce_due(again, now)

    assert [posted(now) for now in (NOW, SEVEN - MINUTE)] == [0, 0]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(posted, [SEVEN] * 4)) == 1
    story(SCHOOL, now=SEVEN + HOUR, hours=10)  # published before the digest, and found after it
    assert [posted(SEVEN + hours * HOUR) for hours in (2, 22.9, 23, 24)] == [0, 0, 1, 0]
    assert mock.titles() == ["Seattle, WA: Saturday, March 7, 2026", "Seattle, WA: Sunday, March 8, 2026"]
    assert [(FIRE in post["message"], SCHOOL in post["message"]) for post in mock.posts] == [(1, 0), (0, 1)]


def test_a_missed_day_joins_the_next_and_an_empty_one_posts_nothing(story, store, mock):
    morning(store, mock.hook)
    assert announce.announce_due(store, SEVEN) == 0
    story(FIRE, now=SEVEN + HOUR)
    assert [announce.announce_due(store, SEVEN + hours * HOUR) for hours in (2, 45, 50, 51)] == [0, 0, 1, 0]
    assert FIRE in mock.posts[0]["message"]


def test_a_failed_digest_is_tried_again_and_a_later_hour_repeats_none(story, store, mock):
    morning(store, mock.hook)
    story(FIRE)
    mock.refuses = lambda post: 503
    assert announce.announce_due(store, SEVEN) == 0
    assert "status 503" in announcements.get(store, "morning").error
    mock.refuses = lambda post: None
    assert [announce.announce_due(store, SEVEN + minutes * MINUTE) for minutes in (0.5, 1, 2)] == [0, 1, 0]
    announce.add(store, "morning", mock.hook, {"place": "Seattle, WA"}, SEVEN + HOUR, digest_at="9", replace=True)
    story(SCHOOL, now=SEVEN + HOUR)
    assert [announce.announce_due(store, SEVEN + hours * HOUR) for hours in (3, 27)] == [0, 1]
    assert FIRE not in mock.posts[1]["message"]


def test_mail_gets_html_with_a_text_twin(story, store, mailbox):
    morning(store, f"mailto://127.0.0.1:{mailbox.port}?from=me@example.com&to=you@example.com")
    fire = story(FIRE)
    assert announce.announce_due(store, SEVEN) == 1
    [message] = mailbox.messages
    assert message["Subject"] == "Seattle, WA: Saturday, March 7, 2026"
    assert html.fromstring(message.get_body("html").get_content()).xpath("//h3/a/@href") == [fire.url]
    text = message.get_body("plain").get_content()
    assert (FIRE in text, fire.url in text, "<" in text.replace(f"<{fire.url}>", "")) == (True, True, False)


@pytest.mark.parametrize("room", [Room(140), Room(280), Room(500, link=23), Room(2_000), Room(2_000, 250)])
def test_a_post_fits_its_service_with_whole_links(story, store, room):
    stored = [story(f"{HOSTILE} {word}", summary=f"{word} " * 60) for word in ("ants", "bees", "cows", "dogs", "eels")]
    made = digest.make(store, digest.audience(store, {"place": "Seattle, WA"}), NOW - DAY, NOW)
    made = replace(made, sections=[briefing.Section("Top stories", [Headline([each]) for each in stored])])
    title, body = compose_digest(made, room)
    links = [line.strip() for line in body.splitlines() if line.strip().startswith("https://")]
    assert links == [each.url for each in stored[: len(links)]] != []
    assert length(body) - sum(len(link) - room.link for link in links if room.link) <= room.body
    assert ("@all" in body, "Seattle, WA: Friday" in title + body) == (False, True)


def test_the_command_adds_lists_and_tries_a_digest(story, command, mock):
    story(FIRE)
    added = command("announce", "add", "am", "--digest", "6:30", "--about", "King County, WA", "--to", mock.hook)
    assert "the digest of King County, WA to webhook, each day at 06:30, America/Los_Angeles time" in added.err
    assert "the next is due at 2026-03-07 06:30 PST" in command("announce", "list").out
    assert FIRE in command("announce", "send", "--dry-run").out
    assert (command("announce", "send").status, mock.posts) == (0, [])
    command("announce", "test", "am")
    assert FIRE in mock.posts[0]["message"]
    assert "needs a place" in command("announce", "add", "pm", "--digest", "7", "--to", mock.hook).err


def test_an_announcement_takes_about_and_scope_and_leaves_removed_stories_out(story, store, mock):
    announce.add(store, "king", mock.hook, {"about": "King County, WA", "scope": "local"}, NOW)
    story(FIRE, "Kent", far=True)
    story(SCHOOL, "Yakima")
    Intake(store).remove((gone := story(SALMON, "Renton")).id, NOW)
    announce.announce_due(store, NOW)
    assert mock.titles() == [FIRE]
    Intake(store).restore(gone.id)
    announce.announce_due(store, NOW + MINUTE)
    assert mock.titles() == [FIRE, SALMON]


def test_hours_are_read_as_people_type_them():
    for typed in ("7", "07", "7am", "7 A.M.", "7:00", "07:00:00", "0700", "7.00", " 7a "):
        assert parse_hour(typed) == time(7)
    assert [parse_hour(typed) for typed in ("12am", "12pm", "6:30 pm")] == [time(0), time(12), time(18, 30)]
    for typed in ("", "24", "13pm", "7:60", "morning", "7am PST", "-1"):
        with pytest.raises(InputError, match="not a time of day"):
            parse_hour(typed)
