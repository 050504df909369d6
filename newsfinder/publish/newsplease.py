"""A story under news-please's field names."""

from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from newsfinder.items import Article


def newsplease_record(article: Article) -> dict[str, Any]:
    """Its 15 keys, always present, in values that JSON can hold. Times are UTC."""
    published = article.published
    if published and article.date_precision == "day":
        published = datetime(published.year, published.month, published.day, tzinfo=UTC)  # a day has no zone to convert
    record = {
        "date_download": _stamp(article.fetched),
        "date_modify": _stamp(article.fetched),
        "date_publish": _stamp(published),
        "description": article.summary,
        "filename": article.html_path and PurePath(article.html_path).name,
        "image_url": article.image,
        "language": article.language and article.language.partition("-")[0],
        "localpath": article.html_path,
        "maintext": article.text,
        "source_domain": (urlsplit(article.station_url or article.url).hostname or "").removeprefix("www."),
        "title": article.title,
        "title_page": article.page_title,
        "title_rss": article.feed_title,
        "url": article.url,
    }
    return {"authors": list(article.authors)} | {key: value or None for key, value in record.items()}


def _stamp(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S") if moment else None
