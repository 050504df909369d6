"""Logging in and out, and the guard of the editors' pages."""

import math
import re
from datetime import timedelta

from flask import Blueprint, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from newsfinder import clock
from newsfinder.store import editors
from newsfinder.web import accounts, security
from newsfinder.web.site import site, store

SESSION_LENGTH = timedelta(days=30)
# Failures allowed in the throttle's period. One guesser is stopped long before they could lock an editor out.
_FAILURES_OF_VISITOR_ON_NAME, _FAILURES_OF_VISITOR, _FAILURES_ON_NAME = 5, 20, 50

routes = Blueprint("login", __name__)


def own_path(address: str | None, otherwise: str) -> str:
    """Where to send the browser next: never to another site."""
    return address if address and re.fullmatch(r"/(?![/\\])[!-~]*", address) else otherwise


def require_editor() -> ResponseReturnValue | None:
    reading = request.method in ("GET", "HEAD", "OPTIONS")
    if not security.editor():
        if reading:
            return security.to_log_in()
        abort(403, "Only editors can change this site, so nothing was changed. Log in and try again.")
    if not reading:
        security.require_csrf_token()
    return None


def _page(problem: str | None = None) -> str:
    return render_template("login.html", problem=problem, no_editors=not editors.every(store()))


@routes.get("/-/login")
def form() -> str:
    return _page()


@routes.post("/-/login")
def log_in() -> ResponseReturnValue:
    security.require_csrf_token()
    name, visitor = request.form.get("name", "")[:100], security.visitor()
    account = accounts.folded(name)
    allowances = {
        f"{visitor} as {account}": _FAILURES_OF_VISITOR_ON_NAME,
        f"from {visitor}": _FAILURES_OF_VISITOR,
        f"as {account}": _FAILURES_ON_NAME,
    }
    # Counted before the check, so that guesses sent all at once count too.
    if wait := site().log_ins.take(allowances):
        seconds = math.ceil(wait.total_seconds())
        problem = f"Too many failed log-ins. Try again in {math.ceil(seconds / 60)} min."
        return _page(problem), 429, {"Retry-After": str(seconds)}
    editor = accounts.verify(store(), name, request.form.get("password", ""))
    if not editor:
        return _page("That name and password do not match."), 403
    site().log_ins.give_back(allowances)
    now = clock.now()
    session.clear()
    session.permanent = True
    session["token"] = editors.open_session(store(), editor, now, now + SESSION_LENGTH)
    security.csrf_token()
    return redirect(own_path(request.form.get("next"), "/feeds/inbox"), 303)


@routes.post("/-/logout")
def log_out() -> ResponseReturnValue:
    security.require_csrf_token()
    editors.close_session(store(), session.get("token", ""))
    session.clear()
    return redirect("/", 303)
