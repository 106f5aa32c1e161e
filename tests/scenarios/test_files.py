import codecs
import re
from pathlib import Path

import pytest

from theory import InputError, Paper, load_parameters
from theory.cutmix.paper import PAPER
from theory.scenarios import files
from theory.scenarios.checking import values_of
from theory.scenarios.files import load_scenario, shipped_scenarios

TEXT = '# Größe\nname = "café"\n[cutmix.parameters]\nd = 5000\n'


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="s.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        *((b"", each) for each in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_encodings(mark, encoding, newline):
    scenario = files.read_scenario(saved(mark + TEXT.replace("\n", newline).encode(encoding)))
    assert (scenario.name, scenario.section("cutmix").parameters["d"]) == ("café", 5000)


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("cutmix.parameters.d = 1e12", "d", 1e12),
        ('cutmix.parameters.n = "1e12"', "n", 10**12),
        ("cutmix.parameters.n = 1_000", "n", 1000),
        ('cutmix.parameters.beta = " 1/4 "', "beta", 0.25),
        ('cutmix.parameters.rho_C = ["2/5", 0.4]', "rho_C", (0.4, 0.4)),
        ("CutMix.Parameters.Sigma_D = 0.5", "sigma_d", 0.5),
        ('cutmix.parameters.pooling = "Mean"', "pooling", "mean"),
    ],
)
def test_values_as_people_type_them(line, field, value):
    assert getattr(load_parameters(PAPER, saved(line)), field) == value


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("cutmix.parameters.alpha = 0,5", "decimal comma"),
        ('cutmix.parameters.alpha = "0,5"', "decimal comma"),
        ('p.parameters.x = ["0,5"]', "[p.parameters] x: '0,5' has a comma"),
        ("cutmix.parameters.alpha = nan", "alpha: nan is not a finite number"),
        ('cutmix.parameters.alpha = "NaN"', "finite"),
        ('cutmix.parameters.alpha = "1/0"', "finite"),
        ("cutmix.parameters.alpha = 1/3", "in quotes"),
        ("cutmix.parameters.n = -5", "n = -5: should be greater than 0"),
        ("cutmix.parameters.n = 2.5", "n = 2.5"),
        ("cutmix.parameters.n = true", "needs a number"),
        ("cutmix.parameters.n = 2024-01-01", "needs a number"),
        ("cutmix.parameters.sigma = 1", "sigma: unknown key. Did you mean 'sigma_"),
        ("cutmix.parameters = { n = 1, N = 2 }", "given twice"),
        ("cutmix.paramters.n = 1", "Did you mean 'parameters'"),
        ('cutmx.assumptions.A4 = "n << d"', "Did you mean 'cutmix'"),
        ("d = 5", "d: unknown key"),
        ("[parameters]\nd = 5", "[<paper>.parameters]"),
        ("cutmix.assumptions.A44 = false", "none to drop. Did you mean 'A4'"),
        ('cutmix.assumptions.A4 = "alpah << 1"', "Did you mean 'alpha'"),
        ("cutmix.assumptions.A4 = “n << d”", "straight quotes"),
        (r'cutmix.assumptions.A4 = "\alpha \ll 1"', "single quotes"),
        ('cutmix.family.n = "alpha d"', "in terms of d alone"),
        ('cutmix.family.sigmad = "d"', "unknown key"),
        ('extends = "s.toml"', "loop (s.toml → s.toml)"),
        ('extends = "defualt"', "Did you mean 'default'"),
        ("extends = 3", "must be text"),
        (b"\x89PNG\r\n\x1a\n\x81\x8d", "Save it as UTF-8"),
    ],
)
def test_one_message_names_the_file_and_the_cause(text, says):
    with pytest.raises(InputError, match=rf"(?s)^s\.toml: .*{re.escape(says)}"):
        load_scenario(saved(text))


@pytest.mark.parametrize("name", ["s", ".", "x" * 5000, "~nobody-at-all/s.toml"], ids=len)
def test_a_file_that_is_not_there(name):
    with pytest.raises(InputError, match="no such scenario file"):
        load_scenario(name)


def test_a_chain_is_followed_from_each_files_own_folder():
    saved('cutmix.assumptions = { A5b = false, mine = "r << 1" }\np.parameters.n = 1', "in/a.toml")
    child = 'extends = "a.toml"\ncutmix.assumptions.mine = "r <~ 1"\np.parameters.N = "1/2"'
    scenario = load_scenario(saved(child, "in/b.toml"))
    assumptions = scenario.section("cutmix").assumptions
    assert ("A4" in assumptions, "A5b" in assumptions) == (True, False)
    assert assumptions["mine"] == "r <~ 1"
    assert values_of(scenario, Paper("p", title="")) == {"n": 1, "N": 0.5}
    assert scenario.edited == ["cutmix", "p"]


def test_a_section_may_be_named_after_a_shipped_paper():
    assert load_scenario(saved('cutmix-2.steps.s = "a << b"')).edited == ["cutmix-2"]


def test_the_default_can_be_named_by_its_path():
    Path("link.toml").symlink_to(Path(files.__file__).with_name("default.toml"))
    assert load_scenario("link.toml").sections == load_scenario().sections


@pytest.mark.parametrize("name", shipped_scenarios())
def test_a_shipped_scenario_loads_in_any_letter_case(name):
    assert load_scenario(name.upper()).name == name
