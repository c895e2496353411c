"""The gaps between groups in who is flagged and in what they cost, and what could be done."""

from typing import NamedTuple

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.across.gaps import FEWEST_IN_GROUP
from metrics_core.evaluation.across.segments import Breakdown, separate_cuts
from metrics_core.formats import about, capital, money, percent, ratio, span
from metrics_core.lazy import remembered
from metrics_core.present.words.measures import job_of

_REFUSALS = ("decline", "reject", "refuse", "deny", "denied")
_WIDE = 0.8  # a ratio of the favourable decision's rates under which the gap leads the page


class GapWording(NamedTuple):
    text: str = ""
    is_news: bool = False  # it can be the headline, if no group is plainly failed
    leads: bool = False  # it is the headline in any case


def approves(report: Report) -> bool:
    """Whether to be flagged is to be turned down, so that people speak of the approval rate."""
    if not isinstance(report, BinaryReport) or report.actions:
        return False
    names = (report.words.one("action"), report.predictions.options.get("today_flagged") or "")
    return job_of(report).key == "lending" or any(
        str(n).casefold().startswith(_REFUSALS) for n in names
    )


def _times(low: float, high: float) -> str:
    places = 2 if 0.005 <= low / high < 0.995 or not low else 3
    return f"{ratio(low / high, places)} times as often"


def in_share(report: Report, whole: Breakdown) -> GapWording:
    if (gap := whole.gaps.get("flagged_share")) is None:
        return GapWording()
    least, most = (whole.slices[n] for n in (gap.low, gap.high))
    low, high = (part.readings["flagged_share"].value or 0.0 for part in (least, most))
    if low == high:
        return GapWording()
    cases, column = report.words.many("case"), whole.groups.column
    # An offer is the favourable decision. Elsewhere it is to be left alone.
    if isinstance(report, BinaryReport) and job_of(report).key == "retention":
        done, worse, better, rates = "flagged", least, most, (low, high)
    else:
        done = "approved" if approves(report) else "left alone"
        worse, better, rates = most, least, (1 - high, 1 - low)
    against = span(rates, percent, "{} against {}")
    text = (
        f"Where {column} is “{worse.value}”, {cases} are {done} {_times(*rates)} as where it is "
        f"“{better.value}”: {against}."
    )
    if done == "left alone":
        text = (
            f"Where {column} is “{worse.value}”, {percent(high)} of {cases} are flagged, against "
            f"{percent(low)} where it is “{better.value}”, so they are {done} {_times(*rates)}."
        )
    if not gap.is_clear:
        return GapWording(f"{text} That could be chance.")
    is_wide = rates[0] < _WIDE * rates[1]
    # More flags can be right where more is real, so only a gap in approvals is itself a failure.
    return GapWording(text, is_wide or done == "approved", is_wide and done == "approved")


def share_note(whole: Breakdown) -> str:
    if (gap := whole.gaps.get("flagged_share")) is None:
        return ""
    small = f" It leaves out groups of under {FEWEST_IN_GROUP} cases." if gap.left_out else ""
    return (
        "A ratio between groups is a description, not a legal test: their real rates may differ "
        f"too.{small}"
    )


def in_cost(report: Report, whole: Breakdown) -> GapWording:
    """Silent on a slight gap, and on a modest one that could be chance."""
    if (gap := whole.gaps.get("cost")) is None:
        return GapWording()
    ends = [
        (whole.slices[n].readings["cost"].value or 0.0, whole.slices[n].value)
        for n in (gap.high, gap.low)
    ]
    (high, dearest), (low, cheapest) = ends
    if high - low <= (0.2 if gap.is_clear else 2 / 3) * max(abs(high), abs(low)):
        return GapWording()
    sign, name = (-1, "profit") if in_profit(whole) else (1, "cost")
    worst, best = (money(sign * value + 0.0, report.words.unit) for value in (high, low))
    doubt = "" if gap.is_clear else ", but so few costly cases leave that gap uncertain"
    return GapWording(
        f"{capital(name)} per {report.words.one('case')} is {worst} where {whole.groups.column} is "
        f"“{dearest}”, against {best} where it is “{cheapest}”{doubt}.",
        is_news=True,
    )


def in_profit(whole: Breakdown) -> bool:
    return "cost" in whole.overall and (whole.overall["cost"].value or 0) < 0


def own_cuts(report: Report, whole: Breakdown) -> str:
    """Whether a cut for each group would pay on new cases. It takes a while on a large file."""
    if not (isinstance(report, BinaryReport) and report.has_score and report.scenario.is_priced):
        return ""
    if whole.groups.unit or len(whole.groups) < 2:
        return ""
    gain, words = remembered(report, separate_cuts, whole.groups), report.words
    what = f"eparate cuts for each value of “{whole.groups.column}”"
    if gain is None:
        return f"The groups are too small to tell whether s{what} would pay."
    aside = ", with the limits set aside" if report.scenario.has_limits else ""
    if not gain.value and not gain.z:
        return f"S{what} would not pay{aside}: on held-out cases they change nothing."

    def write(value: float) -> str:
        size = about(abs(value), words.unit, gain.interval)
        return f"a {'saving' if value >= 0 else 'loss'} of {size}"

    low, high = gain.interval
    verdict = "would pay" if low > 0 else "would not pay" if high < 0 else "show no clear gain"
    return (
        f"S{what} {verdict}{aside}. Against the same cuts for all, held-out cases show "
        f"{write(gain.value)} {report.scope} (95% range: {span(gain.interval, write)})."
        + " Check that you may treat these groups differently."
        * (low > 0)
    )
