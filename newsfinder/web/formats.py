"""Every list answers as a page, as RSS and as JSON."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request

from newsfinder.items import Article
from newsfinder.newsroom.rules.acceptance import MAIN_FEED_SIZE
from newsfinder.publish import rss
from newsfinder.web import params
from newsfinder.web.site import site
from newsfinder.web.wording import web_address

T = TypeVar("T")
View = Callable[..., Response]
Line = dict[str, Any]

_ENDINGS = {"html": "", "rss": "/rss", "json": "/json"}


def listed(routes: Blueprint, rule: str) -> Callable[[View], View]:
    """Routes `rule`, and the same with /rss and /json, to a view that ends in `Listing.respond`."""

    def register(view: View) -> View:
        def in_any_format(form: str = "html", **parts: Any) -> Response:
            return view(**parts)

        routes.add_url_rule(rule, rule, in_any_format)
        routes.add_url_rule(f"{rule.rstrip('/')}/<any(rss,json):form>", rule, in_any_format)
        return view

    return register


def wanted() -> str:
    """html, rss or json."""
    return str((request.view_args or {}).get("form", "html"))


def line_of(article: Article) -> Line:
    """The line of output, less the publisher's text."""
    line = article.line()
    del line["text"]
    return line | {name: web_address(line[name]) for name in ("url", "image", "station_url")}


def json_response(value: object) -> Response:
    body = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")  # safe even where it is pasted into a page
    return Response(body, mimetype="application/json", headers={"Access-Control-Allow-Origin": "*"})


def one_page(things: Sequence[T], size: int = MAIN_FEED_SIZE) -> tuple[Sequence[T], bool]:
    """The asked page of a list that is short enough to be read whole, and whether another follows."""
    end = params.page_number() * size
    return things[end - size : end], len(things) > end


@dataclass(frozen=True, slots=True)
class Listing:
    """The page of a list that the request asks for."""

    heading: str
    description: str
    has_next: bool = False

    @property
    def number(self) -> int:
        return params.page_number()

    def path(self, form: str = "html") -> str:
        return quote(request.path.rstrip("/").removesuffix(_ENDINGS[wanted()]) + _ENDINGS[form], safe="/+") or "/"

    def address(self, form: str = "html", page: int = 1) -> str:
        parameters = request.args.to_dict() | {"page": page if page > 1 else None}
        if not params.region_parameters():
            parameters.pop("radius", None)
        return params.address(self.path(form), parameters)

    def neighbours(self) -> dict[str, str]:
        pages = {"prev": self.number - 1, "next": self.number + 1 if self.has_next else 0}
        return {rel: self.address(wanted(), page) for rel, page in pages.items() if 1 <= page <= params.last_page()}

    def respond(self, lines: Iterable[Line], template: str, **context: object) -> Response:
        if wanted() == "json":
            response = json_response([{k: v for k, v in line.items() if k != "guid"} for line in lines])
        elif wanted() == "rss":
            response = self._feed(lines)
        else:
            response = Response(render_template(template, listing=self, **context))
        if links := self.neighbours():
            response.headers["Link"] = ", ".join(f'<{address}>; rel="{rel}"' for rel, address in links.items())
        return response

    def _feed(self, lines: Iterable[Line]) -> Response:
        root = request.host_url.rstrip("/")
        channel = rss.Channel(
            title=f"{self.heading} · {site().title}",
            link=root + self.address(),
            description=self.description,
            self_url=root + self.address("rss", self.number),
        )
        return Response(rss.document(lines, channel), content_type=rss.MEDIA_TYPE)
