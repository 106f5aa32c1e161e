"""The pytest plugin. Private. It only adds options, until one of them switches it on."""

import os

import pytest

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_PROFILES = ("quick", "default", "thorough")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("lemmacheck", "check the claims declared with @claim", type="bool", default=False)
    add = parser.getgroup("lemmacheck", "Lemmacheck (write options as --name=value)").addoption
    add("--lemma-scenario", metavar="S", help="a shipped scenario's name, or a TOML file")
    add("--lemma-out", metavar="DIR", help="where the report goes (default: reports)")
    add("--lemma-only", metavar="GLOB", action="append", help="check only the matching claim ids")
    add("--lemma-profile", type=str.lower, choices=_PROFILES, help="how hard to try")
    add("--lemma-seed", metavar="N", type=int, help="the run's seed (default: 0)")
    add("--lemma-baseline", metavar="FILE", help="compare with an earlier results.json")
    add("--lemma-timeout", metavar="SECONDS", type=float, help="the time that one claim may take")
    add("--lemma-controls", action="store_true", default=None, help="also run each control")
    add("--lemma-experiments", action="store_true", default=None, help="also run the experiments")


def pytest_configure(config: pytest.Config) -> None:
    given = (value for name, value in vars(config.option).items() if name.startswith("lemma_"))
    if not config.getini("lemmacheck") and all(value is None for value in given):
        return
    if getattr(config.option, "numprocesses", None):
        for name in _THREAD_VARIABLES:  # Workers inherit these; each would take every core.
            os.environ.setdefault(name, "1")

    from theory.errors import InputError
    from theory.plugin.checker import Checker
    from theory.plugin.options import BAD_INPUT, read_options
    from theory.plugin.reporter import Reporter

    handed: dict[str, str] | None = getattr(config, "workerinput", {}).get("lemmacheck")
    try:
        options = read_options(config, handed)
    except InputError as error:
        pytest.exit(str(error), returncode=BAD_INPUT)
    config.pluginmanager.register(Checker(options), "lemmacheck-checker")
    if handed is None:
        config.pluginmanager.register(Reporter(options), "lemmacheck-reporter")
