"""`newsfinder import`."""

import gzip
import io
import json
from datetime import timedelta
from types import SimpleNamespace

import pytest

from newsfinder.geo.places import look_up
from newsfinder.newsroom.importing import Importer
from newsfinder.publish.formats import WRITERS
from newsfinder.store import Store, stories
from newsfinder.store.query import Query

CAFE = {"url": "https://gazette.test/news/cafe", "title": "Café opens", "city": "Kent", "state": "WA"}
LEVY = CAFE | {"url": "https://gazette.test/news/levy", "title": "Voters pass the school levy"}
CSV = (
    "url,title,published,authors,city,state,latitude,longitude\n"
    "https://gazette.test/news/cafe,Café opens,2026-03-14,Zoë Diaz; Al Roe,Kent,WA,47.38,-122.23\n"
)


def lines(store):
    return [article.line() for article in stories.select(store, Query(include_removed=True))]


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def load(town, tmp_path):
    def run(content, store=town.room.store):
        path, problems = tmp_path / "stories", []
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        importer = Importer(store, problems.append, town.now)
        list(importer.run([path]))
        problems = [problem.removeprefix(str(path)).lstrip(", ") for problem in problems]
        return SimpleNamespace(counts=dict(importer.counts), problems=problems, lines=lines(store))

    return run


def test_an_address_and_a_title_are_enough(load):
    [line] = load(json_lines({"url": "https://www.kuow.org/stories/levy?utm_source=x", "title": LEVY["title"]})).lines
    assert (line["url"], line["city"], line["partial"]) == ("https://www.kuow.org/stories/levy", "Seattle", True)
    assert "taxes" in line["tags"]


def test_station_url_names_the_station_of_a_story_on_another_host(load):
    [line] = load(json_lines({"url": "https://cdn.test/a", "title": "A", "station_url": "https://kuow.org"})).lines
    assert (line["station"][:4], line["city"]) == ("KUOW", "Seattle")


def test_a_headline_loses_its_stations_name_and_midnight_is_a_bare_day(load):
    given = CAFE | {"title": "Café opens on Main | Kent Gazette", "station": "Kent Gazette"}
    levy, cafe = load(
        json_lines(given | {"published": "2026-03-14T00:00:00-07:00"}, LEVY | {"published": "2026-03-14 00:01"})
    ).lines
    assert (cafe["title"], cafe["date_precision"], levy["date_precision"]) == ("Café opens on Main", "day", "time")


@pytest.mark.parametrize(
    ("dates", "days"),
    [
        (["2/3/2026 6:30 PM", "14/2/2026"], ["03-02", "02-14"]),
        (["02/03/26", "2/14/2026"], ["02-14", "02-03"]),
        (["02-03-2026", "2026-01-20", "1/1/2026"], ["01-20", "01-01"]),
        (["02.03.2026"], ["03-02"]),
    ],
)
def test_a_files_own_dates_say_whether_the_day_comes_first(load, dates, days):
    done = load(
        json_lines(*({"url": f"{CAFE['url']}{n}", "title": f"No. {n}", "date": d} for n, d in enumerate(dates)))
    )
    assert [line["published"][5:10] for line in done.lines] == days
    advice = "line 1: 02-03-2026 could be two days; give --dates month-first or --dates day-first"
    assert done.problems == [advice] * (len(dates) - len(days))


def test_an_option_says_the_order_of_day_and_month(cli, tmp_path):
    (tmp_path / "a.csv").write_text("url,title,date\nhttps://gazette.test/a,Caf\0e opens,2/3/2026\n")
    assert (cli("import", "a.csv").returncode, cli("import", "a.csv", "--dates", "day-first").returncode) == (2, 0)
    assert cli("export", "--fields", "title,published").stdout.startswith(
        '{"title": "Cafe opens", "published": "2026-03-02'
    )


def test_a_second_import_changes_nothing_and_undoes_no_later_correction(load, town):
    file = json_lines(CAFE | {"text": "It sells tea."}, LEVY)
    first = load(file)
    again = load(file)
    assert (first.counts, again.counts, again.lines) == ({"new": 2}, {"unchanged": 2}, first.lines)
    town.now += timedelta(hours=1)
    assert load(json_lines(CAFE | {"text": "It sells coffee."})).counts == {"updated": 1}
    assert "It sells coffee." in [line["text"] for line in load(file).lines]


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ('{"url": "https://gazette.test/a", "title": "Cut', "it is not valid JSON"),
        ('{"title": "No address"}', "it has no url"),
        ('{"url": "https://gazette.test/a"}', "it has no title"),
        ('{"url": "javascript:alert(1)", "title": "A"}', "url: "),
        ('{"url": "https://gazette.test/a", "title": "A", "published": "soon"}', "published: 'soon' is not a date"),
        ('{"url": "https://gazette.test/a", "title": "A", "latitude": 47}', "it has only one of latitude"),
        ('{"url": "https://gazette.test/a", "title": "A", "kind": "obit"}', "kind: 'obit' is unknown"),
        ("42", "it is not a JSON object"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_kept(load, bad, said):
    done = load(json_lines(CAFE) + f"\n{bad}\n" + json_lines(LEVY))
    assert done.counts == {"new": 2, "unreadable": 1}
    assert done.problems[0].startswith(f"line 3: {said}")


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        gzip.compress(CSV.encode()),
        CSV.encode("cp1252"),
        CSV.encode("utf-16"),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t").replace("2026-03-14", "March 14, 2026").replace("-122", "−122"),
        "Stories of March\n\n" + CSV.replace("url,title,published", "Link, Headline ,DATE") + ",,,,,,,\n",
    ],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(load, content):
    done = load(content)
    [line] = done.lines
    assert (done.problems, line["title"], line["authors"]) == ([], "Café opens", ["Zoë Diaz", "Al Roe"])
    assert (line["published"], line["date_precision"]) == ("2026-03-14T00:00:00-07:00", "day")
    assert (line["latitude"], line["longitude"]) == (47.38, -122.23)


