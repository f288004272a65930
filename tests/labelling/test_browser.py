import json
import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")

from sayso.labelling.entries import Answer  # noqa: E402
from sayso.records import KINDS, Label  # noqa: E402

expect = playwright.expect
LEAKS = "It leaks if you tip it, so I sent it back"
IF = Label("condition", 9, 22, "hypothetical", (9, 11), (0, 8))
SO = Label("reason", 0, 22, "cause", (24, 26), (27, 41))


def guessed(label, chance):
    return Label(label.kind, label.start, label.end, label.type, label.cue, label.claim, chance)


@pytest.fixture(scope="module")
def server(serve, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("browser")) as running:
        yield running


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        expect.set_options(timeout=20_000)
        yield page
        browser.close()


@pytest.fixture
def page(tab):
    errors = []
    record = lambda error: errors.append(error)  # noqa: E731
    tab.on("pageerror", record)
    yield tab
    tab.remove_listener("pageerror", record)
    assert not errors


@pytest.fixture
def start(server, page, add_task, request):
    """Open a new task as a new labeller. Returns a function that gives the stored answers."""

    def start(*sentences):
        name = request.node.name[-60:]
        task = add_task(server.store, sentences, [name])
        page.goto(f"{server.url}#{server.secret(name)}")
        expect(page.locator("#person")).to_have_text(name)
        expect(page.locator(".heading strong")).to_have_text(f"1 of {len(sentences)}")
        return lambda: [given[0] for given in server.store.answers(task).values()]

    return start


def press(page, keys, until=None):
    for key in keys.split():
        page.keyboard.press(key)
    if until:
        expect(page.locator(".heading strong")).to_have_text(until)


def drag(page, first, last):
    words = page.locator(".sentence span")
    words.get_by_text(first, exact=True).hover(force=True)
    page.mouse.down()
    words.get_by_text(last, exact=True).hover(force=True)
    page.mouse.up()


def test_spans_cues_claims_and_types_by_keyboard_alone(page, start):
    answers = start(LEAKS, LEAKS, LEAKS)
    press(page, "f c f 1 q c  f a f 7 f g g q f h k c  Enter", until="2 of 3")
    press(page, "ArrowRight ArrowRight ArrowRight Control+Shift+ArrowRight 2 1 q c Enter")
    press(page, "a 5 f c d s 4 q Shift+Q Enter", until="3 answered")
    request = Label("suggestion", 9, 15, "request")
    assert [each.labels for each in answers()] == [(SO, IF), (IF,), (request,)]


def test_a_selection_by_mouse_after_emoji_lands_on_its_characters(page, start):
    text = "👩‍👩‍👧 🇫🇷 𝒢ood cafe\u0301 😀, unless it's (very) late 👍🏽!"
    answers = start(text)
    drag(page, "!", "😀")
    page.get_by_role("button", name="hypothetical").click()
    drag(page, "unless", "unless")
    page.get_by_role("button", name="no cue").click()
    drag(page, "👩‍👩‍👧", "cafe\u0301")
    page.get_by_role("button", name="no claim").click()
    drag(page, "it's", "very")
    page.get_by_role("button", name="advice").click()
    press(page, "Enter", until="1 answered")
    one, other = answers()[0].labels
    extents = (one.start, one.end), one.cue, one.claim, (other.start, other.end)
    assert [text[start:end] for start, end in extents] == [
        "unless it's (very) late",
        "unless",
        "𝒢ood cafe\u0301",
        "it's (very)",
    ]


def test_every_word_of_a_long_sentence_has_its_letters(page, start):
    text = " ".join(f"w{number}" for number in range(80))
    answers = start(text)
    press(page, "f")
    letters = [
        page.get_by_text(word, exact=True).get_attribute("data-letters") for word in ("w3", "w79")
    ]
    press(page, " ".join("".join(letters)) + " 8 Enter", until="1 answered")
    assert [(each.start, each.end) for each in answers()[0].labels] == [(9, len(text))]


