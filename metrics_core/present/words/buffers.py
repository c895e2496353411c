"""A forecast's buffer, in words and tables."""

from metrics_core import formats
from metrics_core.analysis.residuals.unit_costs import FIXED
from metrics_core.evaluation import RegressionReport
from metrics_core.formats import DASH, about, capital, count, money, percent
from metrics_core.grid import Grid
from metrics_core.present.words import savings

TEMPLATES = {  # the live panel fills these too
    "unpriced": "Say what a unit too low and a unit too high cost, to find the best buffer.",
    "keep": "Keep the forecasts as they are. Their errors cost about {cost} {scope}.",
    "moving": "{change}, and save about {saving} {scope}.",
    "totals": "Errors cost {now} now, and {then} then.",
}
KIND_NAMES = {"flat": "A fixed amount", "percent": "A percentage", "root": "By square root"}
AXES = {  # a chart's title for the buffer's value, and what the value is multiplied by there
    "flat": ("Added to every forecast", 1),
    "percent": ("Added to every forecast (%)", 100),
    "root": ("Added to every forecast, times its square root", 1),
}


def _unit_cost(report: RegressionReport, on: str) -> str:
    rates = report.unit_costs.rates[on]
    parts = [
        f"its “{column}”" if rate == 1 else f"{formats.share(rate)} of its “{column}”"
        for column, rate in rates.items()
        if column != FIXED
    ]
    if FIXED in rates or not parts:
        parts.append(formats.price(rates.get(FIXED, 0.0), report.words.unit))
    return " plus ".join(parts)


def costs(report: RegressionReport) -> str:
    """What any money in the report rests on."""
    low, high = _unit_cost(report, "under"), _unit_cost(report, "over")
    return f"Each unit too low costs {low}, and each unit too high {high}."


def recommendation(report: RegressionReport) -> tuple[str, str]:
    """The headline, and a line on what happens then."""
    chosen, unit = report.recommended, report.words.unit
    if chosen is None:
        return TEMPLATES["unpriced"], ""
    if chosen.saving <= 0:
        keep = TEMPLATES["keep"].format(cost=about(report.cost, unit), scope=report.scope)
        return keep, "No buffer is expected to save anything."
    buffer, whole = chosen.policy, report.coverage[-1]
    action = capital(buffer.sentence(report.words))
    detail = [
        f"That covers {percent(whole.after)} of {report.words.many('case')} instead of "
        f"{percent(whole.before)}."
    ]
    if buffer.stops_at_zero and buffer.value < 0 and buffer.kind != "percent":
        detail.append("Stop at zero.")
    if report.unit_costs.is_one_sided:
        extreme = f"As it stands, the cheapest rule is to {buffer.sentence(report.words)}."
        return "One direction is free: give both a cost.", " ".join([extreme, *detail])
    detail.append(savings.doubt(report))
    return savings.headline(report, action), " ".join(filter(None, detail))


def coverage_table(report: RegressionReport) -> Grid:
    rows = [
        [own.forecasts, count(own.cases), percent(own.before), percent(own.after)]
        for own in report.coverage
    ]
    cases = capital(report.words.many("case"))
    return Grid(["Size of forecast", cases, "Covered now", "Covered with the buffer"], rows)


def coverage_note(report: RegressionReport) -> str:
    said = "Covered means that the forecast is at least the actual value."
    if report.unit_costs.columns or not report.unit_costs:
        return said
    under, over = report.unit_costs.for_rows(report.predictions)
    return f"{said} At these costs, {percent(under / (under + over))} is cheapest at every size."


def kinds_table(report: RegressionReport) -> Grid:
    unit, rows = report.words.unit, []
    for rule in report.choice.tried if report.choice else ():
        name, gain = KIND_NAMES[rule.policy.kind], rule.expected_saving
        if rule is report.recommended:
            name += " (recommended)"
        saving = [about(gain.value, unit, gain.interval), savings.span(gain, unit)] if gain else []
        rows.append([name, rule.policy.label, *(saving or [DASH, DASH])])
    return Grid(["Kind of buffer", "Buffer", f"Saving {savings.scope(report)}", "95% range"], rows)


def kinds_note(report: RegressionReport) -> str:
    return (
        f"Each kind is priced on {report.words.many('case')} that it was not fitted to. The first "
        "is recommended unless a later one is clearly cheaper on the same ones."
    )


def cost_table(report: RegressionReport) -> Grid:
    named = {"As they are": report.errors.predicted}
    if (chosen := report.recommended) and chosen.saving:
        named["With the buffer"] = chosen.policy.buffered(report.errors.predicted)
    rows = []
    for name, forecasts in named.items():
        parts = report.cost_parts(forecasts)
        rows.append(
            [name, *(money(v, report.words.unit, exact=True) for v in (sum(parts), *parts))]
        )
    return Grid(["Forecasts", f"Cost {report.scope}", "From too low", "From too high"], rows)