def test_an_open_quotation_mark_costs_only_its_own_row(load):
    done = load('url,title\nhttps://gazette.test/a,"Open\nhttps://gazette.test/b,Kept\n')
    assert done.problems == ["line 2: a quotation mark is not closed or not doubled"]
    assert [line["title"] for line in done.lines] == ["Kept"]


def test_a_gzip_file_that_is_cut_short_says_so(load):
    done = load(gzip.compress(json_lines(CAFE, LEVY).encode())[:-9])
    assert "is cut short or damaged" in done.problems[0]


def test_a_file_of_news_please_is_read(load):
    record = {
        **{"url": CAFE["url"], "title": CAFE["title"], "authors": ["Al Roe"], "maintext": "It sells tea."},
        **{"date_publish": "2026-03-14 18:30:00", "date_download": "2026-03-15 01:00:00", "date_modify": "None"},
        **{"description": "A new café.", "image_url": "https://gazette.test/a.jpg", "language": "en"},
    }
    [line] = load(json.dumps(record, indent=4)).lines
    assert (line["text"], line["summary"], line["image"]) == ("It sells tea.", "A new café.", record["image_url"])
    assert (line["published"], line["fetched"]) == ("2026-03-14T18:30:00+00:00", "2026-03-15T01:00:00+00:00")


def test_a_suppressed_story_stays_out(load, room):
    room.stories.suppress(CAFE["url"], user="ana")
    assert load(json_lines(CAFE, LEVY)).counts == {"new": 1, "suppressed": 1}


def test_an_exported_line_keeps_a_broad_tag_without_the_narrow_one_that_its_words_give(load, town, room, tmp_path):
    town.publish("Firefighters put out a house fire")
    [line] = lines(room.store)
    assert {"fires", "public-safety"} <= set(line["tags"])
    with Store(tmp_path / "new" / "newsfinder.db") as new:
        [imported] = load(json.dumps(line | {"tags": ["public-safety"]}).encode(), new).lines
    assert imported["tags"] == ["public-safety"]


@pytest.mark.parametrize("format", ["jsonl", "json", "csv"])
def test_an_export_gives_the_same_lines_from_a_new_home(load, town, room, wire, tmp_path, format):
    publish = town.publish
    first = publish("New limits on lead", text="\n\n".join(wire), syndicated=True, categories=["Nation"])
    publish("Lead limits for schools", at="tacoma", text="\n\n".join(wire), syndicated=True)
    other = publish("=1+1, says the mayor", at="spokane", text="CHENEY, Wash. — The mayor spoke.", authors=["Zoë"])
    moved = publish("Ferry returns", published=town.now - timedelta(days=1), image="https://sound.test/a.jpg")
    publish("Ferry returns", id=moved.id, url="https://sound.test/ferry", published=moved.published)
    publish("No date", published=None)
    room.events.join(first.id, other.id, user="ana")
    room.stories.geotag(moved.id, look_up("Bremerton, WA"), user="ana")
    room.stories.add("https://elsewhere.test/tip", "From an editor", user="ana", published=town.now)
    town.intake.remove(other.id, town.now)
    before, file = lines(room.store), io.BytesIO()
    writer = WRITERS[format](file)
    for line in before:
        writer.write(line)
    writer.finish()
    with Store(tmp_path / "new" / "newsfinder.db") as new:
        assert load(file.getvalue(), new).lines == before
        assert [each.id for each in stories.select(new, Query(about=look_up("Bremerton, WA").area.key))] == [moved.id]
    assert load(file.getvalue()).lines == before


def test_the_command_reads_folders_and_standard_input(cli, tmp_path):
    (tmp_path / "data" / "2026").mkdir(parents=True)
    (tmp_path / "data" / "2026" / "cafe.json").write_text(json.dumps(CAFE))
    done = cli("import", "data", "-", input=json_lines(LEVY) + "{oops\n")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, "Imported 2 new stories, 1 left out as unreadable.")
    (tmp_path / "names.csv").write_text("name,age\nAl,3\n")
    done = cli("import", "names.csv")
    assert (done.returncode, "with a column named url and one named title" in done.stderr) == (2, True)
