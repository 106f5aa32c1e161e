import re
from html import unescape
from urllib.parse import unquote

import pytest

from theory.report.errata import errata
from theory.report.page import render
from theory.report.publishing import publish
from theory.report.summary import summary
from theory.results.migration import migrated
from theory.results.plots import Plot, Series
from theory.results.records import Observation, PaperInfo, Rate, Results
from theory.store.work import Store


def words(page, start="<body>", end="<script>"):
    """The text between two marks."""
    part = page[page.index(start) : page.index(end, page.index(start))]
    return " ".join(unescape(re.sub("<[^>]*>", "", part)).split())


def overview(results):
    return words(render(results), '<header id="overview">', "</header>")


def entry(page, anchor):
    return words(page, f' id="{anchor}"', "</article>")


@pytest.mark.parametrize(
    "text",
    [
        "Of 23 claims, 15 hold, 5 are refuted, 1 is inconclusive,",
        "1 is outside its premises and 1 ended in an error.",
        "evidence, not proof",
        "Version: the second draft",
        "Theorem 1 refuted as in the baseline; holds once repaired",
        "Theorem 2 holds: survived 2 ladders, up to d = 10200; 2 of 4 ladders open; rests on 1 "
        "refuted step",
        "the other holds, with 2 of 4 ladders still open.",
        "2 false statements, 1 gap, 1 typo, 1 not recorded",
        "1 unrecorded refutation, 1 error and 1 missed control",
        "2 claims that held no longer do",
    ],
)
def test_the_first_screen(everything, text):
    assert text in overview(everything)


def test_a_clean_run_raises_no_alarm(claim, results):
    page = render(results(claim("lemma-1")))
    assert "Of 1 claim, 1 holds." in words(page)
    assert not re.search('class="alert|id="errata"|id="failures"', page)


def test_a_partial_run_says_so(claim, results):
    text = overview(results(claim("theorem-1", main=True, uses=["toy.lemma-1"]), partial=True))
    assert "A partial run." in text
    assert "As far as checked: The main theorem holds." in text


def test_broken_and_clashing_assumptions_are_named_first(everything):
    section = everything.scenario.section("toy")
    clashing = section.model_copy(update={"assumptions": section.assumptions | {"A9": "n >> d"}})
    papers = {"toy": PaperInfo(title="Toy", audit=clashing.audit({}))}
    text = overview(everything.model_copy(update={"papers": papers}))
    assert text.index("breaks its own assumptions: A9") < text.index("This run fails")
    assert re.search("No family meets the assumptions of toy: A. and A9 cannot all hold", text)


def test_an_erratum_has_its_statement_counterexample_and_repair(page):
    text = entry(page, "erratum:toy.theorem-1")
    for part in (
        "false main theorem",
        "theorem-1 says",
        "What ails",
        "with n = d0.3.",
        "Mended: x<1.",
    ):
        assert part in text


def test_an_erratum_whose_claim_holds_is_no_error(page):
    assert 'id="erratum:toy.lemma-11"' not in page
    assert "What ails" not in entry(page, "toy.lemma-11")
    assert "this run did not refute it" in entry(page, "toy.lemma-11")


def test_an_erratum_that_the_check_cannot_decide_is_set_apart(claim, results):
    page = render(results(claim("lemma-1", "inconclusive", kind="typo", reason="it is vacuous")))
    text = entry(page, "erratum:toy.lemma-1")
    assert "recorded, not refuted" in text
    assert "inconclusive it is vacuous" in text


@pytest.mark.parametrize(
    ("claim_id", "text"),
    [
        ("theorem-2.rate", "1 of 4 ladders not decided 1 of 4 ladders not tried"),
        ("theorem-2.rate", "A1n≪dd1/100.671"),
        ("theorem-2.rate", "18 rungs, 1 example"),
        ("theorem-2.rate", "0.99996 against a bound of 1"),
        ("theorem-2.rate", "4,000 against a bound of 10−5"),
        ("theorem-2.rate", "the bound without d — caught"),
        ("theorem-2.rate", "lemmacheck verify --only toy.theorem-2.rate"),
        ("theorem-2.rate", "the worst ends at a ratio of 4: witness"),
        ("theorem-2.rate", "Witness. A family that meets the assumptions and breaks one step"),
        ("lemma-5", "erratum: false statement"),
        ("lemma-3", "rests on 1 refuted"),
        ("lemma-7", "ZeroDivisionError"),
        ("lemma-9", "the solver gave up"),
        ("lemma-10", "the family breaks A2"),
        ("lemma-13", "61 of 2,000"),
        ("experiment-c2.order", "analogue"),
    ],
)
def test_a_claim_shows_its_evidence(page, claim_id, text):
    assert text in entry(page, f"toy.{claim_id}")


