import json
from pathlib import Path

import pytest


def write(name, note="", partial=False, **verdicts):
    """A results file with only the fields that it must have, as in a slimmed baseline."""
    claims = [
        {"id": f"toy.{claim}", "verdict": verdict, "basis": "search", "statement": ""}
        for claim, verdict in verdicts.items()
    ]
    scenario = {"name": "toy", "sections": {"toy": {"parameters": {"note": note}}}}
    run = {"format": 1, "seed": 0, "profile": "quick", "versions": {}, "partial": partial}
    Path(name).write_text(json.dumps(run | {"scenario": scenario, "papers": {}, "claims": claims}))
    return name


@pytest.mark.parametrize(
    ("new", "status", "strict_status"),
    [
        ({"a": "holds", "b": "refuted"}, 0, 0),
        ({"a": "holds", "b": "holds"}, 0, 1),
        ({"a": "holds", "b": "refuted", "c": "holds"}, 0, 1),
        ({"a": "inconclusive", "b": "refuted"}, 1, 1),
        ({"b": "refuted"}, 1, 1),
        ({"b": "refuted", "partial": True}, 0, 0),
    ],
)
def test_status(lemmacheck, new, status, strict_status):
    files = write("old.json", a="holds", b="refuted"), write("new.json", **new)
    assert lemmacheck("diff", *files).status == status
    assert lemmacheck("diff", *files, "--strict").status == strict_status


@pytest.mark.parametrize("partial", [True, False])
def test_no_claim_in_common(lemmacheck, partial):
    files = write("old.json", a="holds"), write("new.json", partial=partial, b="holds")
    done = lemmacheck("diff", *files, "--strict")
    assert (done.status > 0, "no claim in common" in done.err) == (True, True)


def test_the_three_formats(lemmacheck):
    files = write("old.json", a="holds"), write("new.json", a="refuted")
    assert "toy.a  holds  refuted  regression" in lemmacheck("diff", *files).out
    assert "| `toy.a` | `holds` | `refuted` |" in lemmacheck("diff", *files, "--markdown").out
    done = lemmacheck("diff", *files, "--json")
    calm = {"was_suspect": False, "is_suspect": False}
    assert json.loads(done.out)["verdicts"] == [
        {"id": "toy.a", "old": "holds", "new": "refuted"} | calm
    ]
    assert done.status == 1
    assert lemmacheck("diff", *files, "--json", "--markdown").status == 2


def test_it_says_when_claims_were_not_compared(lemmacheck):
    files = write("old.json", a="holds", b="holds"), write("new.json", partial=True, a="holds")
    done = lemmacheck("diff", *files, "--json")
    assert json.loads(done.out)["verdicts"] == []
    assert done.err == "Not compared, as one run did not select them: 1.\n"


def test_control_characters_do_not_reach_the_terminal(lemmacheck):
    out = lemmacheck("diff", write("old.json"), write("new.json", note="\x1b[2Jgone")).out
    assert "[2Jgone" in out
    assert "\x1b" not in out


def test_a_missing_file_gets_one_message(lemmacheck):
    done = lemmacheck("diff", write("old.json"), "new.json")
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("error: new.json: cannot be read")
