"""The coverage report, as `newsfinder report` writes it, under a form."""

from flask import Blueprint, Response, url_for

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.geo.distance import parse_radius
from newsfinder.options import parse_kinds
from newsfinder.publish.export import Dates
from newsfinder.publish.report import files, page
from newsfinder.publish.report.build import Report, build
from newsfinder.publish.report.region import Region
from newsfinder.web import params, security
from newsfinder.web.site import site, store

routes = Blueprint("reports", __name__)

_PARAMETERS = ("place", "radius", "days", "since", "until", "kinds")
_REPORTS_OF_VISITOR, _REPORTS_OF_ALL = 30, 120  # in an hour, as one can take seconds


def _typed() -> dict[str, str]:
    return {name: params.text(name) for name in _PARAMETERS}


def _report() -> Report | None:
    """On the place that the request names, or else on the site's own region."""
    typed, centre, home = _typed(), params.centre(), site().region
    radius = parse_radius(typed["radius"]) if typed["radius"] else None
    if not centre:
        if not home:
            return None
        centre = home.centre
        radius = radius or (None if centre.area and centre.area.bounds else home.radius)
    name = typed["place"] or (centre.name if centre.area else f"{centre.latitude}, {centre.longitude}")
    region, now = Region.of(name, centre, radius), clock.now()
    days, since, until = (typed[name] or None for name in ("days", "since", "until"))
    dates = Dates.typed(days, since, until, now.astimezone(site().zone))
    kinds = parse_kinds(typed["kinds"]) if typed["kinds"] else None
    refusal = "Too many reports have been made lately. Try again later."
    security.ration(site().reports, refusal, each=_REPORTS_OF_VISITOR, in_all=_REPORTS_OF_ALL)
    return build(store(), region, dates, now, kinds=kinds, file=site().stations)


@routes.get("/-/report")
def report_page() -> tuple[str, int]:
    report, problem = None, None
    try:
        report = _report()
    except InputError as error:
        problem = str(error)
    asked = params.region_parameters() | _typed()
    downloads = {"JSON": params.address("/-/report/json", asked)}
    downloads |= {f"{table}.csv": params.address("/-/report/csv", asked | {"table": table}) for table in files.TABLES}
    around = {"title": site().title, "home": "/" if problem else params.link("/"), "action": "/-/report"}
    around |= {"icon": url_for("static", filename="icon.svg")}
    form = {"typed": _typed(), "problem": problem, "downloads": downloads}
    return page.html(report, style=security.allowed_style, site=around | form), 400 if problem else 200


@routes.get("/-/report/<any(json,csv):format>")
def report_file(format: str) -> Response:
    table = files.table_named(params.text("table") or None)
    if not (report := _report()):
        raise InputError('give a place, such as "Boone County, MO"')
    content = files.content(report, format, table)
    if format == "json":
        return Response(content, mimetype="application/json")
    # A browser's download goes to a spreadsheet, and Excel needs the byte order mark to show accents.
    headers = {"Content-Disposition": f'attachment; filename="{table}.csv"'}
    return Response(content.encode("utf-8-sig"), mimetype="text/csv", headers=headers)
