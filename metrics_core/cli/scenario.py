"""The flags that describe a scenario."""

import argparse
import math
from dataclasses import replace

from metrics_core.errors import InputError
from metrics_core.notes import flag
from metrics_core.scenario import Cost, Scenario
from metrics_core.scenario.costs import OF_AUTOMATION
from metrics_core.scenario.limits import LIMITS

_METAVARS = {"cases": "N", "money": "X", "share": "S"}
_NUMBERS = {
    "threshold": ("T", "the threshold in use today (default 0.5 for probabilities)"),
    "beta": ("B", "for F-beta (default 1)"),
    **{key: (_METAVARS[kind.unit], kind.help) for key, kind in LIMITS.items()},
    "min_accuracy": (
        "A",
        "the least share of automated answers that must be right",
    ),
    "volume": ("N", "cases per period in production"),
    "prevalence": ("P", "the positive rate in production, such as 0.005"),
}


def add_scenario_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("scenario")
    repeatable = {
        "--cost": "cost of each case, negative for a gain. ON is fp, fn, tp, tn or flagged; for "
        "regression, under or over; for automation, referred or wrong. Repeat it to add up",
        "--cost-per-amount": "X times the case's amount; repeatable",
    }
    for name, text in repeatable.items():
        group.add_argument(name, action="append", default=[], metavar="ON=X", help=text)
    for name, (metavar, text) in _NUMBERS.items():
        group.add_argument(flag(name), metavar=metavar, help=text)
    group.add_argument(
        "--sure",
        action=argparse.BooleanOptionalAction,
        help="be 95%% sure that each floor is met on new cases (the default), or meet it on this "
        "file only",
    )
    group.add_argument("--today-nothing", action="store_true", help="nothing is flagged today")
    group.add_argument(
        "--today-everything",
        action="store_true",
        help="every case is flagged today; for automation, people do it all",
    )
    group.add_argument("--period", metavar="NAME", help="what --volume is for, such as month")
    group.add_argument("--unit", help="the unit of the costs, such as EUR or hours")
    group.add_argument(
        "--scenario",
        metavar="FILE",
        help="all of the above as JSON. Flags override its values, and their costs are added",
    )
    group.add_argument(
        "--proposal",
        action="append",
        default=[],
        metavar="FILE",
        help="one person's scenario; repeat it to find a compromise",
    )


def _number(text: str, what: str) -> float:
    try:
        value = float(text[:-1] + "e-2") if text.endswith("%") else float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(
            f"{what} needs a number, and '{text}' is not one. Write it like 3.5 or 1200, "
            "with no unit or thousands separator."
        )
    return value


def _costs(args: argparse.Namespace) -> list[Cost]:
    lines: list[Cost] = []
    for name in ("cost", "cost_per_amount"):
        for entry in getattr(args, name):
            on, equals, text = (part.strip() for part in entry.partition("="))
            if not equals:
                raise InputError(f"{flag(name)} needs ON=X, such as fn=25, not '{entry}'.")
            value = _number(text, f"{flag(name)} {on}")
            line = Cost(on.lower(), value) if name == "cost" else Cost(on.lower(), per_amount=value)
            # A fixed sum and a share of the amount on one outcome read best as one sentence.
            twins = [n for n, c in enumerate(lines) if c.on == line.on and not c.per_amount]
            if line.per_amount and twins:
                lines[twins[0]] = replace(lines[twins[0]], per_amount=line.per_amount)
            else:
                lines.append(line)
    return lines


def task_of(args: argparse.Namespace, scenario: Scenario) -> str | None:
    """The task that was named, or automation if a flag or the scenario's job implies it."""
    priced = (entry.partition("=")[0] for entry in (*args.cost, *args.cost_per_amount))
    has_its_costs = any(on.strip().lower() in OF_AUTOMATION for on in priced)
    if not (has_its_costs or args.min_accuracy is not None or scenario.job == "automate"):
        return args.task
    if args.task not in (None, "automate"):
        raise InputError("Those costs or limits are for automation. Use --task automate.")
    return "automate"


def scenario_of(args: argparse.Namespace, start: Scenario | None = None) -> Scenario:
    """The flags, on top of the scenario file or else of `start`."""
    base = Scenario.read(args.scenario) if args.scenario else start or Scenario()
    numbers = {
        name: _number(text, flag(name))
        for name in _NUMBERS
        if (text := getattr(args, name)) is not None
    }
    given = [args.today_nothing, args.threshold is not None, bool(args.today_column)]
    if sum(given) > 1:
        raise InputError(
            "Say what is done today in one way: --threshold, --today-nothing or --today-column."
        )
    if args.today_everything and any(given):
        raise InputError("--today-everything says what is done today. Leave out the other way.")
    if args.today_everything:
        base = replace(base, threshold=None, today="everything")
    elif any(given):
        base = replace(base, threshold=None, today="nothing" if args.today_nothing else "")
    added = _costs(args)
    if any(line.spend for line in base.costs):  # then only marked lines count towards a budget
        added = [replace(c, spend=True) if c.on == "flagged" and c.each > 0 else c for c in added]
    return replace(
        base,
        sure=base.sure if args.sure is None else args.sure,
        costs=[*base.costs, *added],
        period=args.period or base.period,
        words=replace(base.words, unit=args.unit or base.words.unit),
        **numbers,  # type: ignore[arg-type]
    )


def proposals_of(args: argparse.Namespace) -> list[Scenario]:
    return [Scenario.read(path) for path in args.proposal]