def test_proposals_are_kept_removed_added_or_moved(page, start):
    sentence = {"text": LEAKS, "proposals": (guessed(IF, 0.6),), "hints": (guessed(SO, 0.3),)}
    answers = start(*[sentence] * 5)
    press(page, "Enter  x ArrowDown x Enter  n  u  f c e 1 Enter", until="5 answered")
    shorter = Label("condition", 9, 19, "hypothetical", IF.cue, IF.claim)
    assert [each.labels for each in answers()] == [(IF,), (SO,), (), (IF,), (shorter,)]
    assert [each.unsure for each in answers()] == [False, False, False, True, False]


def test_undo_and_redo_reach_across_saves(page, start):
    answers = start({"text": LEAKS, "proposals": (IF,)}, "Fine", "Good")
    press(page, "2 Enter n", until="3 of 3")
    press(page, "z Control+z", until="1 of 3")
    assert answers() == []
    press(page, "y", until="1 of 3")
    expect(page.locator(".badge")).to_have_text("Saved")
    press(page, "n z g", until="2 of 3")
    assert [label.type for each in answers() for label in each.labels] == ["circumstance"]
    press(page, "z z Enter", until="2 of 3")
    assert [each.labels for each in answers()] == [(IF,)]


def test_an_earlier_answer_is_found_and_corrected_after_a_reload(page, start):
    answers = start(LEAKS, "Fine", "Good")
    press(page, "u n", until="3 of 3")
    page.reload()
    page.get_by_role("link", name="Answers").click()
    page.get_by_label("Show").select_option("unsure")
    page.locator(".answers a").click()
    expect(page.locator(".editor .badge")).to_have_text("Unsure")
    press(page, "f c f 1 q c")
    expect(page.locator(".badge")).to_have_text("Changed, not saved")
    press(page, "Enter", until="2 of 3")
    assert (answers()[0].labels, answers()[0].unsure) == ((IF,), False)


def test_a_failed_save_stays_on_screen_with_its_work(page, start):
    answers = start(LEAKS, "Fine")
    page.route("**/label/*", lambda route: route.abort(), times=1)
    press(page, "f c f 1 q c Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    assert answers() == []
    press(page, "Enter", until="2 of 2")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert answers()[0].labels == (IF,)


def test_text_stays_text_and_the_secret_leaves_the_address(page, start):
    text = "<img src=x onerror=alert(1)> &amp; <b>bold</b> </p><script>alert(2)</script>"
    start(text, "Fine")
    assert page.locator(".sentence").text_content() == text
    press(page, "a 4 Enter", until="2 of 2")
    assert "#" not in page.url
    page.get_by_role("link", name="Answers").click()
    expect(page.locator(".answers .quote")).to_have_text(text)
    assert page.locator("main :is(img, b, script)").count() == 0


def test_a_wrong_link_shows_nothing(page, server):
    page.goto(f"{server.url}#wrong")
    expect(page.locator("main h1")).to_have_text("Open your personal link")


def test_an_administrator_creates_assigns_reviews_and_exports(page, serve, tmp_path):
    (tmp_path / "kettles.csv").write_text(f'review\n"{LEAKS}"\n')
    with serve(tmp_path) as server:
        page.goto(f"{server.url}#{server.secret('admin')}")
        page.get_by_role("textbox", name="Name").fill("<i>Ana</i>")
        page.keyboard.press("Enter")
        expect(page.locator(".people li")).to_have_count(2)
        page.get_by_role("button", name="New task").click()
        page.locator("[type=file]").set_input_files(tmp_path / "kettles.csv")
        page.get_by_role("button", name="Create").click()
        page.locator(".task").get_by_label("<i>Ana</i>").check()
        expect(page.get_by_label("Everyone labels")).to_be_visible()
        assert server.store.tasks("kettles")[0].labellers == (1, 2)

        for person, labels in [(1, (IF,)), (2, (SO, IF))]:
            answer = Answer(person=person, labels=labels, complete=frozenset(KINDS))
            server.store.put_answer(1, answer)
        page.reload()
        expect(page.locator("tr", has_text="reason")).to_contain_text("0.00")
        page.get_by_role("link", name="Review 1").click()
        expect(page.locator(".source")).to_have_text(["admin, <i>Ana</i>", "<i>Ana</i>"])
        press(page, "ArrowDown x Enter")
        page.get_by_role("link", name="Export and train").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download JSON Lines").click()
        record = json.loads(download.value.path().read_text())
    assert [span["label"] for span in record["spans"]] == ["reason", "condition"]
    assert record["kinds"] == [*KINDS]
