"""The meeting in words and tables, for the analyst and stakeholders alike: no jargon."""

from collections.abc import Collection, Iterable, Sequence

from metrics_core.analysis.choose.compromise import driver
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import has_gains
from metrics_core.analysis.choose.sensitivity import NEAR
from metrics_core.decision.evidence import RecordedPoint
from metrics_core.decision.meeting.agreeing import in_play
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.agreement import proposed
from metrics_core.evaluation.binary.pooled import PooledReport
from metrics_core.formats import DASH, capital, count, counted, listed, money, percent, result, span
from metrics_core.grid import Grid
from metrics_core.policy import FlagPolicy
from metrics_core.present.words import cost_lines, job_terms, verdict
from metrics_core.present.words.tables import outside_limits, within_limits
from metrics_core.scenario import Cost, Scenario, Words
from metrics_core.scenario.proposal import Part, parts


def verb(report: BinaryReport) -> str:
    return " or ".join(report.actions) or report.words.verb


def default_question(words: Words) -> str:
    return f"How many {words.many('case')} should we {words.verb}?"


def introduction(report: BinaryReport) -> str:
    words, cases = report.words, counted(report.sweep.total, *report.words.forms("case"))
    basis = f"the {cases} in the analyst's file" if report.scope == "on this file" else cases
    decides = (
        "that score and what is at stake decide"
        if report.scenario.rule == "per_case"
        else "a threshold on that score decides"
    )
    scored = ""
    if report.has_score:
        scored = f" A model scores each {words.one('case')}, and {decides} which to {verb(report)}."
    task = "Change the costs that you know; for the rest, try “Help me estimate” below."
    if not report.scenario.costs:
        task = "The rule comes from the analyst's limits. Send your view of it, or add a cost."
    return f"Figures are for {basis}.{scored} {task}"


def disagreement(report: BinaryReport) -> tuple[str, str]:
    """Whether the disagreement matters, and what drives it."""
    agreement, words = report.agreement, report.words
    if agreement is None:
        return "No rule meets all of the limits, so there is no compromise.", ""
    middle, stands = agreement.compromise, agreement.proposals
    action = f"{verdict.acts(middle, words)} {report.scope}"
    rule = f"The rule: {verdict.rule(middle, report)}."
    if len(stands) == 1:
        is_held = stands[0].given_up and report.scenario.budget is not None
        held = ", and within the budget at the analyst's" if is_held else ""
        return f"One proposal so far. By its costs{held}, {action}.", rule
    worst = max(stands, key=lambda stand: stand.regret)
    if not worst.given_up:
        return f"The differences do not matter: by everyone's costs, {action}.", rule
    given_up = money(worst.given_up, words.unit)
    loss = f"most: {given_up}"
    if not agreement.regret_in_money:  # someone else may give up more money
        loss = f"the largest share: {percent(worst.regret, 1)} ({given_up})"
    flagged = span(
        [pick(s.best.flagged for s in stands) for pick in (min, max)], count, "from {} to {}"
    )
    limits = "; ".join(cost_lines.limits(report.scenario, words, report.scope))
    alone = f"Within the limits ({limits})" if limits else "Each alone"
    detail = (
        f"{alone}, they would {verb(report)} {flagged}. "
        f"At the compromise {worst.name} gives up {loss}. {rule}"
    )
    # Where there are gains, a small share of the restated cost can be most of someone's profit.
    slight = all(stand.given_up <= (NEAR - 1) * abs(stand.best.cost or 0) for stand in stands)
    if slight and not agreement.regret_in_money and worst.regret <= NEAR - 1:
        return f"The disagreement hardly matters. All can live with this: {action}.", detail
    line = driver(
        report.sweep, proposed(report.scenario, report.proposals), report.scenario, report.limits
    )
    cause = f", and “{cost_lines.title(line, words)}” drives it" if line else ""
    return f"The disagreement matters{cause}. The compromise is to {action}.", detail


