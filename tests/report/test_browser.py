"""The page in headless Chromium and Firefox, which open only the files that these tests write."""

import io
import shutil

import pytest

from theory.report.page import render
from theory.results.records import Erratum, Results

sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = sync_api.expect

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
# Playwright waits for ever for a page that Back takes from memory.
UNCACHED = {"browser.sessionhistory.max_total_viewers": 0}
# The programs' names, and how to start them. The channel drives a Firefox that is not Playwright's.
BROWSERS = {
    "chromium": (
        ("chromium-headless-shell", "chromium", "chromium-browser"),
        {"args": OFFLINE.split()},
    ),
    "firefox": (
        ("firefox", "firefox-esr"),
        {"channel": "moz-firefox", "firefox_user_prefs": UNCACHED},
    ),
}
PHONE = {"width": 360, "height": 740}
UNFOLD = "document.querySelectorAll('details').forEach((each) => (each.open = true))"
STOP = """() => {
  const item = document.activeElement.closest(".box, .claim, .group, #filter, #assumptions");
  return item.dataset.node ? `box ${item.dataset.node}` : item.id;
}"""
# Firefox may lay out a formula before it has read all of it, and then says this. So children are
# counted once the page is whole.
CHILDREN = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
CHILDREN |= dict.fromkeys(["msubsup", "munderover"], 3)
HALF_READ = {f"Incorrect number of children for <{tag}/> tag." for tag in CHILDREN}
MALFORMED = """(children) => [...document.querySelectorAll(Object.keys(children).join())]
  .filter((each) => each.childElementCount != children[each.localName])
  .map((each) => each.outerHTML)"""
MARKUP = "\"'></title></math></svg><img class=intruder src=x><script>window.ran=1</script>{{7*7}}"

# Playwright cannot block Firefox's scripts, or give it another colour scheme.
emulates = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request):
    programs, options = BROWSERS[request.param]
    if not (path := next(filter(None, map(shutil.which, programs)), None)):
        pytest.skip(f"{request.param} is not on PATH")
    with sync_api.sync_playwright() as playwright:
        started = playwright[request.param].launch(executable_path=path, **options)
        yield started
        started.close()


@pytest.fixture
def visit(browser, everything, page, tmp_path):
    """Open a report. Any console message, script error or further request fails the test."""
    html, pages, complaints = page, [], []

    def open_report(results=everything, anchor="", **options):
        path = tmp_path / "index.html"
        path.write_text(html if results is everything else render(results), encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or complaints.append(r.url))
        page.goto(path.as_uri() + anchor)
        return page

    open_report.complaints = complaints
    yield open_report
    for page in pages:
        assert page.evaluate(MALFORMED, CHILDREN) == []
        page.close()
    assert [each for each in complaints if each not in HALF_READ] == []


def claim_at(page, name):
    return page.locator(f'[id="toy.{name}"]')


def listed(page):
    return page.locator(".claim:visible").evaluate_all("(all) => all.map((c) => c.id.slice(4))")


