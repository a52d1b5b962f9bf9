"""A ridge regression from a request's words to each entry's chance of passing it.

Words are hashed, so the model holds no vocabulary. It is plain numbers, and only fitting it needs
scikit-learn.
"""

import math
import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from bench_pipeline.errors import InputError
from bench_pipeline.routing.measurements import Floats, Measurements, request_of

MISSING_EXTRA = "the learned policy needs an extra: pip install 'bench-pipeline[router]'"
_BUCKETS = 256
_MOST_CHARACTERS = 20_000
# The largest leaves each entry's mean, which is right when the words say nothing.
_PENALTIES = np.logspace(-1, 4, 11)


def can_learn() -> bool:
    return find_spec("sklearn") is not None


class Predictor(NamedTuple):
    entries: list[str]
    # A row for each entry.
    weights: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, measured: Measurements) -> "Predictor":
        """Each entry's penalty is chosen by leaving one of these problems out."""
        if not can_learn():
            raise InputError(MISSING_EXTRA)
        from sklearn.linear_model import RidgeCV

        rates = np.array([each.outcomes()[0] for each in measured.samples.values()])
        if len(measured.problems) < 2:
            return cls([*measured.samples], np.zeros((len(rates), _BUCKETS + 1)), rates[:, 0])
        features = np.array([_features(request_of(each)) for each in measured.problems])
        # On a matrix this small, threads that wait for a busy core take many times longer.
        with _thread_pools().limit(limits=1):
            model = RidgeCV(_PENALTIES, alpha_per_target=True).fit(features, rates.T)
        weights = model.coef_.reshape(len(rates), -1)
        return cls([*measured.samples], weights, np.atleast_1d(model.intercept_))

    def chances(self, requests: Sequence[str]) -> Floats:
        """A row for each request."""
        features = np.array([_features(text[:_MOST_CHARACTERS]) for text in requests])
        chances: Floats = np.clip(features @ self.weights.T + self.intercepts, 0, 1)
        return chances


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()


@lru_cache(maxsize=2048)  # every fold asks again
def _features(request: str) -> Floats:
    text = request[:_MOST_CHARACTERS].lower()
    features = np.zeros(_BUCKETS + 1)
    if buckets := {zlib.crc32(word.encode()) % _BUCKETS for word in re.findall(r"[^\W_]+", text)}:
        features[[*buckets]] = 1 / math.sqrt(len(buckets))
    features[-1] = math.log1p(len(text))
    return features
