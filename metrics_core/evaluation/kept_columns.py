"""What a column holds that was kept with the predictions, when the file itself is gone."""

from metrics_core.ingest.cells.dates import looks_like_date
from metrics_core.predictions import Predictions


def kind_of(predictions: Predictions, name: str) -> str:
    """date, number or text."""
    column = predictions.kept[name]
    if column.dtype.kind in "Miuf":
        return "date" if column.dtype.kind == "M" else "number"
    cells = [str(cell) for cell in column.dropna().head(50)]
    return "date" if 2 * sum(map(looks_like_date, cells)) > len(cells) else "text"