def test_maths_is_typeset(visit):
    page = visit()
    fraction = claim_at(page, "theorem-2.rate").locator("summary mfrac").first
    top, bottom = (fraction.locator("> *").nth(k).bounding_box() for k in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.locator(".unset").all_text_contents() == [r"A bad formula: $\frac{1$."]


def test_filters_narrow_the_claims_and_clear(visit, everything):
    page = visit()
    page.check("[value=error]")
    page.check("[value=outside]")
    assert listed(page) == ["lemma-7", "lemma-10"]
    expect(page.locator("#shown")).to_have_text("2 of 23")
    expect(page.locator(".group:visible")).to_have_count(2)
    page.click("#clear")
    assert len(listed(page)) == len(everything.claims)
    page.select_option("#basis", "asymptotic")
    assert listed(page) == ["theorem-1", "theorem-2.rate"]


def test_search_finds_names_latex_and_symbols(visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("Lemma 3")
    assert listed(page) == ["lemma-3"]
    for query, found in {"\\max": 1, "β probability": 1, "steps.step": 7, "(zebra": 0}.items():
        page.fill("#search", query)
        assert len(listed(page)) == found, query


def test_search_finds_a_statement_by_its_printed_number(visit, claim, results):
    names = ("h2.descent", "lemma-4.1", "lemma-4.10", "lemma-14.1", "lemma-b.2")
    page = visit(results(*map(claim, names)))
    for query, found in {
        "Lemma 4.1": "lemma-4.1",
        "H.2": "h2.descent",
        "lemma B.2": "lemma-b.2",
    }.items():
        page.fill("#search", query)
        assert listed(page) == [found]


def test_search_finds_errata_and_usual_spellings(visit, everything, claim):
    erratum = Erratum(kind="false", note="A large initialization.", theorems_survive=True)
    more = [claim("lemma-21", "refuted", erratum=erratum), claim("theorem-4")]
    page = visit(everything.model_copy(update={"claims": [*everything.claims, *more]}))
    for query, found in {
        "initialisation": "lemma-21",
        "lemma21": "lemma-21",
        "Thm 4": "theorem-4",
        "thm. 4": "theorem-4",
    }.items():
        page.fill("#search", query)
        assert listed(page) == [found], query


def test_a_link_opened_anew_keeps_the_search_and_the_filter(visit):
    page = visit()
    page.check("[value=holds]")
    page.fill("#search", "lemma")
    link = claim_at(page, "lemma-13").locator(".permalink").evaluate("(a) => a.href")
    other = visit(anchor=link[link.index("?") :])
    expect(other.locator("#search")).to_have_value("lemma")
    expect(claim_at(other, "lemma-13").locator(".rates")).to_be_visible()
    assert listed(other) == listed(page)


@pytest.mark.parametrize("width", [PHONE["width"], 1200])
def test_every_use_that_is_shown_is_one_in_the_results(visit, everything, width):
    page = visit(viewport=PHONE | {"width": width})
    page.evaluate(UNFOLD)
    rows = page.locator(".uses li").evaluate_all(
        "(rows) => rows.map((row) => [...row.querySelectorAll('a')].map((a) => a.hash.slice(1)))"
    )
    uses = {each.id: each.uses for each in everything.claims if each.uses}
    assert {row[0]: row[1:] for row in rows} == uses
    members = page.locator(".box:visible").evaluate_all(
        "(all) => Object.fromEntries(all.map((box) => [box.dataset.node,"
        " [...box.querySelectorAll('a[tabindex]')].map((a) => a.getAttribute('href').slice(1))]))"
    )
    arrows = page.locator(".arrow[data-source]").evaluate_all(
        "(all) => all.map(({dataset}) => [dataset.source, dataset.target])"
    )
    assert bool(members) == (width > PHONE["width"])
    for source, target in arrows if members else ():
        used = {each for user in members[target] for each in uses.get(user, ())}
        assert used & {*members[source]}


def test_a_phone_shows_the_new_verdicts(visit):
    cells = visit(viewport=PHONE).locator("#changes td").all()
    boxes = [each.bounding_box() for each in cells if each.is_visible()]
    assert 0 < max(each["x"] + each["width"] for each in boxes) <= PHONE["width"]


def test_a_command_is_copied_and_everything_opens_for_print(visit):
    page = visit()
    page.click("#unfold")
    assert page.locator("details:not([open])").count() == 0
    (button := claim_at(page, "theorem-2.rate").locator(".copy")).click()
    expect(button).not_to_have_text("Copy")
    assert page.evaluate("`${getSelection()}`") == "lemmacheck verify --only toy.theorem-2.rate"


def test_braces_stretch_in_the_pages_own_font(visit, claim, results):
    page = visit(results(claim("lemma-1", statement=r"\[\begin{cases}a\\b\\c\\d\end{cases}\]")))
    assert "Lemmacheck Math" in page.evaluate(
        "getComputedStyle(document.querySelector('math')).font"
    )
    # As on a machine that has no other.
    page.evaluate("document.documentElement.style.setProperty('--math', 'Lemmacheck Math')")
    page.evaluate("document.fonts.load('1em \"Lemmacheck Math\"')")
    brace, rows = (page.locator(f"summary {e}").first.bounding_box() for e in ("mo", "mtable"))
    assert brace["height"] > 0.8 * rows["height"]


def test_reload_keeps_the_search_and_the_place(visit):
    page = visit()
    page.fill("#search", "lemma")
    claim_at(page, "lemma-13").locator(".badge").click()
    claim_at(page, "lemma-13").locator(".permalink").click()
    before = listed(page), claim_at(page, "lemma-13").bounding_box()
    page.reload()
    expect(claim_at(page, "lemma-13").locator(".rates")).to_be_in_viewport()
    assert (listed(page), claim_at(page, "lemma-13").bounding_box()) == before


def test_back_returns_to_the_filter_and_the_place(visit, browser):
    page = visit()
    page.check("[value=holds]")
    page.fill("#search", "lemma 3")
    claim_at(page, "lemma-3").locator(".badge").click()
    (way_out := claim_at(page, "lemma-3").locator('a[href="#toy.theorem-1"]')).hover()
    place = way_out.bounding_box()
    way_out.click()
    expect(page.locator("[value=holds]")).not_to_be_checked()
    page.go_back()
    expect(page.locator("#search")).to_have_value("lemma 3")
    if browser.browser_type.name == "firefox":  # It returns to within a pixel.
        place = pytest.approx(place, abs=1)
    assert (listed(page), way_out.bounding_box()) == (["lemma-3"], place)
    page.goto(page.url.partition("?")[0] + "?elsewhere")
    page.go_back()
    expect(page.locator("[value=holds]")).to_be_checked()
    assert listed(page) == ["lemma-3"]


def test_the_keyboard_stops_once_on_each_box_and_claim(visit, everything):
    page = visit()
    page.focus("#graphs a")
    stops = []
    while (stop := page.evaluate(STOP)) != "assumptions":
        stops.append(stop)
        page.keyboard.press("Tab")
    items = [each for each in stops if each != "filter"]
    assert len(items) == len({*items}) == len(everything.claims) + page.locator(".box").count()


def test_a_phone_gets_the_proofs_and_the_assumptions_without_scrolling_sideways(visit):
    page = visit(viewport=PHONE)
    expect(page.locator("div.graph")).to_be_hidden()
    expect(page.locator(".uses li").first).to_contain_text("Theorem 1 (refuted)usesLemma 3")
    cells = page.locator(".assumptions:visible td:visible").all()
    assert (
        0 < max(e.bounding_box()["x"] + e.bounding_box()["width"] for e in cells) < PHONE["width"]
    )


@pytest.mark.slow
def test_print_strands_no_heading_and_keeps_plot_labels_legible(visit, browser):
    pdfplumber = pytest.importorskip("pdfplumber")
    page = visit()
    headings = {*page.locator("h2, h3, h4, .title p").all_inner_texts()}
    # Playwright hands Firefox inches where it expects centimetres.
    scale = 2.54 if browser.browser_type.name == "firefox" else 1
    for height in range(200, 300, 20):
        printed = page.pdf(width=f"{210 * scale}mm", height=f"{height * scale}mm")
        with pdfplumber.open(io.BytesIO(printed)) as pdf:
            assert pdf.pages[0].width == pytest.approx(595, abs=2)
            last_lines = [each.extract_text().splitlines()[-1] for each in pdf.pages]
        assert [line for line in last_lines if line in headings] == []
    with pdfplumber.open(io.BytesIO(printed)) as pdf:
        words = (w for each in pdf.pages for w in each.extract_words(extra_attrs=["size"]))
        assert min(w["size"] for w in words if w["text"] in ("loss", "2000", "4000")) >= 7


def test_a_link_opens_its_claim(visit):
    page = visit(anchor="#toy.lemma-13")
    expect(claim_at(page, "lemma-13").locator(".rates")).to_be_in_viewport()
    page.fill("#search", "zebra")
    page.click('.graph a[href="#toy.theorem-2.rate"]')
    expect(claim_at(page, "theorem-2.rate").get_by_text("Theorem 2, page 5")).to_be_in_viewport()


def test_a_scroll_that_ends_just_after_a_click_does_not_undo_it(visit):
    page = visit()
    page.fill("#search", "zebra")
    page.evaluate("location.hash = '#toy.lemma-13'; dispatchEvent(new Event('scrollend'))")
    expect(claim_at(page, "lemma-13").locator(".rates")).to_be_in_viewport()


def test_pointing_at_a_box_picks_out_what_it_rests_on(visit):
    page = visit()
    page.hover('.box[data-node="toy.theorem-1"]')
    bright = page.locator(".graph .scroll .box:not(.dim) text").all_text_contents()
    assert sorted(bright) == ["Assumption 1", "Lemma 3", "Theorem 1"]


@emulates
def test_it_reads_with_scripts_blocked(visit, everything):
    page = visit(java_script_enabled=False)
    expect(page.locator(".claim:visible")).to_have_count(len(everything.claims))
    expect(page.locator("#filter")).to_be_hidden()
    claim_at(page, "theorem-2.rate").locator(".badge").click()
    expect(claim_at(page, "theorem-2.rate").locator(".chart > svg")).to_be_visible()


@emulates
def test_dark_follows_the_system_and_the_switch_and_is_not_printed(visit):
    page = visit(color_scheme="dark")

    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    assert is_dark()
    page.emulate_media(media="print")
    assert not is_dark()
    page.emulate_media(media="screen")
    page.click("#theme")
    assert not is_dark()
    page.reload()
    assert not is_dark()


@pytest.mark.parametrize("width", [PHONE["width"], 700, 1000])
def test_the_page_never_scrolls_sideways(visit, everything, claim, width):
    wide = claim("lemma-1." + "part" * 40, statement=rf"$\frac{{{'x+' * 120}x}}{{2}}$ {'w' * 200}")
    results = everything.model_copy(update={"claims": [*everything.claims, wide]})
    page = visit(results, viewport=PHONE | {"width": width})
    page.evaluate(UNFOLD)
    assert page.locator("html").evaluate("(root) => root.scrollWidth - root.clientWidth") == 0


def _spoiled(value, key=""):
    """Put markup in every piece of text that a user can write, keys and ids included."""
    if isinstance(value, dict):
        theirs = key in (
            "measurements",
            "effort",
            "family",
            "parameters",
            "assumptions",
            "versions",
        )
        return {k + MARKUP * theirs: _spoiled(each, k) for k, each in value.items()}
    if isinstance(value, list):
        return [_spoiled(each, key) for each in value]
    fixed = ("verdict", "basis", "kind", "control", "outcome", "style", "status")
    if not isinstance(value, str) or key in fixed or value in ("holds", "refuted"):
        return value
    if value.startswith("toy."):
        return value + MARKUP
    return f"{value} {MARKUP} $\\text{{{MARKUP}}}$ `{MARKUP}`"


def test_text_that_looks_like_markup_stays_text(visit, everything):
    page = visit(Results.model_validate(_spoiled(everything.model_dump())))
    page.evaluate(UNFOLD)
    assert page.locator("img, .intruder").count() == 0
    assert page.locator("script").count() == 1
    assert page.evaluate("window.ran") is None
    page.locator("#errata h3 a").first.click()
    assert page.locator(":target").get_attribute("id") == f"toy.theorem-1{MARKUP}"
    assert MARKUP in page.locator(":target summary .statement").text_content()


def test_the_policy_stops_a_script_that_is_not_the_pages_own(visit, browser):
    page = visit()
    with page.expect_event("console" if browser.browser_type.name == "chromium" else "pageerror"):
        page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'),"
            " {text: 'window.ran = 1'}))"
        )
    assert page.evaluate("window.ran") is None
    assert "script-src" in visit.complaints.pop()


def test_a_box_has_room_for_its_words(visit):
    gaps = (
        visit()
        .locator(".graph .box text:visible")
        .evaluate_all(
            "(all) => all.map((text) => text.closest('.box').querySelector('rect').getBBox().width"
            " - text.getBBox().x - text.getBBox().width)"
        )
    )
    assert min(gaps) >= 4
