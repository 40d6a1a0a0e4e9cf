"""The peer of `study`: a threaded numba kernel. It is compiled once and then loaded from numba's cache."""

import numpy as np
from numba import njit, prange


@njit(parallel=True, cache=True)
def decide(chances, first_chance, trials, cap, threshold):
    size = chances.shape[1]
    decided = np.full(trials, -1)
    for trial in prange(trials):
        belief = np.full(size, 1 / size)
        for _ in range(cap):
            outcome = 0 if np.random.random() < first_chance else 1
            total, best = 0.0, 0
            for row in range(size):
                belief[row] *= chances[outcome, row]
                total += belief[row]
            for row in range(size):
                belief[row] /= total
                if belief[row] > belief[best]:
                    best = row
            if belief[best] >= threshold:
                decided[trial] = best
                break
    return decided
