import io

import pytest

pytest.importorskip("flask")

from sayso.labelling import desk
from sayso.labelling.app import create_app
from sayso.labelling.site import Site

TEXTS = [f"Lid {number} leaks" for number in range(100)]
REASON = {"kind": "reason", "type": "cause", "start": 0, "end": 3, "cue": None, "claim": None}


@pytest.fixture
def call(store):
    client = create_app(store, Site("127.0.0.1", 8765), "default", ["ticket"]).test_client()

    def call(name, method, path, json=None, headers=None, **more):
        secret = next((each.secret for each in store.people() if each.name == name), name)
        headers = {"Authorization": f"Bearer {secret}"} | (headers or {})
        body = {"json": json} if json else more
        return client.open(f"/api/{path}", method=method, headers=headers, **body)

    return call


@pytest.fixture
def task(store, add_task):
    return add_task(store, TEXTS, ["ana", "ben"], overlap=100)


def answer(*labels, unsure=False, replaces=0):
    return {"answer": {"labels": labels, "unsure": unsure}, "replaces": replaces}


def test_every_route_but_the_page_needs_a_secret(call, task):
    for secret in ("", "wrong", "é"):
        for method, path in [("GET", "me"), ("GET", "overview"), ("POST", "tasks/1/label")]:
            assert call(secret, method, path).status_code == 401


def test_a_ticket_works_once_and_a_replaced_link_no_longer(call, store, task):
    assert call("ticket", "GET", "me").json["administrator"]
    assert call("ticket", "GET", "me").status_code == 401
    ana = store.people()[1]
    call("admin", "POST", f"people/{ana.id}/link")
    assert call(ana.secret, "GET", "me").status_code == 401
    assert call("ana", "GET", "me").json["name"] == "ana"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:8765"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "localhost:8765", "Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(call, headers, status):
    assert call("admin", "GET", "me", headers=headers).status_code == status


def test_a_shared_server_goes_by_its_numbers_and_its_public_name_only():
    site = Site("0.0.0.0", 8765, "https://Labels.example/team")
    assert site.link("abc") == "https://Labels.example/team/#abc"
    assert site.accepts_host("labels.example") and site.accepts_host("192.0.2.7:8765")
    assert site.accepts_origin("https://labels.example", "127.0.0.1:8765")
    assert not site.accepts_host("other.example")
    assert not Site("127.0.0.1", 8765).accepts_host("192.0.2.7:8765")


@pytest.mark.parametrize(
    "request_line",
    [
        *("GET overview", "GET export/jsonl", "POST people", "POST people/1/link", "POST tasks"),
        *("PUT tasks/1", "DELETE tasks/1", "POST tasks/1/review", "PUT tasks/1/review/1"),
        *("POST tasks/2/label", "PUT tasks/2/label/101"),
    ],
)
def test_a_labeller_has_only_their_own_tasks(call, store, task, add_task, request_line):
    add_task(store, ["For Ben alone"], ["ben"])
    assert call("ana", *request_line.split(), answer()).status_code == 403
    assert call("ana", "PUT", "tasks/1/label/101", answer()).status_code == 400


def test_a_labeller_neither_sees_nor_changes_another_answer(call, store, task):
    before = call("ben", "POST", "tasks/1/label").json
    call("ana", "PUT", "tasks/1/label/1", answer(REASON))
    assert call("ben", "POST", "tasks/1/label").json == before
    kept = store.answers(task)[1]
    call("ben", "PUT", "tasks/1/label/1", {"answer": None, "replaces": 1, "person": 2})
    call("ben", "PUT", "tasks/1/label/1", answer() | {"person": 2})
    assert store.answers(task)[1][:1] == kept and len(store.answers(task)[1]) == 2


def test_a_stale_window_cannot_overwrite_unawares_but_a_retry_passes(call, store, task):
    for _ in range(2):
        assert call("ana", "PUT", "tasks/1/label/1", answer(REASON)).status_code == 200
    stale = call("ana", "PUT", "tasks/1/label/1", answer())
    assert stale.status_code == 409 and store.answers(task)[1][0].labels
    call("ana", "PUT", "tasks/1/label/1", answer(replaces=stale.json["revision"]))
    assert not store.answers(task)[1][0].labels


def test_a_sentence_on_one_screen_goes_to_no_other_until_it_is_abandoned(
    call, store, add_task, monkeypatch
):
    add_task(store, TEXTS, ["ana", "ben"])
    offered = [call(name, "POST", "tasks/1/label").json["next"]["id"] for name in ("ana", "ben")]
    assert offered == [1, 2]
    monkeypatch.setattr(desk, "HOLD_SECONDS", -1)
    assert call("ben", "POST", "tasks/1/label").json["next"]["id"] == 1
    assert call("ana", "PUT", "tasks/1/label/1", answer()).status_code == 200


@pytest.mark.parametrize(
    "body",
    [
        answer(REASON | {"end": 99}),
        answer(REASON | {"start": 0.5}),
        answer(REASON | {"cue": [2, 1]}),
        answer(REASON | {"claim": [1, 2, 3]}),
        answer(REASON | {"type": "scope"}),
        answer(REASON | {"kind": ["reason"]}),
        answer("reason"),
        {"answer": {"labels": []}, "replaces": 0},
        {"replaces": 0},
        [1],
    ],
)
def test_a_malformed_answer_is_refused_and_not_kept(call, store, task, body):
    reply = call("ana", "PUT", "tasks/1/label/1", body)
    assert reply.status_code == 400 and reply.json["error"] and not store.answers(task)


def test_labels_outlive_an_assignment_and_protect_their_task(call, store, task):
    call("ana", "PUT", "tasks/1/label/1", answer(REASON))
    call("admin", "PUT", "tasks/1", {"labellers": [], "overlap": 0})
    assert call("admin", "DELETE", "tasks/1").status_code == 400
    (progress,) = call("admin", "GET", "overview").json["tasks"]
    assert progress["labellers"] == [{"labeller": "ana", "done": 1, "unsure": 0, "left": None}]


def test_a_correction_by_the_administrator_replaces_their_review(call, store, add_task):
    add_task(store, TEXTS)
    call("admin", "PUT", "tasks/1/label/1", answer(unsure=True))
    call("admin", "PUT", "tasks/1/review/1", answer())
    call("admin", "PUT", "tasks/1/label/1", answer(REASON, replaces=1))
    assert '"label": "reason"' in call("admin", "GET", "export/jsonl").json["content"]


def test_a_bad_upload_is_named_and_makes_no_task(call, store):
    form = {"size": 5, "sample": 1, "overlap": 0, "kind": "reason"}
    form["file"] = (io.BytesIO(b"%PDF-1.7"), "../reviews.csv")
    reply = call("admin", "POST", "tasks", data=form)
    assert reply.json["error"].startswith("reviews.csv is not text") and not store.tasks()
