"""What some later cases cannot show, in words."""

from collections.abc import Iterator

from metrics_core.analysis.drift.summary import FLAGGED, PASSED
from metrics_core.decision.check.judging import Judged
from metrics_core.formats import capital, counted, percent

_FEW = 30  # cases of either class


def untypical(run: Judged) -> str:
    """In lower case and with no full stop."""
    some, whole = (percent(t.share(FLAGGED, PASSED).mean) for t in (run.totals, run.observed.whole))
    cases = run.promise.record.agreed.words.many("case")
    return (
        f"it flags {some} of the {cases} whose outcomes are in, but {whole} of all {cases}, so "
        "those outcomes are not typical"
    )


def too_small(run: Judged) -> str:
    """In lower case and with no full stop."""
    words, totals = run.promise.record.agreed.words, run.totals
    verb = "is" if totals.cases == 1 else "are"
    text = f"there {verb} {counted(totals.cases, *words.forms('case'))}"
    if totals.has_outcomes:
        text += f", with {counted(totals.sums['cases'][0], *words.forms('positive'))}"
    return f"{text}: too few to show a failure"


def why_inconclusive(run: Judged) -> str:
    return untypical(run) if run.observed.uneven else too_small(run)


def has_few(run: Judged) -> bool:
    return run.totals.has_outcomes and run.totals.sums["cases"].min() < _FEW


def limitations(run: Judged) -> Iterator[str]:
    words, totals = run.promise.record.agreed.words, run.totals
    if run.verdict == "inconclusive" or run.observed.uneven:
        yield capital(f"{why_inconclusive(run)}.")
    elif run.holds and has_few(run):
        positives, negatives = totals.sums["cases"]
        yield (
            f"With {counted(positives, *words.forms('positive'))} and "
            f"{counted(negatives, *words.forms('negative'))}, this file can show only a large "
            "change."
        )
    if not totals.has_outcomes and run.promise.prevalence is not None:
        yield (
            f"With no outcomes, the file cannot be reweighted. It is taken to hold all "
            f"{words.many('case')} as they come, and not a sample like the record's."
        )
