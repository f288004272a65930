import itertools
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from IPython.core.formatters import HTMLFormatter
from playwright.sync_api import sync_playwright

from sayso import Document, Quote, SaysoError, analyse, mine_column, show

NESTED = "It 😀 stalls when I zoom because memory fills."
MARKUP = """</td><img src=x onerror="document['title']=1"> &amp; {{ 7 }} <script>a</script>"""


@pytest.fixture(scope="module")
def draw():
    """Put what a notebook would show for a cell's result on a page."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()

        def run(result):
            page.set_content(HTMLFormatter()(result))
            assert page.locator(".sayso :is(img, script, style, a)").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            return page

        yield run


@pytest.fixture(scope="module")
def analysis(miner):
    texts = ["Please add tabs."] * 30 + ["Please lower the price."] * 4 + [NESTED] * 5
    return analyse(texts, miner=miner)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_overlapping_findings_share_one_sentence(miner, draw):
    page = draw(miner(NESTED))
    assert texts(page, ".sentence") == [NESTED]
    assert "".join(texts(page, ".sentence mark:not(mark mark)")) == NESTED[12:-1]
    assert "".join(texts(page, ".sentence mark mark")) == "because memory fills"
    assert texts(page, "b") == ["when", "because"]
    assert "".join(texts(page, "u")) == "It 😀 stalls when I zoom"
    assert texts(page, ".finding mark") == ["condition/circumstance", "reason/cause"]


def test_one_finding_a_slice_and_nothing(miner, draw):
    assert texts(draw(miner(NESTED)[1]), ".finding mark") == ["reason/cause"]
    assert texts(draw(miner(NESTED)[:1]), ".finding mark") == ["condition/circumstance"]
    assert "Nothing was found" in draw(miner("Fine.")).inner_text("body")


def test_users_text_stays_text(miner, analysis, draw):
    text = f"Please add the {MARKUP} to the list of the things"
    (finding,) = miner(Document(text, id=MARKUP, lang="en"))
    page = draw(replace(finding, evidence=MARKUP, type=MARKUP))
    assert page.inner_text("body").count(MARKUP) == 5
    theme = analysis.themes[0]
    quote = Quote(Document(text, MARKUP), finding.start, finding.end, finding.sentence, "en", 0)
    theme = replace(theme, name=MARKUP, question=MARKUP, quotes=(quote,))
    assert draw(theme).inner_text("body").count(MARKUP) == 4
    section = replace(analysis.sections[0], question=MARKUP, themes=(theme,))
    page = draw(replace(analysis, sections=(section,), notes=(MARKUP,)))
    assert page.inner_text("body").count(MARKUP) == 4


def test_what_cannot_be_printed_is_replaced(miner, draw):
    page = draw(miner("Please add \ud83d\0\u202e tabs."))
    assert texts(page, ".sentence") == ["Please add \ufffd\ufffd\ufffd tabs."]


def test_size_is_bounded_and_says_what_is_left_out(miner, draw):
    (finding,) = miner("Please add tabs.")
    many = [replace(finding, doc=number) for number in range(5000)]
    page = draw(show(many))
    assert len(texts(page, ".finding")) == 25
    assert "The first 25 of 5,000 findings" in page.inner_text("body")
    assert len(texts(draw(show(many, limit=40)), ".finding")) == 40
    long = "add " + "x" * 100_000
    sentence = replace(finding.sentence, text=f"Please {long}.", end=len(long) + 8)
    view = show(replace(finding, text=long, end=len(long) + 7, sentence=sentence))
    assert len(view.html) < 3000
    assert "99,604 characters left out" in draw(view).inner_text(".sentence")


def test_a_stream_is_read_only_as_far_as_it_is_shown(miner, draw):
    page = draw(show(miner.stream(itertools.repeat(NESTED)), limit=4))
    assert texts(page, ".sentence") == [NESTED] * 2
    assert "More follow" in page.inner_text("body")
    assert "first" not in show(miner.stream([NESTED]), limit=2).html


def test_a_frame_after_a_join(miner, draw):
    reviews = pd.DataFrame({"text": ["Fine.", NESTED, "Please add tabs."]}, index=list("abc"))
    joined = reviews.join(mine_column(reviews["text"], miner).drop(columns="text"))
    page = draw(show(joined))
    assert texts(page, "td:first-child") == ["b", "c"]
    assert "add tabs" in texts(page, ".finding bdi")
    assert "The first 1 of 3 findings" in draw(show(joined, limit=1)).inner_text("body")


def test_equal_texts_under_one_label_stay_apart(miner, draw):
    frame = mine_column(pd.Series([NESTED] * 2, index=[7, 7]), miner)
    assert texts(draw(show(frame)), ".sentence") == [NESTED] * 2


def test_themes_sections_and_an_analysis(analysis, draw):
    assert "Requests" in texts(draw(analysis), "h4")
    assert len(texts(draw(analysis.themes), ".theme")) == len(analysis.themes) > 2
    sections = {each.name: each for each in analysis.sections}
    page = draw(show(sections["requests"], limit=1))
    assert texts(page, "mark") == ["add tabs"] * 2
    assert all(each in page.inner_text("body") for each in ("30 texts", "28 more", "1 of 2 themes"))
    assert "The first 25 of 30 quotes" in draw(sections["requests"].themes[0]).inner_text("body")
    assert "It 😀 stalls" in texts(draw(sections["claims"]), "mark")[0]


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (NESTED, "cannot show a str"),
        ([None], "cannot show a NoneType"),
        (pd.DataFrame({"review": [NESTED]}), "no column 'kind'"),
    ],
)
def test_other_things_are_refused(thing, message):
    with pytest.raises(SaysoError, match=message):
        show(thing)