def side_by_side(report: BinaryReport, own: Sequence[Collection[str]] = ()) -> Grid:
    """One row for each proposal, so that twenty of them still fit.

    A star marks a figure that differs from the analyst's, or whose id is in that proposal's `own`.
    """
    words, agreement = report.words, report.agreement
    groups = [
        group
        for group in in_play(report.scenario, [parts(proposal) for proposal in report.proposals])
        if not (group.is_published and is_undisputed(group.first, group.held.values()))
    ]
    profit = bool(agreement) and is_profit(s.best.cost for s in agreement.proposals)  # type: ignore[union-attr]
    rows = []
    for position, proposal in enumerate(report.proposals):
        row = [proposal.name]
        for group in groups:
            part, held = group.held.get(position), own[position] if own else ()
            theirs = not group.is_published or part != group.first or group.first.id in held
            star = " *" if theirs else ""
            row.append(cost_lines.value(part, words) + star if part else DASH)
        if agreement:
            stand = agreement.proposals[position]
            part_of = "" if agreement.regret_in_money else f" ({percent(stand.regret, 1)})"
            row += [
                stand.best.policy.label,
                count(stand.best.flagged),
                total(stand.best.cost, words, profit),
                money(stand.given_up, words.unit) + part_of,
            ]
        rows.append(row)
    results = ["Own best rule", "Would flag", "Own profit" if profit else "Own cost", "Gives up"]
    head = ["Who", *(cost_lines.title(group.first, words) for group in groups)]
    return Grid(head + results if agreement else head, rows, text_columns=len(head))


def how_compared(report: BinaryReport) -> str:
    """What the figures of `side_by_side` rest on, where a reader would guess otherwise."""
    if (agreement := report.agreement) is None:
        return ""
    said = "“Gives up” is how much more the compromise costs them"
    if agreement.regret_in_money:
        said += "."
    elif any(map(has_gains, proposed(report.scenario, report.proposals))):
        said += (
            ". The share is not of their profit, but of what their own best rule costs when each "
            "gain that it misses is counted as a cost."
        )
    else:
        said += ", and that as a share of their own cost."
    if isinstance(report, PooledReport):
        said += (
            " Only some rules are compared here, so that no single case is disclosed. The "
            "analyst compares them all, and can find another compromise and larger losses."
        )
    if report.scenario.budget is not None:
        over = [
            stand.name
            for stand, view in zip(
                agreement.proposals, proposed(report.scenario, report.proposals), strict=True
            )
            if not report.limits.seen_by(view).allow(agreement.compromise.totals)
        ]
        said += (
            " No rule keeps to the limits by everyone's figures, so spending is measured here by "
            f"the analyst's. By those of {listed(over)}, the compromise exceeds the budget."
            if over
            else " The compromise keeps to the budget by the analyst's figures and everyone's."
        )
    return said


def beyond_the_pool(report: BinaryReport) -> str:
    """Where pooling hides a rule that is clearly better at these figures. The sum is rounded."""
    shown = report.recommended
    best = report.exact.recommended if isinstance(report, PooledReport) else None
    if not (shown and best) or shown.cost is None or best.cost is None:
        return ""
    if (lost := shown.cost - best.cost) <= (NEAR - 1) * abs(best.cost):
        return ""
    rounded = money(float(f"{lost:.1g}"), report.words.unit)
    return (
        "This page can try only some rules. With your figures, the analyst will find one "
        f"that is roughly {rounded} better {report.scope}."
    )


def is_undisputed(line: Part, versions: Iterable[Part | None]) -> bool:
    """Whether a line has no figure of its own, in everyone's version, and so need not be shown."""
    if not isinstance(line, Cost) or line.has_own_figure:
        return False
    return all(v == line or (isinstance(v, Cost) and bool(v.same_as)) for v in versions)


def is_profit(costs: Iterable[float | None]) -> bool:
    return min((cost or 0 for cost in costs), default=0) < 0


def total(cost: float | None, words: Words, profit: bool, *, exact: bool = False) -> str:
    """For a column that is headed as profit, or else as cost."""
    return money(-cost if profit and cost else cost, words.unit, exact=exact)


def _comes_to(cost: float, words: Words) -> str:
    return f"{'makes a profit of' if cost < 0 else 'costs'} {money(abs(cost), words.unit)}"


def what_it_does(report: BinaryReport, point: Point) -> tuple[str, str]:
    """A rule's headline and its detail."""
    words, now = report.words, report.current
    headline = capital(verdict.acts(point, words))
    if now and now.flagged not in (0, point.flagged) and not point.actions:
        headline += f" instead of {count(now.flagged)}"
    cost = "" if point.cost is None else f" That {_comes_to(point.cost, words)}"
    if point.cost is not None and now and now.cost:
        alike = (point.cost < 0) == (now.cost < 0)
        before = money(abs(now.cost), words.unit) if alike else result(now.cost, words.unit)
        cost += f", against {before} {report.baseline.when}"
    detail = (
        f"You catch {count(point.tp)} of {counted(point.tp + point.fn, *words.forms('positive'))} "
        f"and flag {counted(point.fp, *words.forms('negative'))} by mistake."
    )
    if words.automates:
        detail = verdict.outcome_of(point, words)
    terms = job_terms.sentence(point, report.scenario, words)
    detail += f"{terms and ' ' + terms}{cost and cost + '.'}"
    if not report.limits.allow(point.totals):
        detail += " This is outside the limits."
    elif extra := _behind_best(report, point):
        does = "makes" if is_profit([point.cost]) else "costs"
        detail += f" It {does} {extra} than the best rule for these costs."
    return f"{headline} {report.scope}.", detail


