"""The report as one HTML page that needs nothing else: no script, no picture, no font and no network."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from newsfinder.newsroom.rules.ranking import LONG_TITLE
from newsfinder.publish.report import maps, tables, wording
from newsfinder.publish.report.build import Report
from newsfinder.wording import counted

_TEMPLATES = Path(__file__).with_name("templates")


def _with_code(text: str) -> Markup:
    """What stands between backticks is a command."""
    parts = text.split("`")
    return Markup().join(Markup("<code>%s</code>") % part if at % 2 else escape(part) for at, part in enumerate(parts))


@cache
def _environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=wording.number, percent=wording.percent, counted=counted, with_code=_with_code)
    templates.filters["day"] = lambda text: wording.day(datetime.fromisoformat(text))
    templates.globals |= {
        "say": wording,
        "NEARBY_MILES": tables.NEARBY_MILES,
        "LONG_TITLE": LONG_TITLE,
        "WIDTH": maps.WIDTH,
    }
    return templates


def html(
    report: Report | None,
    *,
    style: Callable[[str], Markup] = lambda css: Markup(f"<style>{css}</style>"),
    site: Mapping[str, object] | None = None,
) -> str:
    """With `site`, the web app's form stands on top: see site.html. There may then be no report yet."""
    drawn = maps.draw(report) if report and report["stories"] else None
    css = (_TEMPLATES / "report.css").read_text("utf-8")
    return _environment().get_template("report.html").render(report=report, map=drawn, style=style(css), site=site)
