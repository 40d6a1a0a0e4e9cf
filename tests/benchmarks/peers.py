"""What a skilled user would write instead of each bayesdraw command. Run as: peers.py NAME [ARGUMENT...]

Each imports only what it needs, works on whole arrays, and keeps its memory bounded by working in blocks.
"""

import sys

URN = [3 / 6, 2 / 6, 1 / 6]  # red, green, blue


def six_balls():
    import numpy as np

    red = np.arange(7) / 6
    return [f"{k} red" for k in range(7)], np.array([red, 1 - red])


def tables_pandas():
    import numpy as np
    import pandas as pd
    from empiricaldist import Pmf

    names, chances = six_balls()
    belief = Pmf(1 / 7, index=names)
    for number, ball in enumerate(np.random.default_rng(1).choice(3, 200, p=URN), 1):
        likelihood = chances[min(ball, 1)]
        numerator = belief * likelihood
        posterior = numerator.copy()
        posterior.normalize()
        print(f"Draw {number}: {'not red' if ball else 'red'}")
        print(pd.DataFrame({"prior": belief, "likelihood": likelihood, "numerator": numerator, "posterior": posterior}))
        belief = posterior


def tables_rich():
    import numpy as np
    from rich import box
    from rich.console import Console
    from rich.table import Table

    names, chances = six_balls()
    prior, console = np.full(7, 1 / 7), Console()
    for number, ball in enumerate(np.random.default_rng(1).choice(3, 200, p=URN), 1):
        likelihood = chances[min(ball, 1)]
        numerator = prior * likelihood
        posterior = numerator / numerator.sum()
        title = f"Draw {number}: {'not red' if ball else 'red'}"
        table = Table("Hypothesis", "Prior", "Likelihood", "Numerator", "Posterior", title=title, box=box.SIMPLE)
        for name, *values in zip(names, prior, likelihood, numerator, posterior, strict=True):
            table.add_row(name, *(f"{value:.4g}" for value in values))
        table.add_row("Total", "1", "", f"{numerator.sum():.4g}", "1")
        console.print(table)
        prior = posterior


def write_csv(names, chances, labels, first_chance, draws):
    import numpy as np
    import polars as pl

    size, rng = len(names), np.random.default_rng(1)
    block = 500_000 // size
    log_chances = np.log(np.maximum(chances, 1e-300)) - 1e200 * (chances == 0)
    names, labels = pl.Series(names, dtype=pl.Enum(names)), pl.Series(labels, dtype=pl.Enum(labels))
    counts, last = np.zeros(2), np.full(size, 1 / size)
    for start in range(0, draws, block):
        drawn = (rng.random(min(block, draws - start)) >= first_chance).astype(np.uint32)
        running = counts + np.eye(2)[drawn].cumsum(axis=0)
        logs = running @ log_chances
        posterior = np.exp(logs - logs.max(axis=1, keepdims=True))
        posterior /= posterior.sum(axis=1, keepdims=True)
        prior, likelihood = np.vstack([last, posterior[:-1]]), chances[drawn]
        columns = {
            "draw": np.arange(start + 1, start + len(drawn) + 1).repeat(size),
            "outcome": labels.gather(drawn.repeat(size)),
            "hypothesis": names.gather(np.tile(np.arange(size, dtype=np.uint32), len(drawn))),
            "prior": prior.ravel(),
            "likelihood": likelihood.ravel(),
            "numerator": (prior * likelihood).ravel(),
            "posterior": posterior.ravel(),
        }
        pl.DataFrame(columns).write_csv(sys.stdout.buffer, include_header=not start)
        counts, last = running[-1], posterior[-1]


def csv_urn():
    write_csv(*six_balls(), ["red", "not red"], 0.5, 1_000_000)


def csv_close():
    import os

    os.environ["POLARS_MAX_THREADS"] = "1"
    import numpy as np

    p = np.linspace(0.49, 0.51, 101)
    write_csv([f"p={value:.4g}" for value in p], np.array([p, 1 - p]), ["heads", "tails"], 0.5, 50_000)


def report(names, logs):
    print("Most probable:", names[logs.argmax()])


def final_urn():
    import numpy as np

    rng, counts = np.random.default_rng(1), np.zeros(3, int)
    for _ in range(1000):
        counts += np.bincount(rng.choice(3, 100_000, p=URN), minlength=3)
    names, chances = six_balls()
    report(names, np.array([counts[0], counts[1:].sum()]) @ np.log(np.maximum(chances, 1e-300)))


