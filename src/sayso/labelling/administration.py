"""The administrator's routes: tasks, people, progress and export."""

import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Blueprint, request
from werkzeug.utils import secure_filename

from sayso.errors import SaysoError
from sayso.files.documents import read_documents
from sayso.labelling import exchange, tasks
from sayso.labelling.entries import storable
from sayso.labelling.incoming import ID, require_administrator, sent, task_numbered
from sayso.labelling.plan import Plan
from sayso.labelling.progress import task_progress
from sayso.labelling.site import Site
from sayso.labelling.store import Store

LARGEST_UPLOAD = 256_000_000

Reply = dict[str, Any]


def administration_routes(store: Store, site: Site, model: str) -> Blueprint:
    routes = Blueprint("administration", __name__)
    routes.before_request(require_administrator)

    @routes.get("/overview")
    def overview() -> Reply:
        return {
            "tasks": [task_progress(store, task) for task in store.tasks()],
            "people": [
                {"id": person.id, "name": person.name, "link": site.link(person.secret)}
                for person in store.people()
            ],
            "private": site.is_private,
            "plan": asdict(Plan(model=model)),
            "largest_upload": LARGEST_UPLOAD,
        }

    @routes.post("/people")
    def add_person() -> Reply:
        return {"id": store.enrol(sent("name", str))}

    @routes.post(f"/people/<{ID}:person>/link")
    def renew_link(person: int) -> Reply:
        store.renew_secret(person)
        return {"secret": next((x.secret for x in store.people() if x.id == person), None)}

    @routes.post("/tasks")
    def add_task() -> Reply:
        request.max_content_length = LARGEST_UPLOAD
        outcome = _task_from_upload(store, _plan_from_form(model))
        return {"id": outcome.task.id, "notes": outcome.notes}

    @routes.put(f"/tasks/<{ID}:task>")
    def assign(task: int) -> Reply:
        store.assign(task_numbered(store, task), sent("labellers", list), sent("overlap", int))
        return {}

    @routes.delete(f"/tasks/<{ID}:task>")
    def delete(task: int) -> Reply:
        tasks.delete_task(store, task_numbered(store, task))
        return {}

    @routes.get("/export/<any(jsonl, iob):format>")
    def export(format: str) -> Reply:
        with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
            path = Path(folder, f"labels.{format}")
            notes = exchange.export(store, store.tasks(), path, format)
            notes = [_without(folder, note) for note in notes]
            return {"name": path.name, "content": path.read_bytes().decode(), "notes": notes}

    return routes


def _plan_from_form(model: str) -> Plan:
    form = request.form
    try:
        size, sample, overlap = (int(form[name]) for name in ("size", "sample", "overlap"))
    except (KeyError, ValueError) as error:
        raise SaysoError("the sizes and the overlap must be whole numbers.") from error
    return Plan(
        name=form.get("name"),
        model=model,
        kinds=tuple(form.getlist("kind")),
        size=size,
        sample=sample,
        blind="blind" in form,
        overlap=overlap,
        labellers=tuple(form.getlist("labeller")),
    )


def _task_from_upload(store: Store, plan: Plan) -> tasks.Outcome:
    if not (upload := request.files.get("file")):
        raise SaysoError("there is no file. Choose one that holds texts.")
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        path = Path(folder, secure_filename(storable(upload.filename or ""))[-200:] or "texts")
        upload.save(path)
        try:
            if "labelled" in request.form:
                return _imported(store, path, plan)
            documents = read_documents(path, text_columns=request.form.get("column") or ())
            task, notes = tasks.create_task(store, documents, plan)
        except SaysoError as error:
            raise SaysoError(_without(folder, str(error))) from error
        return tasks.Outcome(task, [_without(folder, note) for note in documents.notes + notes])


def _imported(store: Store, path: Path, plan: Plan) -> tasks.Outcome:
    return tasks.import_task(store, Path(path.name), exchange.read_import(path, plan.kinds), plan)


def _without(folder: str, message: str) -> str:
    return message.replace(f"{folder}{os.sep}", "")
