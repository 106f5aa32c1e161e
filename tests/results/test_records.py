import json

import pytest

from theory import InputError
from theory.results.reading import read_results
from theory.results.records import FORMAT


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "cut short"),
        ('{"format": 1, "claims": [{"id', "cut short"),
        ("[" * 100_000, "cut short"),
        ("[]", "not a results file"),
        (json.dumps({"format": FORMAT + 1}), "Upgrade Lemmacheck"),
        (json.dumps({"format": FORMAT}), "scenario: Field required"),
    ],
    ids=len,
)
def test_a_bad_results_file_gets_its_cause(tmp_path, text, says):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(InputError, match=rf"results\.json: .*{says}"):
        read_results(tmp_path / "results.json")
