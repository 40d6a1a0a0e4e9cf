"""The worst relative error of posteriors, against 50-digit arithmetic. Run as: make accuracy"""

import random
from decimal import Decimal, getcontext
from fractions import Fraction

import bayesdraw

getcontext().prec = 50
HALF_LOG_2PI = (2 * Decimal("3.1415926535897932384626433832795028841971693993751")).ln() / 2


def log_factorial(n):
    if n < 1000:
        return sum((Decimal(k).ln() for k in range(2, n + 1)), Decimal(0))
    n = Decimal(n)
    return (n + Decimal("0.5")) * n.ln() - n + HALF_LOG_2PI + 1 / (12 * n) - 1 / (360 * n**3) + 1 / (1260 * n**5)


def log_likelihood(urn, counts, replacement):
    def log_ways(amount, count):
        return count * Decimal(amount).ln() if replacement else log_factorial(amount) - log_factorial(amount - count)

    return sum(map(log_ways, urn, counts)) - log_ways(sum(urn), sum(counts))


def worst_error(seed, draws, replacement, one_by_one):
    """Six urns that the draws can only just tell apart, so that several posteriors are above 1e-300."""
    rng = random.Random(seed)
    shares = [rng.uniform(0.05, 1) for _ in range(rng.choice([2, 3, 20]))]
    size = rng.choice([2 * draws, 10**11]) / sum(shares)
    urns = [[int(size * s * (1 + rng.gauss(0, 4 / draws**0.5))) for s in shares] for _ in range(6)]
    counts = [int(draws * s / sum(shares)) for s in shares]
    scenario = {"hypotheses": {f"h{i}": dict(enumerate(urn)) for i, urn in enumerate(urns)}}
    observed = ",".join(f"{outcome}{'*' if one_by_one else '='}{n}" for outcome, n in enumerate(counts))
    found = bayesdraw.run(scenario, observed=observed, replacement=replacement).posterior[-1]
    logs = [log_likelihood(urn, counts, replacement) for urn in urns]
    weights = [(log - max(logs)).exp() for log in logs]
    wanted = [Fraction(weight / sum(weights)) for weight in weights]
    return max(float(abs(Fraction(f) / w - 1)) for f, w in zip(found.tolist(), wanted, strict=True) if w > 1e-300)


if __name__ == "__main__":
    print("| Draws | Given as | Scenarios | With replacement | Without |\n|--:|---|--:|--:|--:|")
    for draws, one_by_one, cases in [(10**6, False, 200), (10**6, True, 20), (10**9, False, 200)]:
        errors = [max(worst_error(s, draws, r, one_by_one) for s in range(cases)) for r in (True, False)]
        given = "single draws" if one_by_one else "one tally"
        print(f"| {draws:,} | {given} | {cases} | {errors[0]:.1e} | {errors[1]:.1e} |")
