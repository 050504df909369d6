"""newscrawler.cfg: ours, or news-please's in its 2016 or its current form (config.cfg)."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from newsfinder import paths
from newsfinder.config import values
from newsfinder.config.heuristic_rules import NEWS_PLEASE_RULES, OUR_RULES
from newsfinder.config.ini import read_ini
from newsfinder.config.overrides import DATE_KEYS, gdelt_warnings, overridden
from newsfinder.config.rules import Config, DateFilter, SiteRules, Storage
from newsfinder.config.scrapy_section import read_scrapy
from newsfinder.config.template import checked_template
from newsfinder.config.values import Entry
from newsfinder.errors import InputError

CONFIG_NAME = "newscrawler.cfg"
SITE_LIST_NAME = "input_data.hjson"

_UNUSED_KEYS = (
    "hours_to_pass_for_redownload_by_rss_crawler",
    "number_of_parallel_crawlers",
    "number_of_parallel_daemons",
)
_UNUSED_SECTIONS = (
    *("MySQL", "Postgresql", "Elasticsearch", "Redis", "Pandas", "Database"),
    *("ArticleMasterExtractor", "KM4ArticleExtractor"),
)
KEYS = {
    "Crawler": (
        *("default", "fallbacks", "render", "ignore_regex", "ignore_file_extensions", "check_certificate"),
        *("check_crawler_has_urls_to_scan", "sitemap_allow_subdomains", "sitemap_patterns"),
    ),
    "Heuristics": ("enabled_heuristics", "pass_heuristics_condition", "min_headlines_for_linked_test"),
    "Files": (
        *("url_input_file_name", "url_input", "save_html", "save_json", "working_path", "local_data_directory"),
        *("relative_to_start_processes_file", "format_relative_path"),
    ),
    "DateFilter": DATE_KEYS,
}

_OURS = SiteRules(
    crawler="local",
    fallbacks={"sitemap": "recursive", "recursive_sitemap": "recursive"},
    heuristics=OUR_RULES,
    ignore_regex=values.pattern("(mail[tT]o)|([jJ]avascript)|(tel)|(fax)"),
    ignore_file_extensions=values.extensions(
        "pdf|docx?|xlsx?|pptx?|epub|jpe?g|png|bmp|gif|tiff|webp|avi|mpe?g|mov|qt|webm|ogg|midi|mid|mp3|wav|zip|rar"
        "|exe|apk|css"
    ),
)
_NEWS_PLEASE = replace(_OURS, crawler="sitemap", heuristics=NEWS_PLEASE_RULES)
_OPEN_DATES = ("1999-01-01", "2999-12-31")  # news-please's own, which nobody means as a filter


def load_config(path: Path | None = None) -> Config:
    """Without `path`: ./newscrawler.cfg, else the one in NEWSFINDER_HOME, else the shipped one."""
    file = _locate(path)
    entries, scrapy_entries, unused = _sort_keys(file)
    stages = _stages(scrapy_entries.get("item_pipelines"))
    if "default" in entries:
        entries["crawler"] = entries.pop("default")
    # Only what such a file leaves out depends on whose it is.
    from_news_please = bool(
        unused
        or stages
        or "url_input" in entries
        or ("crawler" in entries and "Crawler" in str(entries["crawler"].value))
    )

    defaults = overridden(_NEWS_PLEASE if from_news_please else _OURS, entries)
    if stages and "DateFilter" not in stages:
        bounds = [f"{bound:%F}" for bound in (defaults.dates.start, defaults.dates.end) if bound]
        if defaults.dates.strict or set(bounds) - set(_OPEN_DATES):
            unused.append("[DateFilter] (ITEM_PIPELINES does not list it)")
        defaults = replace(defaults, dates=DateFilter())

    scrapy, left_out = read_scrapy(scrapy_entries, from_news_please=from_news_please)
    if "check_certificate" in entries and not entries["check_certificate"].read(values.boolean):
        scrapy.setdefault("DOWNLOAD_VERIFY_CERTIFICATES", False)
    warnings = gdelt_warnings(entries)
    if unused or left_out:
        warnings.append(f"{file}: these do not apply to newsfinder and are left out: {', '.join(unused + left_out)}")
    storage = _storage(file, entries, stages, from_news_please)
    return Config(file, defaults, storage, _site_lists(file, entries, given=path is not None), scrapy, warnings)


def _locate(path: Path | None) -> Path:
    if path is None:
        found = (file for file in (Path(CONFIG_NAME), paths.home() / CONFIG_NAME) if file.is_file())
        return next(found, paths.shipped(CONFIG_NAME))
    path = path.expanduser()
    if path.is_dir():  # news-please is given a folder
        return path / "config.cfg" if (path / "config.cfg").is_file() else path / CONFIG_NAME
    return path


def _sort_keys(file: Path) -> tuple[dict[str, Entry], dict[str, Entry], list[str]]:
    """Our keys, those of [Scrapy], and the names of what only news-please uses."""
    entries: dict[str, Entry] = {}
    scrapy: dict[str, Entry] = {}
    unused = []
    known = {name.lower(): name for name in (*KEYS, "Scrapy", *_UNUSED_SECTIONS)}
    sections = read_ini(file)
    own_stages = "item_pipelines" in sections.get("Scrapy", {})  # which may have sections of their own
    for written, section in sections.items():
        name = known.get(written.lower())
        if name is None and (not own_stages or get_close_matches(written.lower(), known, cutoff=0.8)):
            raise InputError(f"{file}: {values.unknown('section', written, known.values())}")
        if name == "Scrapy":
            scrapy |= section
        elif name not in KEYS:
            unused.append(f"[{written}]")
        else:
            for key, entry in section.items():
                if key in KEYS[name]:
                    entries[key] = entry
                elif key in _UNUSED_KEYS:
                    unused.append(key)
                elif home := next((other for other, keys in KEYS.items() if key in keys), None):
                    raise entry.error(f"this key belongs in [{home}]")
                else:
                    extra = _UNUSED_KEYS if name == "Crawler" else ()
                    raise entry.error(values.unknown("key", key, (*KEYS[name], *extra)))
    return entries, scrapy, unused


def _stages(pipelines: Entry | None) -> set[str]:
    """The news-please stages that ITEM_PIPELINES lists: there, they are the switches of the outputs."""
    listed = pipelines.read(values.mapping) if pipelines else {}
    return {
        name.rpartition(".")[2]
        for name, order in listed.items()
        if name.startswith(("newsplease.", "newscrawler.")) and order is not None
    }


def _storage(file: Path, entries: Mapping[str, Entry], stages: set[str], from_news_please: bool) -> Storage:
    def flag(key: str, default: bool) -> bool:
        return entries[key].read(values.boolean) if key in entries else default

    storage = Storage(
        html=flag("save_html", bool(stages & {"HtmlFileStorage", "LocalStorage"})),
        json=flag("save_json", "JsonFileStorage" in stages),
        base=Path() if flag("relative_to_start_processes_file", True) else file.parent,
        format_relative_path=flag("format_relative_path", True),
    )
    if entry := entries.get("working_path"):
        storage = replace(storage, working_path=entry.read(values.text) or ".")
    elif from_news_please and stages and "url_input" not in entries:
        storage = replace(storage, working_path="~/news-please-repo")
    if entry := entries.get("local_data_directory"):
        storage = replace(storage, template=entry.read(lambda value: checked_template(values.text(value))))
    return storage


def _site_lists(file: Path, entries: Mapping[str, Entry], *, given: bool) -> tuple[Path, ...]:
    if entry := entries.get("url_input_file_name") or entries.get("url_input"):
        named = Path(entry.read(values.text)).expanduser()
        places = [file.parent / named, named]
    elif given:
        places = [file.parent / SITE_LIST_NAME, file.parent / "sitelist.hjson", Path(SITE_LIST_NAME)]
    else:
        places = [Path(SITE_LIST_NAME), paths.home() / SITE_LIST_NAME]
    return tuple(dict.fromkeys(places))
