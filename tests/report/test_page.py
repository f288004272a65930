import pytest
from playwright.sync_api import expect

from sayso import Document
from sayso.analysis import analyse
from sayso.report import write_report


def theme(page, name):
    return page.locator("details.theme", has=page.locator(".name", has_text=name))


def test_the_overview_leads_to_a_theme_and_its_quotes(visit):
    page = visit()
    expect(page.locator(".rises")).to_contain_text("The lid leaks")
    expect(page.locator(".card.problems")).to_contain_text(
        "100% of the 102 reviews rated 2 or lower"
    )
    page.get_by_role("link", name="Support never answers").click()
    opened = page.locator("details.theme[open]")
    expect(opened).to_contain_text("74 of 300 reviews: 25% (95% interval 20% to 30%)")
    expect(opened).to_contain_text("holds quotes from 60 of these 74")
    expect(opened.locator("mark").first).to_have_text("Support never answers")
    page.get_by_role("link", name="About").click()
    expect(page.locator("main")).to_contain_text("Modelmine")


def test_span_cue_and_claim_are_marked_after_an_emoji(visit):
    page = visit("#claims")
    expect(theme(page, "It freezes")).to_contain_text("When: when I zoom")
    theme(page, "It freezes").locator("summary").click()
    quote = page.locator("blockquote").first
    expect(quote.locator(".claim")).to_have_text("It freezes")
    expect(quote.locator(".cue")).to_have_text("when")
    expect(quote.locator("mark")).to_have_text(["when", " I zoom"])


def test_filters_recount_every_row_and_search_narrows(visit, analysis):
    page = visit("#problems")
    page.get_by_label("product").select_option(label="<i>toaster</i>")
    rate = analysis.rates(analysis.themes[0], "product")[1]
    expect(page.get_by_role("status")).to_have_text(f"Showing {rate.total} of 300 reviews.")
    counts = theme(page, "Support").locator("summary > .number").nth(1)
    expect(counts).to_have_text(f"{rate.documents}24%")
    page.get_by_label("Until").select_option(index=1)
    expect(theme(page, "lid")).to_have_count(0)
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("searchbox").fill("LÍD")
    expect(page.locator(".name")).to_have_text(["The lid leaks↑ rising"])
    page.get_by_role("searchbox").fill("zebra")
    expect(page.locator("main")).to_contain_text("Nothing matches")


def test_markup_stays_text_and_other_columns_stay_out(visit, report):
    page = visit("#problems")
    theme(page, "cable").locator("summary").click()
    expect(page.locator("blockquote").first).to_contain_text("</script><img src=x onerror=")
    expect(page.locator("blockquote").first).to_contain_text("<b>bold</b>")
    assert page.locator("img, u, blockquote b, blockquote i").count() == 0
    assert page.title() == "<u>Shop</u> · sayso"
    assert "example.org" not in report.read_text()


def test_the_download_agrees_with_the_exported_table(visit, analysis, tmp_path, read_csv):
    page = visit()
    for name in ("Themes", "Quotes"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"{name} CSV").click()
        download.value.save_as(tmp_path / f"{name}.csv")
    write_report(analysis, tmp_path / "exported.csv")
    pairs = zip(read_csv(tmp_path / "Themes.csv"), read_csv(tmp_path / "exported.csv"), strict=True)
    for from_page, exported in pairs:
        for name, cell in from_page.items():
            assert cell == exported[name] or float(cell) == pytest.approx(
                float(exported[name]), abs=0.006
            )
    quotes = [row["quote"] for row in read_csv(tmp_path / "Quotes.csv")]
    assert any(quote.startswith("'=The cable") for quote in quotes)


def test_the_keyboard_reaches_a_quote_and_the_search(visit):
    page = visit("#problems")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("blockquote").first).to_be_visible()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_phone_in_the_dark_needs_no_sideways_scrolling(visit):
    page = visit(viewport={"width": 340, "height": 700}, color_scheme="dark")
    brightness = "() => +getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert page.evaluate(brightness) < 50
    page.get_by_role("button", name="Light / dark").click()
    assert page.evaluate(brightness) > 200
    page.get_by_role("button", name="Filters").click()
    for link in ("Overview", "Support never answers", "What happens", "About"):
        page.get_by_role("link", name=link).first.click()
        expect(page.locator("main .card").first).to_be_visible()
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 340


def test_a_survey_shows_each_question_apart(visit, tmp_path):
    answers = {"What do you like?": "keyboard shortcuts", "What is difficult?": "version control"}
    documents = [Document(text, n, column=q) for n in range(3) for q, text in answers.items()]
    write_report(analyse(documents, findings=[]), tmp_path / "survey.html", patterns=False)
    page = visit(path=tmp_path / "survey.html")
    page.get_by_role("link", name="version control").click()
    expect(page.locator("#question select")).to_have_value("1")
    expect(page.locator("details.theme")).to_contain_text("3 of 3 respondents")


def test_findings_alone_and_nothing_at_all_say_so(visit, analysis, tmp_path):
    findings = [each for text in analysis.corpus.texts[None] for each in text.findings]
    write_report(analyse(findings=findings), tmp_path / "partial.html")
    page = visit(path=tmp_path / "partial.html")
    expect(page.locator(".note")).to_contain_text("left out")
    page.get_by_role("link", name="It freezes").click()
    expect(page.locator("blockquote").first).to_be_visible()
    assert "%" not in page.locator("main").inner_text()
    write_report(analyse([""], findings=[]), tmp_path / "empty.html", patterns=False)
    expect(visit(path=tmp_path / "empty.html").locator("main")).to_contain_text("No themes")
