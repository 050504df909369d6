"""The editors' pages and forms. Every route here asks for a log-in, and every change for the session's CSRF token."""

from flask import Blueprint

from newsfinder.web.editing import announcements, events, feeds, health, publishers, stories, tags, watchlist
from newsfinder.web.login import require_editor

routes = Blueprint("editing", __name__)
routes.before_request(require_editor)
for _part in (announcements, events, feeds, health, publishers, stories, tags, watchlist):
    routes.register_blueprint(_part.routes)
