"""What it means for the ranges that cases share a day or a customer."""

from metrics_core.analysis.clusters import clusterings_of
from metrics_core.evaluation import Report
from metrics_core.formats import count, counted

_MATTERS = 1.5  # a design effect
_FEW_CLUSTERS = 10


def caveat(report: Report) -> str:
    """A line to go beside the saving. Empty unless the clusters matter, or are too few."""
    rows, cases, said = report.predictions, report.words.many("case"), []
    clusterings = clusterings_of(rows)
    if not clusterings:
        return ""
    if (effect := report.design_effect).ratio >= _MATTERS:
        shared = f"with the same “{effect.column}”"
        if effect.column == rows.columns.get("date"):
            shared = "on the same day" if effect.days_in_block == 1 else "close in time"
        effective = count(float(f"{rows.cases / effect.ratio:.2g}"))
        said.append(
            f"These {count(rows.cases)} {cases} count as about {effective}, because {cases} "
            f"{shared} are alike."
        )
    for clustering in clusterings:
        if clustering.distinct < _FEW_CLUSTERS:
            nouns = ("date", "dates") if clustering.is_time else ("value", "values")
            said.append(
                f"“{clustering.column}” has only {counted(clustering.distinct, *nouns)}, too few "
                "to measure how much they differ, so the ranges may be too narrow."
            )
    return " ".join(said)


def basis(report: Report) -> str:
    """What every range and test assumes."""
    cases = report.words.many("case")
    if not (clusterings := clusterings_of(report.predictions)):
        return (
            f"The ranges take the {cases} to be independent. If some share a day or a customer, "
            "add that column to the file."
        )
    columns = " or ".join(f"“{clustering.column}”" for clustering in clusterings)
    return f"The ranges allow for {cases} that share a {columns} being alike."
