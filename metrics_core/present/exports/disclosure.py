"""What the reader of an export can learn from it, and what hiding single cases costs them."""

from itertools import combinations

from metrics_core.analysis.ranking.pooled import FEWEST, are_close, cases_flagged
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.binary.pooled import PooledReport, cuts_of, pooled
from metrics_core.formats import listed, money


def for_sending(report: BinaryReport, *, exact: bool) -> BinaryReport:
    return report if exact or isinstance(report, PooledReport) else pooled(report)


def _close_rules(report: BinaryReport) -> list[str]:
    """The pairs of rules that are always shown exactly, and that differ by only a few cases."""
    named = {
        "the recommended rule": report.recommended,
        report.baseline.rule: report.current,
        "flagging nothing": report.problem.flag_nothing,
        "flagging everything": report.problem.flag_everything,
    }
    cuts = [
        (name, cases_flagged(cut))
        for name, point in named.items()
        if point
        for cut in cuts_of(point.totals)
    ]
    pairs = (
        f"the two cuts of {one}" if one == other else f"{one} and {other}"
        for (one, ours), (other, theirs) in combinations(cuts, 2)
        if are_close(ours, theirs)
    )
    return list(dict.fromkeys(pairs))


def disclosure(report: Report, *, exact: bool = False) -> str:
    """For the sender."""
    if not isinstance(report, BinaryReport):
        said = "An export holds totals and charts, but no ids or row numbers."
        return f"{said} Single cases can show as points in a chart." if exact else said
    if exact:
        columns = [f"“{name}”" for name in report.scenario.columns]
        amounts = ["amounts"] if report.sweep.has_amounts else []
        return (
            "An exact export holds every threshold's totals, and no ids. Single cases' "
            f"{listed([*columns, *amounts, 'scores', 'outcomes'])} can be worked out from those "
            "totals, so send it only to people who may see them."
        )
    said = (
        f"An export holds no ids, and its totals are pooled: any two rules differ by none, or at "
        f"least {FEWEST}, of each class's cases."
    )
    if close := _close_rules(report):
        said += f" The exception is {'; '.join(close)}, which differ by fewer and are both shown."
    return said


def pooling(report: BinaryReport) -> str:
    """For the Method section. Empty for an exact report."""
    if not isinstance(report, PooledReport):
        return ""
    cases = report.words.many("case")
    said = (
        f"So that no single {report.words.one('case')} can be worked out, totals are pooled in "
        f"groups of at least {FEWEST} {cases} of each class, and the charts of scores spread each "
        "group evenly. The recommended rule is not affected."
    )
    if report.prices is None:
        return said
    most = money(report.pool.most_lost, report.words.unit)
    if not report.choice.kind.follows_score:
        return (
            f"{said} With any one figure from a tenth to ten times the analyst's, the best rule "
            f"here costs at most {most} more than the best that was fitted."
        )
    pool = "one pool for each cut" if report.actions else "one pool"
    return (
        f"{said} For other figures the true best can lie inside a pool. The best rule here then "
        f"costs more by at most the mistakes in {pool}: at most {most}, at the analyst's prices."
    )
