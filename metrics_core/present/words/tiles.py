"""One rule's main figures, each beside the baseline's."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, count, money
from metrics_core.present.words import in_view, job_terms, measures, tables, verdict


class Tile(NamedTuple):
    name: str
    value: str
    baseline: str  # empty if there is none, or if it is the rule shown
    tip: str


def tiles(report: BinaryReport, point: Point) -> list[Tile]:
    words, scope, baseline = report.words, in_view.scope(report), report.current

    def tile(name: str, write: Callable[[Point], str], tip: str) -> Tile:
        if baseline is None or baseline is point:
            return Tile(name, write(point), "", tip)
        return Tile(name, write(point), f"{report.baseline.label}: {write(baseline)}", tip)

    def metric(key: str, own: Point) -> str:
        return measures.written(key, getattr(own, key))

    def job_figure(key: str, own: Point) -> str:
        return job_terms.figures(own, words)[key]

    def total(own: Point) -> str:
        cost = own.cost
        return money(-cost if cost and verdict.in_profit(report) else cost, words.unit)

    cases, real, others = (capital(words.many(noun)) for noun in ("case", "positive", "negative"))
    shown = [
        tile("Flagged", lambda own: count(own.flagged), f"{cases} flagged {scope}."),
        tile("Missed", lambda own: count(own.fn), f"{real} not flagged {scope}.")
        if words.automates and not report.problem.unknown  # the share caught has a tile already
        else tile("Caught", lambda own: count(own.tp), f"{real} flagged {scope}."),
        tile("False alarms", lambda own: count(own.fp), f"{others} flagged {scope}."),
    ]
    of_job = job_terms.TILES.get(measures.job_of(report).key)
    if of_job and not report.problem.unknown:
        for key, name, tip in of_job:
            of_action = f" ({report.actions[1]})" if report.actions and key == "specificity" else ""
            shown.append(tile(name + of_action, partial(job_figure, key), tip))
    else:
        for key in measures.own_keys(report)[:2]:
            measure = measures.of_point(key, point, report)
            tip = f"{measure.meaning} {measure.interval}".strip()
            shown.append(tile(measure.name, partial(metric, key), tip))
    if report.scenario.is_priced:
        shown.append(tile(tables.total_name(report), total, f"The total {scope}."))
    return shown
