"""Forty textbook inequalities and a false neighbour of each: how many does `prove` settle?

Run `python benchmarks/inequalities.py`. Each row is the true statement, the false one, and what is
given for both. Many of the false ones fail only on an interval of width 1e-9 or less.
"""

import time

from theory.proofs.prover import settle

ROWS = [
    ("1 + x <= exp(x)", "1 + x + 1e-19 <= exp(x)", ""),
    ("log(1 + x) <= x", "log(1 + x) <= x - 1e-19", "x > -1"),
    ("log(1 + x) >= x - x^2/2", "log(1 + x) >= x - 0.499999999 x^2", "x >= 0"),
    ("log(1 + x) >= x/(1 + x)", "log(1 + x) >= 1.000000001 x/(1 + x)", "x > -1"),
    ("log(1 + x) >= 2 x/(2 + x)", "log(1 + x) >= 2 x/(2 + 0.999999999 x)", "x >= 0"),
    ("log(1 + x) <= x/sqrt(1 + x)", "log(1 + x) <= x/sqrt(1 + 1.000000001 x)", "x >= 0"),
    ("log(1 - x) >= -x - x^2", "log(1 - x) >= -x - 0.77 x^2", "0 <= x <= 1/2"),
    ("exp(x) <= 1 + x + x^2", "exp(x) <= 1 + x + 0.718281828 x^2", "x <= 1"),
    ("exp(-x) <= 1 - x + x^2/2", "exp(-x) <= 1 - x + 0.4999999999 x^2", "x >= 0"),
    ("1 - x >= exp(-2 x)", "1 - x >= exp(-1.386294361 x)", "0 <= x <= 1/2"),
    ("1 - exp(-x) >= x/2", "1 - exp(-x) >= 0.632120559 x", "0 <= x <= 1"),
    ("exp(x) <= 1/(1 - x)", "exp(x) < 1/(1 - x)", "x < 1"),
    ("cosh(x) <= exp(x^2/2)", "cosh(x) <= exp(0.499999999 x^2)", ""),
    ("tanh(x) <= x", "tanh(x) <= x - x^2/1e10", "x >= 0"),
    ("x exp(-x) <= 1/e", "x exp(-x) <= 1/e - 1e-19", ""),
    ("x log(x) >= -1/e", "x log(x) >= -1/e + 1e-19", "x > 0"),
    ("log(x) <= 2 (sqrt(x) - 1)", "log(x) <= 2 (sqrt(x) - 1) - 1e-19", "x > 0"),
    ("log(x) <= sqrt(x)", "log(x) <= 0.7357588 sqrt(x)", "x > 0"),
    (
        "(1 + x) log(1 + x) - x >= x^2/(2 + 2 x/3)",
        "(1 + x) log(1 + x) - x >= x^2/(2 + 0.6666 x)",
        "x >= 0",
    ),
    ("(1 - x) log(1 - x) + x >= x^2/2", "(1 - x) log(1 - x) + x >= 0.5000000001 x^2", "0 <= x < 1"),
    ("exp(x) - 1 - x <= x^2/(2 (1 - x/3))", "exp(x) - 1 - x <= x^2/(2 (1 - x/4))", "0 <= x < 3"),
    ("1/(1 + exp(x)) <= log(1 + exp(-x))", "1.000000001/(1 + exp(x)) <= log(1 + exp(-x))", ""),
    ("log(1 + exp(-x)) <= exp(-x)", "log(1 + exp(-x)) <= 0.999999999 exp(-x)", ""),
    ("exp(x)/(1 + exp(x))^2 <= 1/4", "exp(x)/(1 + exp(x))^2 <= 1/4 - 1e-20", ""),
    ("log(1 + exp(x)) <= max(x, 0) + log(2)", "log(1 + exp(x)) <= max(x, 0) + 0.69314718", ""),
    ("(1 + 1/n)^n <= e", "(1 + 1/n)^n <= 2.718281828", "n >= 1"),
    ("(1 + x)^r >= 1 + r x", "(1 + x)^r >= 1 + r x + x^2/1e9", "x > -1; r >= 1"),
    ("x y <= x^2/(2 c) + c y^2/2", "x y <= x^2/(2 c) + 0.499999999 c y^2", "c > 0"),
    ("x y <= exp(x) + y log(y) - y", "x y <= exp(x) + y log(y) - 1.000000001 y", "y > 0"),
    ("sqrt(x + y) <= sqrt(x) + sqrt(y)", "sqrt(x + y) < sqrt(x) + sqrt(y)", "x >= 0; y >= 0"),
    ("2 sqrt(x y) <= x + y", "2.000000001 sqrt(x y) <= x + y", "x >= 0; y >= 0"),
    ("(a x + b y)^2 <= (a^2 + b^2) (x^2 + y^2)", "(a x + b y)^2 <= (a^2 + b^2) (x^2 + y^2/2)", ""),
    ("(a + b + c)^2 <= 3 (a^2 + b^2 + c^2)", "(a + b + c)^2 <= 2.999999999 (a^2 + b^2 + c^2)", ""),
    ("abs(abs(x) - abs(y)) <= abs(x - y)", "abs(abs(x) - abs(y)) <= abs(x - y) - 1e-30", ""),
    ("x <= b^2 + 2 c", "x <= b^2 + 1.99 c", "x >= 0; b >= 0; c >= 0; x <= b sqrt(x) + c"),
    ("p log(p/q) >= p - q", "p log(p/q) >= p - q + (p - q)^2/1e9", "p > 0; q > 0"),
    (
        "p log(p/q) + (1 - p) log((1 - p)/(1 - q)) >= 2 (p - q)^2",
        "p log(p/q) + (1 - p) log((1 - p)/(1 - q)) >= 2.000000001 (p - q)^2",
        "0 < p < 1; 0 < q < 1",
    ),
    (
        "log(1 - p + p exp(s)) - s p <= s^2/8",
        "log(1 - p + p exp(s)) - s p <= s^2/8.000000001",
        "0 <= p <= 1",
    ),
    (
        "exp(t x + (1 - t) y) <= t exp(x) + (1 - t) exp(y)",
        "exp(t x + (1 - t) y) <= t exp(x) + (1 - t) exp(y) - t (1 - t) (x - y)^2/1e9",
        "0 <= t <= 1",
    ),
    ("exp(x) >= x^3", "exp(x) >= 1.18730528 x^3", "x >= 5"),
]


def main():
    for column, name in enumerate(("true", "false")):
        outcomes, slowest = [], 0.0
        for row in ROWS:
            started = time.perf_counter()
            outcomes.append(
                outcome := settle(row[column], row[2].split(";") if row[2] else []).outcome
            )
            slowest = max(slowest, seconds := time.perf_counter() - started)
            if outcome != ("proved", "refuted")[column] or seconds > 1:
                print(f"  {outcome} in {seconds:.2f} s: {row[column]}", flush=True)
        counts = ", ".join(f"{outcomes.count(each)} {each}" for each in dict.fromkeys(outcomes))
        print(f"{name}: {counts}; the slowest took {slowest:.2f} s")


if __name__ == "__main__":
    main()
