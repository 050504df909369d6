import json
from datetime import UTC, datetime
from hashlib import md5
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfinder.config import Storage, load_config
from newsfinder.errors import NewsfinderError
from newsfinder.items import Article
from newsfinder.publish.newsplease import newsplease_record
from newsfinder.publish.raw_html import RawPages, page_path

STARTED = datetime(2026, 3, 4, 23, 59, tzinfo=UTC)
NOW = datetime(2026, 3, 5, 0, 1, tzinfo=UTC)
URL = "https://www.sport.bugle.co.uk/news/local/cup-final.html?page=2"


def digest(text):
    return md5(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (Storage().template, "data/2026/03/04/sport.bugle.co.uk/news_local_cup-final_1772668860.html"),
        ("%time_download(%d %H:%M)_%timestamp_execution", "05 00_01_1772668740"),
        ("%domain(99)/%subdomains(3)/%url_file_name(3)", "bugle.co.uk/spo/cup"),
        ("%md5_domain(6)", digest("bugle.co.uk")[:6]),
        ("%appendmd5_url_file_name(9)-%appendmd5_url_file_name(8)", "cup-final-" + digest("cup-final")[:8]),
        ("./data/%max_url_file_name.html", "data/cup-final.html"),
    ],
)
def test_the_template(template, expected):
    assert page_path(Storage(template=template), URL, STARTED, NOW) == expected


def test_long_parts_are_cut_and_marked():
    folder, name = "f" * 100, "n" * 300
    path = Path(page_path(Storage(working_path="/saved"), f"https://bugle.test/{folder}/{name}", STARTED, NOW))
    assert len(str(path)) == 259
    assert path.name.startswith(f"{'f' * 27}_{digest(folder)}_nnn")
    assert path.name.endswith(f"n_{digest(name)}_1772668860.html")


def test_relative_paths(configured):
    assert page_path(Storage(template="./a", format_relative_path=False), URL, STARTED, NOW) == "./a"
    Path("conf").mkdir()
    Path("conf/config.cfg").write_text("[Files]\nrelative_to_start_processes_file = False\nlocal_data_directory = ./a")
    assert page_path(load_config(Path("conf")).storage, URL, STARTED, NOW) == "conf/a"


pieces = st.lists(st.sampled_from(["/", "..", ".", "\\", "~", "%2e", "%domain(9)", "é" * 200, "a", ":", "\0", "*"]))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pieces.map("".join), st.sampled_from([Storage().template, "%url_directory_string(2)/%url_file_name(300)"]))
def test_no_address_leads_out_of_the_folder(folder, path, template):
    storage, url = Storage(template=template), f"https://bugle.test/{path}"
    assert folder in Path(page_path(storage, url, STARTED, NOW)).resolve().parents


def test_a_page_and_its_json():
    article = Article(URL, title="Año nuevo", fetched=NOW)
    RawPages(Storage(json=True), STARTED, Path("kept")).save(article, b"<p>\xf1", NOW)
    assert article.html_path.startswith("kept/data/2026/")
    assert Path(article.html_path).read_bytes() == b"<p>\xf1"
    beside = Path(article.html_path + ".json").read_text(encoding="utf-8")
    assert "Año" in beside
    assert json.loads(beside)["localpath"] == article.html_path


def test_addresses_that_share_a_path_keep_their_own_pages():
    pages = RawPages(Storage(html=True), STARTED)
    articles = [Article(f"https://bugle.test/story.php?id={number}") for number in range(3)]
    for article in articles:
        pages.save(article, article.url.encode(), NOW)
    assert [Path(article.html_path).read_text() for article in articles] == [article.url for article in articles]


def test_a_folder_that_cannot_be_made():
    Path("kept").touch()
    with pytest.raises(NewsfinderError, match="cannot save pages in kept"):
        RawPages(Storage(), STARTED, Path("kept")).save(Article(URL), b"", NOW)


def test_news_please_fields():
    article = Article(
        URL,
        title="Cup final",
        summary="",
        text="They won.",
        language="en",
        published=datetime.fromisoformat("2026-03-04T18:30-08:00"),
        fetched=NOW,
        station_url="https://www.bugle.co.uk/",
        page_title="Cup final | Bugle",
        html_path="data/cup.html",
    )
    assert newsplease_record(article) == {
        "authors": [],
        "date_download": "2026-03-05 00:01:00",
        "date_modify": "2026-03-05 00:01:00",
        "date_publish": "2026-03-05 02:30:00",
        "description": None,
        "filename": "cup.html",
        "image_url": None,
        "language": "en",
        "localpath": "data/cup.html",
        "maintext": "They won.",
        "source_domain": "bugle.co.uk",
        "title": "Cup final",
        "title_page": "Cup final | Bugle",
        "title_rss": None,
        "url": URL,
    }


def test_a_day_stays_that_day():
    article = Article(URL, published=datetime.fromisoformat("2026-03-04T00:00+10:00"), date_precision="day")
    assert newsplease_record(article)["date_publish"] == "2026-03-04 00:00:00"
