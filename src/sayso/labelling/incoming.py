"""What every route asks of a request."""

from typing import Any

from flask import g, request

from sayso.errors import SaysoError
from sayso.labelling.entries import ADMINISTRATOR, Refused, Task
from sayso.labelling.store import Store

ID = "int(max=1000000000000)"
"""The converter for ids in a route. SQLite cannot hold every integer."""


def require_administrator() -> None:
    if g.person.id != ADMINISTRATOR:
        raise Refused("only the administrator may do that.")


def task_numbered(store: Store, id: int, *, assigned: bool = False) -> Task:
    """With `assigned`, a task that is not the person's own is as good as absent."""
    for task in store.tasks():
        if task.id == id and (not assigned or g.person.id in task.labellers):
            return task
    raise Refused("that task is gone, or is not assigned to you. Reload the page.")


def sent(name: str, kind: Any) -> Any:
    """A field of the request's JSON object."""
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not (isinstance(body, dict) and name in body and isinstance(body[name], kind)):
        raise SaysoError(f"the request needs a JSON object with a valid `{name}`.")
    return body[name]
