"""How well an entry's confidence foretold its verdicts on a night."""

import pandas as pd

from bench_pipeline.stats.calibration import brier_score, calibration_error, reliability
from bench_pipeline.stats.intervals import clopper_pearson
from bench_pipeline.warehouse.store import Row


def calibration_of(observed: pd.DataFrame) -> tuple[Row, list[Row]]:
    """Columns of `scoreboard` and rows of `reliability`."""
    stated = observed[observed["passed"].notna() & observed["confidence"].notna()]
    if stated.empty:
        return {"n_with_confidence": 0}, []
    confidences, passed = stated["confidence"].tolist(), stated["passed"].tolist()
    bins = reliability(confidences, passed)
    rows = [
        {"confidence_low": each.low, "confidence_high": each.high}
        | {"mean_confidence": each.mean_confidence, "n_samples": each.n, "n_passed": each.n_correct}
        | dict(zip(("ci_low", "ci_high"), clopper_pearson(each.n_correct, each.n), strict=True))
        for each in bins
    ]
    figures = {
        "n_with_confidence": len(stated),
        "brier_score": brier_score(confidences, passed),
        "calibration_error": calibration_error(bins),
    }
    return figures, rows
