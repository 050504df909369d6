"""newscrawler.cfg and input_data.hjson."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scrapy.settings import default_settings

from newsfinder import paths
from newsfinder.config import DateFilter, index_sites, load_config, load_sites
from newsfinder.config.defaults_file import KEYS
from newsfinder.config.site_list import KEYS as SITE_KEYS
from newsfinder.errors import InputError

FORMS = Path(__file__).parent / "forms"


def at(text):
    return datetime.fromisoformat(text).astimezone(UTC)


def test_the_2016_form():
    config = load_config(FORMS / "2016" / "newscrawler.cfg")
    whole, feed = load_sites(None, config)
    assert (whole.urls, whole.chain()) == (("http://www.bugle.test/",), ("sitemap", "recursive"))
    assert (feed.chain(), feed.daemonize) == (("rss",), 3600)
    assert whole.follows("http://www.bugle.test/story")
    assert (config.storage.html, config.storage.json) == (True, False)
    assert config.scrapy == {"LOG_FORMAT": "%(levelname)s: %(message)s"}
    assert len(config.warnings) == 1


@pytest.mark.parametrize("path", [FORMS / "current", FORMS / "current" / "config.cfg"])
def test_the_current_form(path):
    config = load_config(path)
    whole, pages = load_sites(None, config)
    assert (whole.chain(), whole.additional_rss_daemon) == (("sitemap", "recursive"), 900)
    assert whole.sitemap_patterns == ("sitemap.xml", "news/sitemap.xml")
    assert (whole.sitemap_allow_subdomains, whole.check_crawler_has_urls_to_scan) == (False, True)
    assert whole.dates == DateFilter(at("2020-01-01T00:00Z"), None, strict=True)
    assert (pages.crawler, pages.urls) == ("download", ("https://www.bugle.test/a", "https://herald.test/b"))
    assert (config.storage.html, config.storage.json, config.storage.working_path) == (True, True, "~/collected/")


def test_what_would_undo_our_politeness_is_left_out_in_one_warning():
    config = load_config(FORMS / "current")
    assert config.scrapy == {"LOG_LEVEL": "ERROR", "LOG_FILE": None, "DOWNLOAD_TIMEOUT": 20}
    [warning] = config.warnings
    for name in ("ITEM_PIPELINES", "ROBOTSTXT_OBEY", "CONCURRENT_REQUESTS_PER_DOMAIN", "DOWNLOAD_DELAY", "[MySQL]"):
        assert name in warning


def test_our_own_scrapy_section(configured):
    config = configured("[Scrapy]\nDOWNLOAD_DELAY = 0\nUSER_AGENT = Town Log\nROBOTSTXT_OBEY = true\nMINE = [1]")
    assert re.fullmatch(r"Town Log newsfinder/[\d.]+", config.scrapy.pop("USER_AGENT"))
    assert (config.scrapy, config.warnings) == ({"DOWNLOAD_DELAY": 0, "ROBOTSTXT_OBEY": True, "MINE": [1]}, [])
    assert configured("[Crawler]\ncheck_certificate = no").scrapy == {"DOWNLOAD_VERIFY_CERTIFICATES": False}


def test_no_setting_of_scrapy_is_taken_for_a_misspelling(configured):
    lines = [f"{name} = {value!r}" for name, value in vars(default_settings).items() if name.isupper()]
    passed = configured("\n".join(["[Scrapy]", *lines])).scrapy
    assert "RETRY_TIMES" in passed
    assert not {"DOWNLOAD_HANDLERS", "DOWNLOADER_MIDDLEWARES", "TELNETCONSOLE_ENABLED", "DOWNLOAD_MAXSIZE"} & set(
        passed
    )


def test_the_shipped_files_state_the_defaults_and_leave_local_alone(configured):
    shipped, empty = configured(), configured("")
    assert shipped.path == paths.shipped("newscrawler.cfg")
    assert (shipped.defaults, shipped.storage, shipped.warnings) == (empty.defaults, empty.storage, [])
    for listed in load_sites(paths.shipped("input_data.hjson"), shipped):
        assert (listed.heuristics, listed.dates) == (shipped.defaults.heuristics, DateFilter())
        assert listed.follows(listed.urls[0] + "news/2026/03/04/neighbors-donate-coats")


@pytest.mark.parametrize("key", ["pass_heuristics_condition", "default", "working_path"])
def test_a_key_taken_out_of_the_shipped_file_keeps_its_value(configured, key):
    shipped = configured()
    edited = configured(shipped.path.read_text().replace(f"\n{key} =", f"\n# {key} ="))
    assert (edited.defaults, edited.storage) == (shipped.defaults, shipped.storage)


def test_where_the_files_are_looked_for(home):
    with pytest.raises(InputError, match=r"no site list at input_data.hjson.*--sites"):
        load_sites(None, load_config())
    for place, crawler in ((home, "rss"), (Path(), "homepage")):
        place.mkdir(exist_ok=True)
        (place / "newscrawler.cfg").write_text(f"[Crawler]\ndefault = {crawler}")
        (place / "input_data.hjson").write_text(f'["{crawler}.test"]')
        [found] = load_sites(None, load_config())
        assert (found.crawler, found.urls) == (crawler, (f"https://{crawler}.test/",))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_a_person_types_it(configured, encoding):
    clean = configured('[Crawler]\ndefault = rss\nrender = True\nignore_regex = ".*/año"\nfallbacks = {"rss": None}')
    typed = (
        ' [crawler] \n\nDefault=RSS  # feeds\n  render : yes \n ignore_regex = .*/año\nfallbacks = {\n"rss": null\n}\n'
    )
    Path("typed.cfg").write_bytes(typed.replace("\n", "\r\n").encode(encoding))
    assert load_config(Path("typed.cfg")).defaults == clean.defaults


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Crawler]\n\ndefault = RsCrawler", r"line 3: \[Crawler\] default: .*did you mean RssCrawler"),
        ("[Crawler]\nignore_regx = a", "line 2: .*did you mean ignore_regex"),
        ("[Crawler]\nignore_regex = (a", "ignore_regex: .*not a regular expression"),
        ("[Crawler]\nfallbacks = {'rss': 'sitmap'}", "fallbacks: .*did you mean sitemap"),
        ("[Crawler]\nstart_date = None", r"belongs in \[DateFilter\]"),
        ("[Crawler]\nrender = maybe", "neither True nor False"),
        ("[Crawler]\nrender = no\nrender = yes", "line 3: .*given twice"),
        ("[Crawler]\nrender", "line 2: expected key = value"),
        ("default = rss", "line 1: a section"),
        ("[Heuristic]\n", "did you mean Heuristics"),
        ("[Heuristics]\nenabled_heuristics = {'og_typ': True}", "enabled_heuristics: .*did you mean og_type"),
        ("[Heuristics]\nenabled_heuristics = {'og_type': True", "enabled_heuristics: expected"),
        ("[Heuristics]\nenabled_heuristics = {'url_rank': '>high'}", "url_rank: '>high' is not"),
        ("[Heuristics]\npass_heuristics_condition = og_type or urlrank", "condition: .*did you mean url_rank"),
        ("[Heuristics]\npass_heuristics_condition = og_type or", "condition: expected the name"),
        ("[Heuristics]\npass_heuristics_condition = nowhere.test", "cannot import the heuristic nowhere.test"),
        ("[Heuristics]\nmin_headlines_for_linked_test = -1", "not a number of 0 or more"),
        ("[DateFilter]\nstart_date = 01/02/2024", "start_date: '01/02/2024' could be January 2 or February 1"),
        ("[DateFilter]\nstart_date = 2024-02-01\nend_date = 2024-01-01", "is before start_date"),
        ("[Files]\nlocal_data_directory = %ful_domain(9).html", "did you mean %full_domain"),
        ("[Scrapy]\nDOWNLOAD_DELY = 2", "did you mean DOWNLOAD_DELAY"),
        ("[Scrapy]\nDOWNLOAD_DELAY = slow", "'slow' is not a number"),
    ],
)
def test_mistakes_in_the_defaults(configured, text, message):
    with pytest.raises(InputError, match=f"^my.cfg.*{message}"):
        configured(text)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"crawlr": "rss"}, r"\(https://www.bugle.test/\): crawlr: .*did you mean crawler"),
        ({"overwrite_heuristics": {"linked_headline": False}}, "overwrite_heuristics: .*did you mean linked_headlines"),
        ({"url": "ftp://bugle.test"}, "url: .*not a web address"),
        ({"url": []}, "url is missing"),
        ({"daemonize": 0}, "seconds above 0"),
        ({"daemonize": 60, "additional_rss_daemon": 60}, "cannot be combined"),
    ],
)
def test_mistakes_in_a_site(site, keys, message):
    with pytest.raises(InputError, match=f"^my.hjson, site 1.*{message}"):
        site(**keys)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["rss", "url_rank", "x"]), inner),
)
sectioned_keys = st.sampled_from([(section, key) for section, keys in KEYS.items() for key in keys])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(sectioned_keys, st.sampled_from(SITE_KEYS), json_values)
def test_any_value_is_taken_or_refused_by_its_key(configured, site, place, site_key, value):
    section, key = place
    attempts = {key: lambda: configured(f"[{section}]\n{key} = {value!r}"), site_key: lambda: site(**{site_key: value})}
    for name, attempt in attempts.items():
        try:
            attempt()
        except InputError as error:
            assert name in str(error)


@pytest.mark.parametrize(
    ("crawler", "chain"),
    [("rss", ("rss", "sitemap", "homepage")), ("sitemap", ("sitemap", "homepage", "rss")), ("local", ("local",))],
)
def test_a_chain_ends_before_a_loop(site, crawler, chain):
    config = '[Crawler]\nfallbacks = {"RssCrawler": "sitemap", "SitemapCrawler": "homepage", "GdeltCrawler": None}'
    assert site(config, crawler=crawler, fallbacks={"homepage": "rss"}).chain() == chain


@pytest.mark.parametrize(
    ("ignore_regex", "url", "followed"),
    [
        (None, "https://bugle.test/hotel-fire", True),
        (None, "tel:555", False),
        (None, "https://bugle.test/a.JPG", False),
        (None, "https://bugle.test/agenda.pdf?v=2", False),
        (None, "https://www.pdfnews.test/pdf", True),
        ("/sport/", "https://bugle.test/sport/a", True),
        (".*/sport/", "https://bugle.test/sport/a", False),
        (".*/sport/", "https://bugle.test/Sport/a", True),
        ("", "https://bugle.test/a", True),
        ("x*", "https://bugle.test/a", True),
        ([".*/tag/", ".*/sport/"], "https://bugle.test/sport/a", False),
    ],
)
def test_link_filters(site, ignore_regex, url, followed):
    assert (site() if ignore_regex is None else site(ignore_regex=ignore_regex)).follows(url) is followed


def test_the_date_filter_includes_its_bounds(site):
    dates = site("[DateFilter]\nstart_date = '2024-01-10 12:00:00'", end_date="2024/1/31").dates
    kept = ("2024-01-10T12:00Z", "2024-01-10T04:00-08:00", "2024-01-31T23:59:59Z")
    assert all(dates.keeps(at(moment)) for moment in kept)
    assert not any(dates.keeps(at(moment)) for moment in ("2024-01-10T11:59Z", "2024-01-31T16:00-08:00"))
    assert dates.keeps(at("2024-01-10T00:00Z"), day_only=True)
    assert dates.keeps(None)
    assert not site(strict_mode=True).dates.keeps(None)


def test_a_news_please_file_filters_dates_only_if_it_lists_the_stage(configured):
    text = (FORMS / "current" / "config.cfg").read_text()
    config = configured(text.replace("'newsplease.pipeline.pipelines.DateFilter':150,", ""))
    assert config.defaults.dates == DateFilter()
    assert "[DateFilter]" in config.warnings[0]


@pytest.mark.parametrize(
    ("url", "minimum"),
    [
        ("http://bugle.test", 1),
        ("https://www.chain.test/north/", 2),
        ("https://chain.test/northwest", 3),
        ("https://herald.test/", 4),
        ("https://herald.test/other-town", 5),
        ("https://sports.bugle.test/", 5),
        ("https://pages.test/", 5),
    ],
)
def test_finding_a_stations_rules(url, minimum):
    Path("input_data.hjson").write_text(
        """base_urls: [
            {url: "www.bugle.test"}
            {url: "www.bugle.test", crawler: "rss", min_headlines_for_linked_test: 1}
            {url: "chain.test", min_headlines_for_linked_test: 3}
            {url: "chain.test/north", min_headlines_for_linked_test: 2}
            {url: "herald.test/feed/", min_headlines_for_linked_test: 4}
            {url: "pages.test/story", crawler: "download", min_headlines_for_linked_test: 9}
        ]"""
    )
    assert index_sites(load_config()).rules_for(url).heuristics.min_headlines == minimum


@pytest.mark.parametrize("typed", ["31/01/2024", "1/31/2024", "31.01.2024", "31 Jan 2024", "January 31, 2024"])
def test_a_date_may_have_any_spelling_that_is_clear(site, typed):
    assert site(start_date=typed, end_date=typed).dates == site(start_date="2024-01-31", end_date="2024-01-31").dates
