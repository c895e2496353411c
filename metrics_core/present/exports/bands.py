"""The table of bands as a file."""

from collections.abc import Sequence

import pyarrow as pa

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.present.exports.cases import as_csv
from metrics_core.present.words.bands import Column, Row, series


def bands_csv(report: BinaryReport, rows: Sequence[Row], picked: dict[str, Column]) -> bytes:
    return as_csv(
        [
            ("Score", pa.array([row.scores for row in rows])),
            (
                "Threshold",
                pa.array([plain(report.score.shown(row.band.threshold)) for row in rows]),
            ),
            *((name, pa.array(values, pa.float64())) for name, _, values in series(rows, picked)),
        ]
    )
