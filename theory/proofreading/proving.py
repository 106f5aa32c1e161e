"""Hand a link to the prover, with a name of its own for everything that is opaque."""

from collections.abc import Iterator
from fractions import Fraction

from theory.notation.statements import Statement
from theory.notation.terms import MINUS_ONE, Term, number
from theory.proofreading.premises import PROPERTIES, Premise
from theory.proofreading.trees import Node
from theory.proofreading.trials import Trial
from theory.proofs.prover import is_provable

# A larger link would take seconds, and a manuscript has hundreds.
_MOST_NODES, _NODES_FOR_A_FUNCTION, _DEEPEST = 80, 18, 3
_GRADIENT = r"\nabla "


class _Beyond(Exception):
    """The prover knows no sums of unknown terms, matrices or expectations."""


def is_proved(trial: Trial, *, is_strict: bool) -> bool:
    """Wherever both sides are defined."""
    try:
        return is_provable(
            _Translation(trial).statement("=" if trial.is_equation else "<" if is_strict else "<=")
        )
    except _Beyond:
        return False


class _Translation:
    def __init__(self, trial: Trial) -> None:
        self._trial, self._shapes = trial, trial.setting.shapes
        self._atoms: dict[Node, Term] = {}
        self._classes = {e.subject.name for e in trial.premises if e.kind in PROPERTIES}
        self._nodes = self._depth = 0

    def statement(self, sign: str) -> Statement:
        trial = self._trial
        small, large = self._term(trial.small), self._term(trial.large)
        if small.is_vector != large.is_vector:
            raise _Beyond
        found = Statement([Term("compare", (small, large), sign)])
        found.given += [Term("defined", (each,)) for each in (small, large)]
        for each in trial.premises:
            if each.kind in ("convex", "smooth", "strongly convex", "Lipschitz"):
                kind = "strongly convex" if each.kind == "convex" else each.kind.lower()
                said = found.classes.setdefault(each.subject.name, {})
                if each.kind != "convex" or kind not in said:
                    said[kind] = self._term(each.value)
                if each.kind != "convex":
                    found.given.append(Term("compare", (said[kind], number(0)), ">"))
            elif each.kind != "=":
                found.given += self._conditions(each)
        for node, term in self._atoms.items():
            if not term.is_vector and node.key in trial.setting.wholes:
                found.given.append(Term("compare", (term, number(1)), ">="))
            elif not term.is_vector and node.key in trial.setting.positive:
                found.given.append(Term("compare", (term, number(0)), ">"))
        return found

    def _conditions(self, premise: Premise) -> Iterator[Term]:
        if premise.kind == "relation":
            yield Term("compare", (self._term(premise.subject), self._term(premise.value)), "<=")
        elif premise.kind in ("at most", "at least", "norm at most"):
            for node, term in [*self._atoms.items()]:
                if (value := premise.applied_to(node)) is not None:
                    term = _length(term) if premise.kind == "norm at most" else term
                    sign = ">=" if premise.kind == "at least" else "<="
                    yield Term("compare", (_scalar(term), _scalar(self._term(value))), sign)
        else:
            raise _Beyond

    def _term(self, node: Node) -> Term:
        is_analytic = node.op == "function" or (node.op == "power" and node.parts[1].op != "number")
        self._nodes += _NODES_FOR_A_FUNCTION if is_analytic else 1
        if self._nodes > _MOST_NODES:
            raise _Beyond
        if node.op == "number":
            return number(Fraction(node.name))
        if node.key:
            return self._named(node)
        if node.op == "times":
            return self._product(node.parts)
        if node.op in ("opaque", "fold", "mean", "transposed", "compare"):
            raise _Beyond
        parts = (*map(self._term, node.parts),)
        match node.op, node.name:
            case "add", _ if len({each.is_vector for each in parts}) == 1:
                return Term("add", parts, is_vector=parts[0].is_vector)
            case "minus", _:
                return Term("times", (MINUS_ONE, *parts), is_vector=parts[0].is_vector)
            case "over", _:
                return Term("over", (parts[0], _scalar(parts[1])), is_vector=parts[0].is_vector)
            case "power", _:
                return Term("power", (*map(_scalar, parts),))
            case "inner", _ if all(each.is_vector for each in parts):
                return Term("inner", parts)
            case ("norm", "" | "2") | ("function", "abs"):
                return _length(parts[0])
            case "function", "sqrt":
                return Term("power", (_scalar(parts[0]), number(Fraction(1, 2))))
            case "function", "log" | "exp" | "max" | "min":
                return Term("call", (*map(_scalar, parts),), node.name)
        raise _Beyond

    def _product(self, nodes: tuple[Node, ...]) -> Term:
        factors = [self._term(e.parts[0] if e.op == "transposed" else e) for e in nodes]
        vectors = [each for each in factors if each.is_vector]
        rows = [k for k, each in enumerate(nodes) if each.op == "transposed"]
        if len(vectors) == 2 and (not rows or [factors[k] for k in rows] == vectors[:1]):
            factors = [*(e for e in factors if not e.is_vector), Term("inner", (*vectors,))]
        elif rows or vectors[1:]:
            raise _Beyond
        return (
            Term("times", (*factors,), is_vector=len(vectors) == 1) if factors[1:] else factors[0]
        )

    def _named(self, node: Node) -> Term:
        if node.key in ("e", r"\pi"):
            return Term("constant", name=node.key.lstrip("\\"))
        definitions = (e.applied_to(node) for e in self._trial.premises if e.kind == "=")
        if self._depth < _DEEPEST and (body := next(filter(None, definitions), None)):
            self._depth += 1
            found, self._depth = self._term(body), self._depth - 1
            return found
        name = node.head.name.removeprefix(_GRADIENT)
        if node.op == "call" and name in self._classes:
            point = self._term(node.parts[1])
            if node.head.parts or node.parts[2:] or not point.is_vector:
                raise _Beyond
            is_gradient = name != node.head.name
            return Term(
                "gradient" if is_gradient else "apply", (point,), name, is_vector=is_gradient
            )
        if (shape := self._shapes.get(node.key)) == "matrix":
            raise _Beyond
        atom = Term("symbol", name=f"a{len(self._atoms)}", is_vector=shape == "vector")
        return self._atoms.setdefault(node, atom)


def _scalar(term: Term) -> Term:
    if term.is_vector:
        raise _Beyond
    return term


def _length(term: Term) -> Term:
    return Term("norm", (term,)) if term.is_vector else Term("call", (term,), "abs")
