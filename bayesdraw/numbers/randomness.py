"""Random words from a seed. Only PCG64's raw output is used: numpy promises that, and not Generator's methods."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate

import numpy as np

from . import integers


class Purpose(IntEnum):
    """Each has a stream of its own. These numbers are part of the promise that seeds make."""

    BALLS = 0
    TRUTH = 1
    OBSERVER = 2
    PRIOR = 3
    STUDY = 4


def stream(seed: int, *key: int) -> np.random.PCG64:
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=tuple(map(int, key))))


def positions(words: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """floor(word * size / 2**64), exactly: long multiplication, in as few digits as 64 bits have room for."""
    room = 64 - integers.bits(sizes)
    if room < 8:
        return integers.narrow(words.astype(object) * sizes.astype(object) >> 64)
    sizes, carry = sizes.astype(np.uint64), np.zeros(len(words), np.uint64)
    for low in range(0, 64, room):
        width = min(room, 64 - low)
        digit = words >> np.uint64(low) if low + width == 64 else (words >> np.uint64(low)) & np.uint64(2**width - 1)
        digit *= sizes
        carry += digit
        carry >>= np.uint64(width)
    return carry.view(np.int64)


def thresholds(amounts: Sequence[int]) -> np.ndarray:
    """For a line of these amounts: the lowest word that picks a ball of the second kind, of the third, and so on."""
    *ends, total = accumulate(amounts)
    words = (-(-(end << 64) // total) for end in ends)
    return np.array([word for word in words if word < 2**64], np.uint64)
