"""Step the reduced engine's equation by backward differentiation, of orders 1 to 5.

A search solves it thousands of times. SciPy's solvers would spend most of that on calls to Python,
and on factoring the zeros of a Jacobian in which nodes meet only through the features.

The recent past is a polynomial in Newton's form: `times` has the latest steps, the newest first,
and row k of `past` is the divided difference over the first k + 1 of them.
"""

import numpy as np

from theory.cutmix.engines import output_flow
from theory.cutmix.engines.output_flow import LOCAL, System, fill
from theory.cutmix.network import Array
from theory.simulate import compiler

_compiled = compiler(output_flow.__file__, fastmath={"reassoc", "contract"}, error_model="numpy")

_HIGHEST_ORDER, _ITERATIONS = 5, 4
_FIRST_STEP = 1e-3
# In steps. A Jacobian from a stiffer time makes every correction look like convergence.
_OLDEST = 20
# In units of the tolerance: the error at which a step aims, and what Newton's method may leave.
_AIM, _LEFT = 0.3, 0.7


@_compiled
def states_at(
    system: System, start: Array, s: Array, atol: Array, rtol: Array, effort: int
) -> Array:
    """The state at each of the times s, or at fewer if `effort` steps do not reach the last.

    No step passes two of the times, so a sharp turn after a quiet stretch is not overshot.
    """
    n, local = len(start), LOCAL * len(system.nodes)
    states, field, matrix = np.empty((len(s), n)), np.empty((1 + n, n)), np.empty((n, n))
    past, times = np.zeros((_HIGHEST_ORDER + 3, n)), np.empty(_HIGHEST_ORDER + 3)
    work = np.empty((5, n))
    guess, slope, state, change, weights = work[0], work[1], work[2], work[3], work[4]
    for i in range(n):
        states[0, i] = past[0, i] = state[i] = start[i]
    fill(system, field, state, s[0])
    for i in range(n):
        past[1, i] = field[0, i]
    for k in range(len(times)):
        times[k] = s[0] - k * _FIRST_STEP
    done, step, steady = 1, _FIRST_STEP, 0
    order = int(np.int64(1))  # For a literal, Numba would compile what takes it twice.
    factored_for, rate, age = np.inf, 1.0, 0

    for _ in range(effort):
        now = min(times[0] + step, s[min(done + 1, len(s) - 1)])
        step, gain = now - times[0], 0.0
        for k in range(order):
            gain += 1 / (now - times[k])
        _extend(past, times, order, now, guess, slope)

        # Solve velocity(state) = slope + gain (state − guess).
        for i in range(n):
            state[i], weights[i] = guess[i], 1 / (atol[i] + rtol[i] * abs(past[0, i]))
        if age >= _OLDEST:
            fill(system, field, state, now)
            factored_for, age = np.inf, 0
        if not 0.8 < gain / factored_for < 1.25:
            _factor(field, gain, local, matrix)
            factored_for, rate = gain, max(rate, 0.7)
        last, has_converged = np.inf, False
        for _ in range(_ITERATIONS):
            fill(system, field[:1], state, now)
            for i in range(n):
                change[i] = field[0, i] - slope[i] - gain * (state[i] - guess[i])
            _solve(matrix, local, change)
            for i in range(n):
                state[i] += change[i] * 2 / (1 + gain / factored_for)
            size = _size(change, weights)
            rate = max(0.3 * rate, size / last) if last < np.inf else rate
            has_converged = size * min(1.5 * rate, 1.0) < _LEFT
            if has_converged or not size < last:
                break
            last = size
        if not has_converged:
            step, steady = (step, steady) if age else (step / 4, 0)
            age = _OLDEST
            continue

        for i in range(n):
            change[i] = state[i] - guess[i]
        error = _size(change, weights) / (gain * (now - times[order]))
        if error > 1:
            shrink = max((_AIM / error) ** (1 / (order + 1)), 0.1)
            order, step, steady = max(order - (steady == 0), 1), step * shrink, 0
            continue

        _append(past, times, now, state)
        while s[done] <= now:
            _extend(past, times, order, s[done], states[done], slope)
            done += 1
            if done == len(s):
                return states
        steady, age = steady + 1, age + 1
        if steady > order or error > 2 * _AIM:
            order, growth = _best_order(past, times, order, weights)
            if not 1 < growth < 1.15:
                step, steady = step * min(growth, 10.0), 1
    return states[:done]


@_compiled
def _extend(past: Array, times: Array, order: int, to: float, value: Array, slope: Array) -> None:
    """The polynomial's value and slope at a time."""
    for i in range(len(value)):
        value[i], slope[i] = past[order, i], 0.0
    for k in range(order - 1, -1, -1):
        for i in range(len(value)):
            slope[i] = slope[i] * (to - times[k]) + value[i]
            value[i] = value[i] * (to - times[k]) + past[k, i]


@_compiled
def _append(past: Array, times: Array, now: float, state: Array) -> None:
    """It overwrites the state."""
    newer = now
    for k in range(len(past)):
        scale = 1 / (now - times[k])
        for i in range(len(state)):
            past[k, i], state[i] = state[i], (state[i] - past[k, i]) * scale
        times[k], newer = newer, times[k]


@_compiled
def _best_order(past: Array, times: Array, order: int, weights: Array) -> tuple[int, float]:
    """Of this order and its neighbours, the one with the longest step, and by what factor."""
    best, most, product, gain = order, 0.0, 1.0, 0.0
    for k in range(1, min(order + 1, _HIGHEST_ORDER) + 1):
        product, gain = product * (times[0] - times[k]), gain + 1 / (times[0] - times[k])
        if k >= order - 1:
            growth = (_AIM * gain / (product * _size(past[k + 1], weights))) ** (1 / (k + 1))
            if growth > most:
                best, most = k, growth
    return best, most


@_compiled
def _size(errors: Array, weights: Array) -> float:
    """The Euclidean norm, through which a NaN comes."""
    total = 0.0
    for i in range(len(errors)):
        total += (errors[i] * weights[i]) ** 2
    return np.sqrt(total)


@_compiled
def _first(index: int, local: int) -> int:
    """The first entry that this one meets: of its own node, or of all if it is not `local`."""
    return index - index % LOCAL if index < local else 0


@_compiled
def _factor(field: Array, gain: float, local: int, matrix: Array) -> None:
    """gain − Jacobian as LU, with the reciprocals of U's diagonal. With no pivoting, nothing fills
    in. If that fails, the step shrinks until the diagonal dominates."""
    for k in range(len(matrix)):
        for j in range(_first(k, local), k + 1):
            lower, upper = -field[1 + k, j], -field[1 + j, k]
            for m in range(_first(j, local), j):
                lower -= matrix[k, m] * matrix[m, j]
                upper -= matrix[j, m] * matrix[m, k]
            if j < k:
                matrix[k, j], matrix[j, k] = lower * matrix[j, j], upper
            else:
                matrix[k, k] = 1 / (gain + upper)


@_compiled
def _solve(matrix: Array, local: int, x: Array) -> None:
    for k in range(len(x)):
        total = x[k]
        for j in range(_first(k, local), k):
            total -= matrix[k, j] * x[j]
        x[k] = total
    for k in range(len(x) - 1, -1, -1):
        x[k] = known = x[k] * matrix[k, k]
        for j in range(_first(k, local), k):
            x[j] -= matrix[j, k] * known