def _behind_best(report: BinaryReport, point: Point) -> str:
    """Empty where there is no difference to the penny."""
    least = report.recommended.cost if report.recommended else None
    extra = 0 if point.cost is None or least is None else round(point.cost - least, 2)
    way = "less" if is_profit([point.cost]) else "more"
    return f"{money(extra, report.words.unit)} {way}" if extra > 0 else ""


def newly_broken(published: BinaryReport, then: BinaryReport, policy: FlagPolicy) -> str:
    """A warning for a rule that was put forward under other limits than are published now."""
    if policy.actions != published.actions:
        return "The analyst has since changed the actions, so this rule no longer fits them."
    broken = published.choice.limits_broken_by(published.follow(policy))
    if not broken or broken == then.choice.limits_broken_by(then.follow(policy)):
        return ""
    return f"This rule does not meet {broken}, which was published after it was put forward."


def by_own_costs(theirs: BinaryReport, policy: FlagPolicy, own: Collection[str]) -> str:
    """What a rule that is put forward means for one person. `own` has the ids of their figures."""
    if not theirs.scenario.is_priced or policy.actions != theirs.actions:
        return ""
    point = theirs.follow(policy)
    whose = "By your figures"
    if not own:
        whose = "By the analyst's present figures, which yours follow"
    elif any(holder.id not in own for holder, _ in theirs.scenario.figures):
        whose += ", and the analyst's present ones for the rest"
    extra = _behind_best(theirs, point)
    beside = f", which is {extra} than your best rule" if extra else ""
    # Among pooled rules their best may not be the true best, which the analyst sees.
    if extra and isinstance(theirs, PooledReport):
        if theirs.choice.kind.follows_score:
            beside = f", which is at least {extra} than your best rule"
        else:  # a rule that was fitted to other figures can beat their own by luck
            beside = f", which is {extra} than the best for you of the few rules on this page"
    return f"{whose}, it {_comes_to(point.cost or 0, theirs.words)}{beside}."


def outcomes(rows: Sequence[tuple[str, str, Point | RecordedPoint]], words: Words) -> Grid:
    """From each rule's name, its label and its point."""
    costs = [point.cost for *_, point in rows]
    priced, profit = any(cost is not None for cost in costs), is_profit(costs)
    actions = [capital(action.name) for action in rows[0][2].actions or ()] or ["Flagged"]
    head = ["Rule", "Threshold", *actions, "Caught", "Missed", "False alarms"]
    if priced:
        head.append("Profit" if profit else "Cost")
    cells = []
    for name, label, point in rows:
        # A rule from before there were two actions takes the first.
        acted = [action.cases for action in point.actions] if point.actions else [point.flagged, 0]
        row = [name, label, *map(count, [*acted[: len(actions)], point.tp, point.fn, point.fp])]
        if priced:
            row.append(total(point.cost, words, profit, exact=True))
        cells.append(row)
    return Grid(head, cells)


def best_name(report: BinaryReport) -> str:
    best = report.recommended
    if best is None or best.cost is None:
        return "Best for these limits"
    if not report.choice.kind.follows_score:  # on one file, another rule can be cheaper by luck
        return "Fitted to these costs"
    return f"{'Most profitable' if best.cost < 0 else 'Cheapest'} for these costs"


def beside_cheapest(report: BinaryReport, point: Point) -> Grid:
    named = (
        ("This rule", point),
        (best_name(report) + within_limits(report) * report.scenario.is_priced, report.recommended),
        (report.baseline.label, report.current),
    )
    rows = [(name + outside_limits(report, p), p.policy.label, p) for name, p in named if p]
    return outcomes(rows, report.words)


def assumptions(scenario: Scenario, words: Words) -> list[str]:
    named = [f"{cost_lines.sentence(entry, words)}." for entry in scenario.assumptions]
    lines = []
    for line in scenario.costs_in_full:
        said = f"{cost_lines.sentence(line, words)}."
        lines.append(f"{line.name}: {said}" if line.name else said)
    return [*named, *lines, *cost_lines.class_costs(scenario, words)]
