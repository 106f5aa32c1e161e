r"""What `\ref` and its kin point to, and what they print."""

import re
from collections.abc import Mapping

REFERENCE = re.compile(
    r"\\[cC]refrange\*?\s*\{(?P<first>[^{}]*)\}\s*\{(?P<last>[^{}]*)\}"
    r"|\\(?:[cCv]?ref|[aA]utoref|eqref|labelcref|thref)\*?\s*\{(?P<labels>[^{}]*)\}"
    r"|\\hyperref\s*\[(?P<target>[^\]]*)\]"
)
THROUGH = "\N{HORIZONTAL ELLIPSIS}"
"""Joins the two ends of a range into one label."""

_LABEL = re.compile(
    r"\\(label|lemmacheckhint)\s*(?:\[[^\]]*\])?\{([^{}]|\{[^{}]*\})*\}|\\(begin|end)group\b"
)


def references(text: str) -> list[str]:
    lists = (
        f"{e['first']}{THROUGH}{e['last']}" if e["first"] else e["labels"] or e["target"] or ""
        for e in REFERENCE.finditer(text)
    )
    return [label.strip() for each in lists for label in each.split(",")]


def without_labels(text: str, names: Mapping[str, str]) -> str:
    """With each reference as it would be printed, where that is known."""

    def printed(found: re.Match[str]) -> str:
        labels = [end for each in references(found[0]) for end in each.split(THROUGH)]
        if found["target"] is not None or not all(known := [names.get(e, "") for e in labels]):
            return "" if found["target"] is not None else found[0]
        is_named = re.match(r"\\([cC]ref|[aA]utoref|thref)", found[0])
        joint = " to " if found["first"] else " and "
        return joint.join(each if is_named else each.rpartition(" ")[2] for each in known)

    return " ".join(REFERENCE.sub(printed, _LABEL.sub("", text)).split())
