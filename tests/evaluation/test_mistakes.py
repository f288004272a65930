import os
import shutil

import pytest

from sayso.evaluation.mistakes import mistakes, write_mistakes
from sayso.evaluation.trials import Trial
from sayso.records import Label, LabelledSentence


def span(start, end, type=None):
    return Label("condition", start, end, type)


def sentence(text, *labels, **fields):
    fields = {"complete": frozenset({"condition"})} | fields
    return LabelledSentence(id="7", text=text, lang="en", labels=labels, **fields)


@pytest.mark.parametrize(
    ("found", "errors"),
    [
        ([span(10, 20)], []),
        ([], ["missed"]),
        ([span(10, 18)], ["inexact"]),
        ([span(10, 20, "hypothetical")], ["type"]),
        ([span(18, 30)], ["boundary"]),
        ([span(0, 5)], ["missed", "spurious"]),
        ([span(10, 20), span(10, 20), Label("reason", 0, 5)], ["spurious"]),
    ],
)
def test_each_disagreement_is_named(found, errors):
    row = sentence("x" * 30, span(10, 20, "scope"))
    assert [each.error for each in mistakes(row, found, "condition")] == errors


@pytest.mark.parametrize(
    ("holds", "found", "errors"),
    [(True, 0, ["missed"]), (True, 2, []), (False, 0, []), (False, 2, ["spurious"])],
)
def test_a_verdict_is_wrong_at_most_once(holds, found, errors):
    row = sentence("if wet", complete=frozenset(), verdicts={"condition": holds})
    assert [each.error for each in mistakes(row, [span(0, 6)] * found, "condition")] == errors


def test_the_page_filters_and_shows_text_as_text(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := os.environ.get("SAYSO_CHROMIUM") or shutil.which("chromium")):
        pytest.skip("needs chromium")
    awkward = "😀 if wet </script><img src=x onerror=document.title='ran'> {{records}}"
    rows = [sentence(awkward, span(2, 8))] + [sentence(f"plain row {n}") for n in range(120)]
    trial = Trial("rule", rows, [[]] + [[span(0, 5)]] * 120)
    assert write_mistakes([trial], tmp_path / "errors.html") == 121
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "errors.html").as_uri())
        assert page.locator("li").count() == 100
        page.get_by_text("Show more").click()
        assert page.locator("li").count() == 121
        page.select_option("[name=error]", "missed")
        assert page.get_by_role("status").inner_text() == "1 of 121 errors"
        assert page.locator("mark").all_inner_texts() == ["if wet"]
        assert awkward in page.locator("li").inner_text()
        assert (page.locator("img").count(), page.title()) == (0, "Errors - sayso")
        page.select_option("[name=error]", "")
        page.fill("[name=search]", "ROW 11")
        assert page.locator("li").count() == 11
