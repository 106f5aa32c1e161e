"""Lemma 9: the clauses of E_init, samplers for each, and their exact probabilities."""

import math
from fractions import Fraction
from functools import reduce

import numpy as np
import scipy
from scipy.special import rel_entr

from theory.cutmix.data import Dataset
from theory.cutmix.network import Array
from theory.cutmix.paper import Setting


def is_balanced(positives: Array, n: float) -> Array:
    return (25 * n <= 52 * positives) & (52 * positives <= 27 * n)


def is_typical(size: Array, rho: Array, n: int) -> Array:
    """Whether |V_{s,k}| is between a half and three halves of its mean."""
    return (rho * n / 4 <= size) & (size <= 3 * rho * n / 4)


def counting_clauses(setting: Setting, cells: Array) -> dict[str, Array]:
    """The first three clauses, from the number of samples by (..., label, feature, position)."""
    sizes = cells.sum(axis=-1)
    return {
        "balance": is_balanced(sizes[..., 0, :].sum(axis=-1), setting.n),
        "counts": is_typical(sizes, np.array(setting.rho), setting.n).all(axis=(-2, -1)),
        "positions": (cells[..., 0, 0, :] > 0).all(axis=-1),
    }


def clauses(data: Dataset) -> dict[str, bool]:
    """Every clause of E_init, for one training set and its initial weights."""
    setting, layout, xi = data.setting, data.layout, data.xi
    cells = cells_of(data)
    sigmas = np.where(np.arange(len(xi)) < setting.n, setting.sigma_d, setting.sigma_b)
    unit, log_d = xi / sigmas[:, None], math.log(setting.d)
    products, typical = unit @ unit.T, math.sqrt(setting.d) * log_d
    along, across = np.split(data.W0, [2 * setting.K])
    return {name: bool(met) for name, met in counting_clauses(setting, cells).items()} | {
        "initial features": np.abs(along).max() <= setting.sigma_0 * log_d,
        "initial noise": np.abs(unit @ across).max() <= setting.sigma_0 * typical,
        "norms": np.abs(np.diag(products) / setting.d - 1).max() <= 1 / 2,
        "overlaps": np.abs(np.triu(products, 1)).max() <= typical,
        "independence": rank(data) == layout.size,
    }


def cells_of(data: Dataset) -> Array:
    """(2, K, P): the samples of each label, feature and position. The label 1 comes first."""
    cells, layout = np.zeros((2, data.setting.K, data.setting.P), dtype=int), data.layout
    np.add.at(cells, (1 * (layout.y < 0), layout.k, layout.p_star), 1)
    return cells


def rank(data: Dataset) -> int:
    return int(np.linalg.matrix_rank(data.atoms / np.linalg.norm(data.atoms, axis=1)[:, None]))


def draw_cells(setting: Setting, rng: np.random.Generator, trials: int) -> Array:
    """(trials, 2, K, P): the samples of each label, feature and position, under Definition 1."""
    shape = (2, setting.K, setting.P)
    chances = np.broadcast_to(np.array(setting.rho)[:, None], shape).ravel()
    return rng.multinomial(setting.n, chances / chances.sum(), trials).reshape(trials, *shape)


def draw_squared_norms(freedom: float, rng: np.random.Generator, trials: int) -> Array:
    return rng.chisquare(float(freedom), trials)


def draw_inner_products(freedom: float, rng: np.random.Generator, trials: int) -> Array:
    """Of two independent standard Gaussian vectors: the norm of one times a standard normal."""
    return np.sqrt(draw_squared_norms(freedom, rng, trials)) * rng.standard_normal(trials)


def chance_of_balance(n: int) -> float:
    positives = np.arange(n + 1)
    return min(1.0, scipy.stats.binom.pmf(positives[is_balanced(positives, n)], n, 1 / 2).sum())


def chance_of_typical(rho: float, n: int) -> float:
    sizes = np.arange(n + 1)
    return min(1.0, scipy.stats.binom.pmf(sizes[is_typical(sizes, rho, n)], n, rho / 2).sum())


def chance_of_a_missed_position(rho_1: Fraction, n: int, P: int) -> Fraction:
    """By inclusion and exclusion over the positions that no sample of V_{1,1} has."""
    terms = (math.comb(P, j) * (1 - j * rho_1 / (2 * P)) ** n for j in range(1, P + 1))
    return sum((term * (-1) ** index for index, term in enumerate(terms)), Fraction(0))


def chance_of_counting_clauses(setting: Setting) -> float:
    """Of all three at once. Independent Poisson counts, given their sum, are multinomial."""
    n, P, sizes = setting.n, setting.P, np.arange(setting.n + 1)
    laws = [
        scipy.stats.poisson.pmf(sizes, rho * n / 2) * is_typical(sizes, rho, n)
        for rho in setting.rho
    ]
    covered = sum((-1) ** j * math.comb(P, j) * (1 - j / P) ** sizes for j in range(P + 1))
    positive, negative = (
        reduce(np.convolve, each)[: n + 1] for each in ([laws[0] * covered, *laws[1:]], laws)
    )
    both = np.sum(positive * negative[::-1] * is_balanced(sizes, n))
    return float(np.clip(both / scipy.stats.poisson.pmf(n, n), 0, 1))


def log_chernoff(n: float, share: Array, mean: Array) -> Array:
    """The log of Chernoff's bound on the tail of Binomial(n, mean) beyond n × share."""
    return -n * (rel_entr(share, mean) + (1 - share) * (np.log1p(-share) - np.log1p(-mean)))
