"""The environments in which a manuscript states things, and how each is numbered."""

import re
from dataclasses import dataclass, field

from theory.manuscripts.counters import Counters
from theory.notation.tex import Cursor

CLAIMS = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "conjecture")
PREMISES = ("assumption", "condition", "hypothesis")
ASIDES = ("definition", "remark", "example", "note", "notation", "exercise", "problem", "question")
DECLARES = re.compile(r"(?i)(sp)?new\w*theorem(env)?|(declare|renew)(tcb)?theorem|mdtheorem")

_SHARING = ("lemma", "proposition", "corollary", "definition", "conjecture")
# The classes and packages that declare these themselves: what shares the theorems' counter, and
# whether that starts again in each section.
_VENUES = {
    r"(colt|alt|l4dc|midl|clear)\d*|jmlr\w*": ((*_SHARING, "remark", "axiom"), False),
    r"acmart|siam(art|online)\d*": ((*_SHARING, "example"), True),
}
_THEOREM_LIKE = re.compile(
    r"(?i)theorem|(?<!ri)thm|lemma|^lem|^prop(osition|n)?\*?$|coroll|^cor\b|claim"
)


@dataclass(frozen=True)
class Kind:
    title: str
    is_numbered: bool = True
    label_prefix: str | None = None
    """Of a box whose arguments are its note and its label."""


@dataclass
class Kinds:
    counters: Counters
    known: dict[str, Kind] = field(default_factory=dict)
    undeclared: set[str] = field(default_factory=set)
    """Standard ones, which some class that we have not seen declares."""
    unread: set[str] = field(default_factory=set)
    """Those that look like a theorem's, and were passed over."""

    def of(self, environment: str, *, is_one: bool = False) -> Kind | None:
        bare = environment.rstrip("*")
        if environment in self.known:
            return self.known[environment]
        if bare in self.known or is_one or bare in (*CLAIMS, *PREMISES, *ASIDES):
            self.undeclared |= {environment} & {*CLAIMS}
            like = self.known.get(bare) or Kind(bare.capitalize())
            prefix = None if like.label_prefix is None else ""
            return Kind(like.title, bare == environment, prefix)
        self.unread |= {environment} if _THEOREM_LIKE.search(environment) else set()
        return None

    def load(self, package: str) -> None:
        for pattern, (sharing, is_by_section) in _VENUES.items():
            if re.fullmatch(pattern, package.strip().rpartition("/")[2]):
                self._add("theorem", Kind("Theorem"), None, "section" * is_by_section)
                for name in sharing:
                    self._add(name, Kind(name.capitalize()), "theorem", None)

    def declare(self, command: str, cursor: Cursor) -> None:
        is_starred, options, name = cursor.star(), cursor.optional(), cursor.argument().strip()
        if command == "newreptheorem":
            self.known[f"rep{name}"] = Kind(cursor.argument(), is_numbered=False)
        elif "tcb" in command.lower():
            title, _, prefix = (cursor.argument() for _ in range(3))
            key = _Keys(options)
            kind = Kind(title, "no counter" not in (options or ""), f"{prefix}:" * bool(prefix))
            self._add(name, kind, key("use counter from", "use counter"), key("number within"))
        elif command == "declaretheorem":
            key = _Keys(f"{options or ''},{cursor.optional() or ''}")
            kind = Kind(
                key("name", "title", "heading") or name.capitalize(), key("numbered") != "no"
            )
            shared = key("sibling", "numberlike", "sharenumber")
            self._add(name, kind, shared, key("parent", "numberwithin", "within"))
        else:
            shared, title, parent = cursor.optional(), cursor.argument(), cursor.optional()
            self._add(name, Kind(title or name.capitalize(), not is_starred), shared, parent)

    def _add(self, name: str, kind: Kind, shared: str | None, parent: str | None) -> None:
        self.known[name] = kind
        if shared:
            self.counters.share(name, shared.strip())
        if parent:
            self.counters.number_within(name, parent.strip())


class _Keys:
    """Options such as `name=Lemma, sibling=theorem`."""

    def __init__(self, options: str | None) -> None:
        pairs = (each.partition("=") for each in (options or "").split(","))
        self._values = {key.strip(): value.strip(" \n{}") for key, _, value in pairs}

    def __call__(self, *spellings: str) -> str | None:
        return next(filter(None, map(self._values.get, spellings)), None)
