"""Proofs that clauses cannot all hold: found with Z3, rechecked in fractions without it.

Raise each inequality to a nonnegative weight and multiply. If every symbol cancels and what is
left says that something at least 1 is o(1), the inequalities clash. By Motzkin's transposition
theorem such weights exist whenever they do. A `max` or `min` adds a split into cases.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from theory.errors import Inconclusive, LemmacheckError
from theory.orders import smt
from theory.orders.expression import CONSTANT
from theory.orders.linear import Atom, Clause
from theory.orders.pruning import binding

MAX_CASES = 1024


@dataclass(frozen=True)
class Clash:
    """Weights on clauses of one atom each."""

    weights: tuple[tuple[Clause, Fraction], ...]


@dataclass(frozen=True)
class Split:
    """One certificate for each way in which the clause could hold."""

    clause: Clause
    branches: tuple[Certificate, ...]


Certificate = Clash | Split


def refute(clauses: Sequence[Clause]) -> Certificate:
    """A checked certificate for clauses that are known to have no solution."""
    certificate = _search(_core(binding(clauses)), count())
    if not proves(certificate, clauses):
        raise LemmacheckError("Z3's certificate failed the recheck in fractions.")
    return certificate


def proves(certificate: Certificate, clauses: Sequence[Clause]) -> bool:
    """Whether the certificate shows that the clauses have no solution."""
    if isinstance(certificate, Split):
        cases = certificate.clause.cases()
        return (
            certificate.clause in clauses
            and len(cases) == len(certificate.branches)
            and all(map(proves, certificate.branches, ([*clauses, case] for case in cases)))
        )
    powers: dict[str, Fraction] = defaultdict(Fraction)
    left_over, strict = CONSTANT, False
    for clause, weight in certificate.weights:
        if clause not in clauses or len(clause.atoms) != 1 or weight <= 0:
            return False
        (atom,) = clause.atoms
        for name, power in atom.monomial.powers:
            powers[name] += weight * power
        left_over += atom.monomial.order * weight
        strict |= atom.strict
    return not any(powers.values()) and (left_over >= CONSTANT if strict else left_over > CONSTANT)


def cases(
    certificate: Certificate, given: tuple[Atom, ...] = ()
) -> Iterator[tuple[tuple[Atom, ...], Clash]]:
    """Each clash, with the atoms that were assumed on the way to it."""
    if isinstance(certificate, Clash):
        yield given, certificate
        return
    for atom, branch in zip(certificate.clause.atoms, certificate.branches, strict=True):
        yield from cases(branch, (*given, atom))


def symbols_of(clauses: Sequence[Clause]) -> list[str]:
    return sorted({name for c in clauses for a in c.atoms for name, _ in a.monomial.powers})


def _search(clauses: list[Clause], visited: Iterator[int]) -> Certificate:
    if next(visited) > MAX_CASES:
        raise Inconclusive(f"a proof would need more than {MAX_CASES} cases of max and min")
    plain = [clause for clause in clauses if len(clause.atoms) == 1]
    if clash := _clash(plain):
        return clash
    # The plain clauses have a solution, so it breaks some other clause: split on that one.
    orders = smt.solve_orders(symbols_of(clauses), map(smt.holds, plain))
    assert orders is not None
    unmet = (c for c in clauses if not any(atom.holds(orders) for atom in c.atoms))
    broken, branches = min(unmet, key=lambda clause: len(clause.atoms)), []
    for case in broken.cases():
        branches.append(branch := _search(_core([*clauses, case]), visited))
        if proves(branch, clauses):  # It has no need of the case.
            return branch
    return Split(broken, tuple(branches))


def _core(clauses: Sequence[Clause]) -> list[Clause]:
    """Less those with several cases that the clash can do without, each of which might be split."""
    kept = list(dict.fromkeys(clauses))
    plain = smt.asserting(smt.holds(clause) for clause in kept if len(clause.atoms) == 1)
    choices = sorted((c for c in kept if len(c.atoms) > 1), key=lambda c: -len(c.atoms))
    if choices and not smt.satisfiable([], given=plain):
        return [clause for clause in kept if len(clause.atoms) == 1]
    for clause in choices:
        others = [each for each in kept if each != clause and len(each.atoms) > 1]
        if not smt.satisfiable(map(smt.holds, others), given=plain):
            kept.remove(clause)
    return kept


def _clash(plain: list[Clause]) -> Clash | None:
    atoms = {f"w{index}": clause.atoms[0] for index, clause in enumerate(plain)}
    columns: dict[str, list[tuple[str, Fraction]]] = defaultdict(list)
    for weight, atom in atoms.items():
        for name, power in atom.monomial.powers:
            columns[name].append((weight, power))
    d = smt.linear((weight, atom.monomial.order.d) for weight, atom in atoms.items())
    log = smt.linear((weight, atom.monomial.order.log) for weight, atom in atoms.items())
    strict = smt.linear((weight, Fraction(atom.strict)) for weight, atom in atoms.items())
    # The weights form a cone, so each "> 0" may be written ">= 1". The least total keeps it short.
    weights = smt.solve(
        list(atoms),
        [
            *(f"(>= {weight} 0.0)" for weight in atoms),
            *(f"(= {smt.linear(column)} 0.0)" for column in columns.values()),
            f"(>= {d} 0.0)",
            f"(or (>= {d} 1.0) (and (>= {log} 0.0) (>= (+ {log} {strict}) 1.0)))",
        ],
        minimise=[smt.linear((weight, Fraction(1)) for weight in atoms)],
    )
    if weights is None:
        return None
    return Clash(tuple((c, w) for c, w in zip(plain, weights.values(), strict=True) if w))
