"""The unbiased estimate of pass@k (Chen et al., 2021)."""

import math


def pass_at_k(n: int, passed: int, k: int) -> float | None:
    """The chance that k of a problem's n samples hold a pass. Unknown if n < k."""
    if n < k:
        return None
    if k == 1:
        return passed / n
    return 1.0 - math.prod(max(0.0, 1.0 - k / size) for size in range(n - passed + 1, n + 1))