def test_a_finding_that_does_not_carry_over_is_no_erratum(claim, results):
    run = results(
        claim("experiment-a", "refuted", experiment=True, xfail="Adam does no harm"),
        claim("lemma-1", "refuted"),
    )
    assert "2 refuted: 1 does not carry over, 1 not recorded" in overview(run)
    assert "analogue: does not carry over" in entry(render(run), "toy.experiment-a")
    assert "does not carry over: Adam does no harm" in "".join(summary(run))
    assert re.findall("### .*", errata(run, "markdown")) == [
        "### 1. Lemma 1: refuted, and not yet explained"
    ]


def test_a_theorem_links_to_the_repair_of_the_part_that_it_names(claim, results):
    run = results(
        claim("theorem-3.a", "inconclusive", main=True),
        claim("theorem-3.a.mended", corrects="toy.theorem-3.a", proved=True),
        claim("theorem-3.b", "refuted", main=True),
        claim("theorem-3.b.mended", corrects="toy.theorem-3.b", effort={"examples": 300}),
    )
    assert '"#toy.theorem-3.b.mended">holds once repaired' in render(run)
    assert (
        "inconclusive in 1; holds once repaired: 1 of 2 parts proved; survived 300 examples"
        in overview(run)
    )


def test_a_ratio_from_an_interval_and_an_older_lower_bound_are_explained(claim, results):
    rate = Rate(what="x", setting="", events=19, trials=40, low=0.29, high=0.66, bound=0.025)
    chance = Observation(what="x", observed=0.475, allowed=0.025, ratio=11.6)
    page = render(
        migrated(
            results(
                claim("lemma-1", basis="statistical", tightest=chance, rates=[rate]),
                claim("lemma-2", tightest=Observation(what="x", observed=4, allowed=1, ratio=0.25)),
            )
        )
    )
    assert "19 of 40 trials, so the probability lies between 0.29 and" in entry(page, "toy.lemma-1")
    assert "4 against a lower bound of 1" in entry(page, "toy.lemma-2")


def test_every_link_has_one_target(page):
    ids = [unescape(each) for each in re.findall(r' id="([^"]*)"', page)]
    assert len(ids) == len(set(ids))
    links = {unquote(each) for each in re.findall(r' href="([^"]*)"', page)} - {"data:,"}
    assert links <= {f"#{each}" for each in ids}


def test_the_stored_results_give_the_same_page(everything, page, tmp_path):
    publish(everything, tmp_path, Store())
    assert (tmp_path / "index.html").read_text(encoding="utf-8").startswith(page)
    assert render(Results.model_validate_json((tmp_path / "results.json").read_bytes())) == page


def test_results_without_claims_or_papers_still_render(claim, results):
    assert "Of 0 claims" in overview(results())
    assert "Version: not stated" in overview(results(claim("lemma-1"), papers={}))


def test_a_large_run_stays_under_5_mb(everything, claim, results):
    (heavy,) = (each for each in everything.claims if each.id == "toy.theorem-2.rate")
    x = list(range(2000))
    series = [Series(label="noise", x=x, y=[i * i % 97 for i in x])] * 3
    bulk = {"ladders": heavy.ladders * 4, "premises": heavy.premises[:1] * 19}
    bulk["plots"] = [Plot(title="", x_label="", y_label="", series=series)]
    claims = [heavy.model_copy(update=bulk | {"id": f"toy.theorem-{k}"}) for k in range(50)]
    claims += [claim(f"lemma-{k // 5}.part-{k}") for k in range(150)]
    assert len(render(results(*claims)).encode()) < 5_000_000
