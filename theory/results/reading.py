"""Open a results file of this or an earlier release."""

import json
from pathlib import Path

from pydantic import ValidationError

from theory._files import read_text
from theory.errors import InputError
from theory.results.migration import migrated
from theory.results.records import FORMAT, Results


def read_results(path: Path) -> Results:
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name the file, such as {path / 'results.json'}.")
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: is cut short or is not JSON ({error}). Delete it, and verify again."
        ) from None
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int:
        raise InputError(f"{path}: has no `format`, so it is not a results file of Lemmacheck.")
    if version > FORMAT:
        raise InputError(
            f"{path}: has format {version}, which is newer than this Lemmacheck reads "
            f"({FORMAT}). Upgrade Lemmacheck."
        )
    try:
        return migrated(Results.model_validate(document))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(
            f"{path}: {key}: {problem['msg']}. Delete the file, and verify again."
        ) from None
