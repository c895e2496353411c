"""Several thresholds side by side."""

from collections.abc import Iterable

import pandas as pd

from metrics_core.evaluation import BinaryReport
from metrics_core.present.trace import threshold_stops


def suggested(report: BinaryReport) -> list[float]:
    """Today's, the recommended, the best F1, and round values across the scores."""
    points = (report.current, report.recommended, report.best_f1)
    named = [point.threshold for point in points if point and point.threshold is not None]
    stops = threshold_stops(report.sweep)
    spread = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9]
    return named + (spread if report.has_probabilities else stops[:: max(1, len(stops) // 6)])


def at(report: BinaryReport, thresholds: Iterable[float]) -> pd.DataFrame:
    columns = [
        "Threshold",
        "Flagged",
        "Precision",
        "Recall",
        "F1",
        *(["Cost"] * bool(report.prices)),
    ]
    points = [report.at(threshold) for threshold in sorted(set(thresholds))]
    rows = [[getattr(point, column.lower()) for column in columns] for point in points]
    return pd.DataFrame(rows, columns=columns, dtype=float)
