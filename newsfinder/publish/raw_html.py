"""Saving a story's page as it was fetched, at the path that the configured template gives."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import md5
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from newsfinder.config import Storage
from newsfinder.config.template import DEFAULT_TEMPLATE, PLACEHOLDER
from newsfinder.errors import NewsfinderError
from newsfinder.items import Article
from newsfinder.publish.newsplease import newsplease_record
from newsfinder.urls import registered_domain
from newsfinder.userfiles import write_atomically

_PATH_CHARS = 259  # Windows
_NAME_BYTES = 240  # of 255, to leave room for ".json" and the mark of a twin
_MD5_CHARS = 32
_UNSAFE = re.compile(r'[<>:"|?*\x00-\x1f]')
_FILLER = "\0"  # holds the place of %max_url_file_name until the rest has its length


class RawPages:
    """The saved pages of one crawl. `folder` switches saving on, and keeps it inside that folder."""

    def __init__(self, storage: Storage, started: datetime, folder: Path | None = None) -> None:
        if folder is not None:
            template = storage.template
            if not template.startswith("%working_path"):
                outside = Path(template).is_absolute() or template.startswith(("~", ".."))
                template = DEFAULT_TEMPLATE if outside else f"%working_path/{template.removeprefix('./')}"
            storage = replace(storage, html=True, template=template, working_path=str(folder), base=Path())
        self.storage = storage
        self.started = started

    @property
    def enabled(self) -> bool:
        return self.storage.html or self.storage.json

    def save(self, article: Article, body: bytes, now: datetime) -> None:
        """Write the page and its JSON, as far as each is switched on, and set `article.html_path`."""
        recorded = page_path(self.storage, article.url, self.started, now)
        path = Path(recorded)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() or _json_path(path).exists():
                # A template may give two addresses one path, as the usual one does for ?id=1 and ?id=2.
                twin = path.with_stem(f"{path.stem}_{_md5(article.url)[:8]}")
                recorded, path = recorded.removesuffix(path.name) + twin.name, twin
        except OSError as error:
            raise NewsfinderError(f"cannot save pages in {path.parent}: {error.strerror}") from None
        if self.storage.html:
            with write_atomically(path) as page:
                page.write(body)
            article.html_path = recorded
        if self.storage.json:
            with write_atomically(_json_path(path)) as file:
                file.write(json.dumps(newsplease_record(article), ensure_ascii=False).encode())


def _json_path(page: Path) -> Path:
    return page.with_name(page.name + ".json")


def page_path(storage: Storage, url: str, started: datetime, now: datetime) -> str:
    """The template, filled in. Nothing in `url` can add a folder to the path or climb out of one."""
    parts = _url_parts(url)
    times = {"execution": started.astimezone(UTC), "download": now.astimezone(UTC)}

    def fill(found: re.Match[str]) -> str:
        name = found["bare"] or found["time"] or found["part"]
        if found["part"]:
            return _cut(parts[re.sub(r"^(?:append)?md5_", "", name)], name, int(found["size"] or _NAME_BYTES))
        if found["time"]:
            return _UNSAFE.sub("_", times[name.removeprefix("time_")].strftime(found["format"]))
        if name.startswith("timestamp_"):
            return str(int(times[name.removeprefix("timestamp_")].timestamp()))
        return str(Path(storage.working_path).expanduser()) if name == "working_path" else _FILLER

    path = PLACEHOLDER.sub(fill, storage.template)
    if storage.template.startswith("~"):
        path = str(Path(path).expanduser())
    elif not storage.template.startswith(("/", "%working_path")):
        path = path.lstrip("/")  # an empty part at the start must not make the path absolute
    if storage.base != Path():
        path = str(storage.base / path)
    if count := path.count(_FILLER):
        room = max((_PATH_CHARS - len(str(Path(path).absolute()))) // count + 1, _MD5_CHARS)
        how = "appendmd5_" if "%appendmd5_max_url_file_name" in storage.template else ""
        path = path.replace(_FILLER, _cut(parts["url_file_name"], how, room))
    path = "/".join(map(_short_name, re.sub(r"(?<=.)//+", "/", path).split("/")))
    return path.removeprefix("./") if storage.format_relative_path else path


def _url_parts(url: str) -> dict[str, str]:
    address = urlsplit(url)
    host = (address.hostname or "").removeprefix("www.")
    domain = registered_domain(host)
    folders, _, file = address.path.rpartition("/")
    return {
        "domain": domain,
        "full_domain": host,
        "subdomains": host.removesuffix(domain).rstrip("."),
        "url_directory_string": "_".join(filter(None, folders.split("/"))),
        "url_file_name": PurePosixPath(file).stem or "index",
    }


def _md5(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()


def _cut(part: str, placeholder: str, size: int) -> str:
    if placeholder.startswith("md5_"):
        return _md5(part)[:size]
    if placeholder.startswith("appendmd5_") and len(part) > size:
        part = _md5(part) if size <= _MD5_CHARS else f"{part[: size - _MD5_CHARS - 1]}_{_md5(part)}"
    return re.sub(r"^[.~]|\\", "_", _UNSAFE.sub("_", part[:size]))


def _short_name(name: str) -> str:
    """A file or folder name that every file system can hold."""
    if len(name.encode()) <= _NAME_BYTES:
        return name
    ending = f"_{_md5(name)}{PurePosixPath(name).suffix[:6]}"
    return name.encode()[: _NAME_BYTES - len(ending.encode())].decode(errors="ignore") + ending
