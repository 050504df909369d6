"""The web app: routes, templates and static files. `web.app.create_app` builds it."""