def final_without():
    from math import lgamma

    import numpy as np

    size, draws = 10**9, 10**7
    drawn = np.random.default_rng(1).choice(size, draws, replace=False, shuffle=False)
    red = np.count_nonzero(drawn < size // 2)

    def log_falling(amount, count):
        return lgamma(amount + 1) - lgamma(amount - count + 1)

    urns = [490_000_000, 500_000_000, 510_000_000]
    report(["49%", "50%", "51%"], np.array([log_falling(k, red) + log_falling(size - k, draws - red) for k in urns]))


def until():
    import numpy as np

    p = np.linspace(0, 1, 100_001)
    chances, belief, draws = [p, 1 - p], np.full(len(p), 1 / len(p)), 0
    for tails in (np.random.default_rng(1).random(10_000) >= 0.3).tolist():
        belief *= chances[tails]
        belief *= 1 / belief.sum()
        draws += 1
        if belief.max() >= 0.95:
            break
    print(f"After {draws:,} draws\nMost probable: p={p[belief.argmax()]:.5g}")


def million(prior="flat"):
    import numpy as np
    from empiricaldist import Pmf
    from scipy.stats import binom

    p = np.linspace(0, 1, 1_000_001)
    weights = binom.pmf(140, 250, p)
    if prior == "bell":
        weights *= np.exp(-((p - 0.5) ** 2) / 0.02)
    belief = Pmf(weights, index=p)
    belief.normalize()
    print(f"Most probable: p={belief.max_prob():.6g}")
    print(belief.mean(), belief.std(), belief.median(), belief.credible_interval(0.95))


def data(path):
    import numpy as np
    import pandas as pd

    counts = pd.read_csv(path, header=None, dtype="category")[0].value_counts()
    names, chances = six_balls()
    print(f"{counts.sum():,} draws")
    report(names, np.array([counts["red"], counts["green"] + counts["blue"]]) @ np.log(np.maximum(chances, 1e-300)))


def by(path):
    import numpy as np
    import pandas as pd

    table = pd.read_csv(path, usecols=["person", "ball"], dtype="category")
    counts = table.groupby(["person", "ball"], observed=False).size().unstack()
    names, chances = six_balls()
    logs = counts[["red", "not red"]].to_numpy() @ np.log(np.maximum(chances, 1e-300))
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    posterior = pd.DataFrame(weights / weights.sum(axis=1, keepdims=True), counts.index, names)
    posterior.stack().to_csv(sys.stdout)


def study():
    import numpy as np
    from kernel import decide

    decided = decide(six_balls()[1], 0.5, 100_000, 200, 0.95)
    print(f"wrong {100 * np.mean((decided >= 0) & (decided != 3)):.4g}%")


def d20(*rolled):
    import numpy as np
    from scipy.special import expit
    from scipy.stats import beta, dirichlet_multinomial, multinomial

    counts = np.array(rolled, int)
    rolls = counts.sum()
    fair = multinomial.logpmf(counts, rolls, np.full(20, 1 / 20))
    print(f"fair {expit(fair - dirichlet_multinomial.logpmf(counts, np.ones(20), rolls)):.2e}")
    a, b = counts + 1, rolls - counts + 19
    columns = beta.mean(a, b), beta.std(a, b), beta.median(a, b), *beta.interval(0.95, a, b)
    for face, row in enumerate(zip(*columns, strict=True), 1):
        print(face, "{:.4g} {:.4g} {:.4g} {:.4g} to {:.4g}".format(*row))


def ab_test():
    from scipy.integrate import quad
    from scipy.stats import beta

    a, b = beta(4501, 40501), beta(4621, 40381)
    for rate in (a, b):
        print("{:.4g} {:.4g} to {:.4g}".format(rate.mean(), *rate.interval(0.95)))
    print(f"B is higher: {quad(lambda x: b.pdf(x) * a.cdf(x), *b.interval(1 - 1e-12))[0]:.4f}")


def plan():
    import numpy as np
    from scipy.stats import binom

    n = np.arange(1, 40_001)
    c = binom.ppf(0.95, n, 0.01)
    i = np.argmax(binom.cdf(c, n, 0.012) <= 0.05)
    print(f"Draw {n[i]:,}. With {c[i]:.0f} bad or fewer, accept.")


def prob():
    from icepool import d20

    print(f"{float((300 @ d20).probability('>=', 3300)):.4g}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
