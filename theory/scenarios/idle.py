"""Say when an edit to a scenario can have no effect."""

from collections.abc import Collection, Iterator

from theory.errors import did_you_mean
from theory.results.scenario import Scenario
from theory.scenarios.files import read_scenario, shipped_scenarios
from theory.scenarios.papers import installed_papers


def idle_edits(
    scenario: Scenario,
    papers: Collection[str],
    read: Collection[str] = (),
    unsure: Collection[str] | None = None,
) -> Iterator[str]:
    """`papers` are those at hand, and `read` the tables that they have read, as `paper.table`.

    Of the `unsure` papers, by default all, it is not known what they read.
    """
    is_shipped = scenario.source.casefold() in shipped_scenarios()
    if not is_shipped and scenario.sections == read_scenario("default").sections:
        yield f"{scenario.source} is empty, or repeats the default scenario: it changes nothing."
    for table in scenario.edited_tables:
        paper = table.rpartition(".")[0]
        if paper not in papers:
            hint = did_you_mean(paper, [*papers, *installed_papers()], likeness=0.6)
            yield f"{scenario.source}: [{table}] has no effect: no claim here is of {paper}.{hint}"
        elif table not in read and paper not in (papers if unsure is None else unsure):
            yield f"{scenario.source}: no claim reads [{table}], so it changes no verdict."
