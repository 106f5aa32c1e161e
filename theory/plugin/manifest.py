"""What a worker has collected, so that the controller can account for every claim."""

from pydantic import BaseModel, ConfigDict

from theory.results.records import ClaimResult, PaperInfo

MANIFEST = "manifest.json"


class Manifest(BaseModel):
    # An infinite parameter has to come back as a number.
    model_config = ConfigDict(ser_json_inf_nan="strings")

    problem: str | None = None
    """Why the claims cannot be run at all."""
    due: dict[str, ClaimResult] = {}
    """For each claim that has to get a verdict, the error to record if none arrives."""
    graph: dict[str, list[str]] = {}
    papers: dict[str, PaperInfo] = {}
    values: dict[str, dict[str, float]] = {}
    paths: list[str] = []
    undeclared: list[str] = []
    """The papers that do not say what they read, so that nothing of theirs is reused."""

    @property
    def is_partial(self) -> bool:
        return len(self.due) < len(self.graph)
