import csv
import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from sayso import Document, Finding, Span
from sayso.analysis import analyse
from sayso.report import write_report

MARKUP = '</script><img src=x onerror="document.title=1"><b>bold</b>'
CONDITION = "😀 It freezes when I zoom."


def review(number):
    cells = {
        "date": f"2024-{1 + number // 50:02}-{13 + number % 10}",
        "product": "kettle" if number % 3 else "<i>toaster</i>",
        "email": f"person{number}@example.org",
    }
    if number % 2 and number >= 250:
        return "The lid leaks.", cells | {"rating": 1}
    if number % 4 == 0:
        return "Support never answers.", cells | {"rating": 2 if number else 5}
    if number in (1, 3, 5):
        return f"=The cable is broken. {MARKUP}", cells | {"rating": 1}
    return (CONDITION if number % 10 == 2 else "Good."), cells | {"rating": 5}


@pytest.fixture(scope="session")
def analysis():
    documents = [
        Document(text, n + 1, meta=cells) for n in range(300) for text, cells in [review(n)]
    ]

    def span(text):
        return Span.of(CONDITION, CONDITION.index(text), CONDITION.index(text) + len(text))

    parts = {"cue": span("when"), "claim": span("It freezes"), "sentence": span(CONDITION)}
    fields = {"kind": "condition", "type": "circumstance", "lang": "en", "score": 1.0, **parts}
    findings = [
        Finding(doc=each.id, **span("when I zoom").to_dict(), **fields)
        for each in documents
        if each.text == CONDITION
    ]
    return analyse(documents, findings=findings)


@pytest.fixture(scope="session")
def report(analysis, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(analysis, path, title="<u>Shop</u>", settings={"Model": "mine"}, patterns=False)
    return path


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser, report):
    """Open a report. No visit may log an error or ask for anything but the file."""
    troubles, pages = [], []

    def run(fragment="", path=report, **options):
        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or troubles.append(r.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield run
    for page in pages:
        page.close()
    assert troubles == []


@pytest.fixture(scope="session")
def read_csv():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture(scope="session")
def embedded():
    """The data inside a page."""
    return lambda path: json.loads(path.read_text().split('id="data">')[1].split("</script>")[0])
