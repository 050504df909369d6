"""Putting the site together, and what it answers when a request fails."""

from flask import Flask, Response, current_app, get_flashed_messages, make_response, render_template, request, session
from werkzeug.exceptions import HTTPException, InternalServerError
from werkzeug.routing import BaseConverter

from newsfinder import limits
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.geo.places import AmbiguousPlace
from newsfinder.newsroom import Newsroom, NotFound
from newsfinder.stations import layers
from newsfinder.store import Store, editors
from newsfinder.urls import site_key
from newsfinder.web import (
    conditional,
    editing,
    event_pages,
    formats,
    indexes,
    login,
    map_data,
    near,
    pages,
    params,
    place_links,
    reports,
    security,
    story_lists,
)
from newsfinder.web import wording as say
from newsfinder.web.site import Site, room
from newsfinder.wording import counted, interval


class _Month(BaseConverter):
    regex = r"[0-9]{4}-[^/]+"


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_url_path="/-/static")
    app.extensions["newsfinder"] = site
    with Store() as store:
        Newsroom(store)  # a new store gets its tags now, and not in a request
        app.secret_key = editors.cookie_key(store)
        if not site.stations:
            layers.load_shipped(store)
    app.session_interface = security.Cookies()
    app.config.update(
        MAX_CONTENT_LENGTH=limits.WEB_FORM_BYTES,
        PERMANENT_SESSION_LIFETIME=login.SESSION_LENGTH,
        SEND_FILE_MAX_AGE_DEFAULT=3600,
        SESSION_COOKIE_NAME="newsfinder",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.url_map.converters["month"] = _Month
    app.url_map.converters["area"] = place_links.AreaKey
    app.url_map.strict_slashes = False
    for part in (story_lists, event_pages, indexes, pages, reports, near, login, editing):
        app.register_blueprint(part.routes)
    app.before_request(security.refuse_other_origins)
    app.after_request(security.add_headers)
    app.after_request(lambda response: conditional.answer(response, site.versions, personal=bool(session)))
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(NewsfinderError, _failed)
    _teach_templates(app, site)
    return app


def _teach_templates(app: Flask, site: Site) -> None:
    templates = app.jinja_env
    templates.trim_blocks = templates.lstrip_blocks = True
    for wording in (say.age, say.day, say.host, say.miles, say.moment, say.sentence, say.teaser, say.web_address):
        app.add_template_filter(wording)
    templates.filters.update(counted=counted, interval=interval, site_key=site_key)
    templates.globals.update(
        MONTHS=say.MONTHS,
        POLICIES=say.POLICIES,
        limits=limits,
        site=site,
        address=params.address,
        allowed_style=security.allowed_style,
        areas_in_focus=place_links.in_focus,
        areas_named=place_links.named,
        carried=params.carried,
        csrf_token=security.csrf_token,
        editor=security.editor,
        flashed=lambda: get_flashed_messages(with_categories=True),
        is_trusted=security.is_trusted,
        tag_tree=lambda: room().tags.tree(),
        filters=params.filters,
        link=params.link,
        marker_link=map_data.marker_link,
        path_of=place_links.path_of,
        radius_in_force=params.radius_in_force,
        this_page=security.this_page,
        today=say.today,
    )


def _problem(status: int, message: str, **context: object) -> Response:
    if request.method == "POST":
        params.carry_nothing()  # a form's place is not the reader's
    if request.path.endswith("/json"):
        response = formats.json_response({"error": message})
    elif request.path.endswith("/rss"):
        response = Response(message + "\n", mimetype="text/plain")
    else:
        response = make_response(render_template("problem.html", status=status, message=message, **context))
    response.status_code = status
    return response


def _refused(error: HTTPException) -> Response:
    message = {404: "There is no page at this address."}.get(error.code or 0, error.description or "")
    if isinstance(error, InternalServerError):
        message = "Something went wrong on this site. Its log has the details."
    response = _problem(error.code or 500, message)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _failed(error: NewsfinderError) -> Response:
    if isinstance(error, AmbiguousPlace):
        return _problem(400, str(error), candidates=error.candidates)
    if isinstance(error, InputError):
        return _problem(404 if isinstance(error, NotFound) else 400, str(error))
    # Such a message names files of this computer. The page is plain, as the store may be what failed.
    current_app.logger.error("%s", error)
    message = str(error) if security.is_at_this_computer() else "This site cannot answer just now. Its log says why."
    return Response(message + "\n", 503, mimetype="text/plain")
