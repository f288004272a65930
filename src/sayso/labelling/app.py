"""The web application: its guards, its page and the labellers' routes."""

import secrets
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, g, request, send_from_directory
from werkzeug.exceptions import HTTPException, Unauthorized

from sayso.errors import SaysoError
from sayso.labelling.administration import administration_routes
from sayso.labelling.desk import Desk, Outdated, ReviewDesk
from sayso.labelling.entries import ADMINISTRATOR, Person, Refused
from sayso.labelling.incoming import ID, require_administrator, sent, task_numbered
from sayso.labelling.site import Site
from sayso.labelling.store import Store, Unavailable
from sayso.records import TYPES_BY_KIND

_LARGEST_REQUEST = 1_000_000
_STATUS_BY_ERROR = {Refused: 403, Outdated: 409, Unavailable: 503}
# Windows takes media types from its registry, which often has these wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(store: Store, site: Site, model: str, tickets: list[str]) -> Flask:
    """Each of `tickets` stands for the administrator's secret in one request, and is removed."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST

    @app.before_request
    def guard() -> None:
        host = request.headers.get("Host", "")
        if not site.accepts_host(host):
            raise Refused("this server does not go by that name. Start it with --url to add one.")
        if not site.accepts_origin(request.headers.get("Origin"), host):
            raise Refused("requests from other sites are refused.")
        if request.endpoint != "page":
            g.person = _identify(store, tickets)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(SaysoError)
    def refuse(error: SaysoError) -> tuple[dict[str, Any], int]:
        return {"error": str(error), **vars(error)}, _STATUS_BY_ERROR.get(type(error), 400)

    @app.errorhandler(HTTPException)
    def fail(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.get("/")
    @app.get("/static/<name>")
    def page(name: str = "index.html") -> Response:
        return send_from_directory("static", name, mimetype=_MEDIA_TYPES.get(Path(name).suffix))

    app.register_blueprint(_labelling_routes(store), url_prefix="/api")
    app.register_blueprint(administration_routes(store, site, model), url_prefix="/api")
    return app


def _identify(store: Store, tickets: list[str]) -> Person:
    given = request.headers.get("Authorization", "").removeprefix("Bearer ").encode()
    people = store.people()
    for person in people:
        if secrets.compare_digest(given, person.secret.encode()):
            return person
    for ticket in tickets:
        if secrets.compare_digest(given, ticket.encode()):
            tickets.remove(ticket)
            return next(person for person in people if person.id == ADMINISTRATOR)
    raise Unauthorized("this link is not valid, or has been replaced.")


def _labelling_routes(store: Store) -> Blueprint:
    """Whose answers a route touches comes from the secret alone, never from the request."""
    routes = Blueprint("labelling", __name__)

    def desk(task: int, role: str) -> Desk:
        if role == "review":
            require_administrator()
            return ReviewDesk(store, task_numbered(store, task))
        return Desk(store, task_numbered(store, task, assigned=True), g.person.id)

    @routes.get("/me")
    def me() -> dict[str, Any]:
        is_administrator = g.person.id == ADMINISTRATOR
        tasks = [
            {
                "id": task.id,
                "name": task.name,
                "types": [[kind, TYPES_BY_KIND[kind]] for kind in task.kinds],
                "assigned": g.person.id in task.labellers,
                "left": Desk(store, task, g.person.id).open_sentences()[0],
            }
            for task in store.tasks()
            if is_administrator or g.person.id in task.labellers
        ]
        return {
            "name": g.person.name,
            "secret": g.person.secret,
            "administrator": is_administrator,
            "tasks": tasks,
        }

    @routes.post(f"/tasks/<{ID}:task>/<any(label, review):role>")
    def sheet(task: int, role: str) -> dict[str, Any]:
        return desk(task, role).sheet()

    @routes.put(f"/tasks/<{ID}:task>/<any(label, review):role>/<{ID}:sentence>")
    def save(task: int, role: str, sentence: int) -> dict[str, Any]:
        with store.transaction():
            return desk(task, role).save(
                sentence, sent("answer", dict | None), sent("replaces", int)
            )

    return routes
