"""The two classes' scores and a rule's cuts, on the file's own scale, for any kind of drawing."""

from dataclasses import dataclass

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.tables.separation import histogram
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, plain
from metrics_core.predictions import Floats


@dataclass(frozen=True, eq=False)
class ClassScores:
    edges: list[float]
    classes: list[tuple[str, Floats]]  # shares of each, since by count the rarer would be invisible
    cuts: list[tuple[str, float]]
    is_log: bool

    @property
    def top(self) -> float:
        return 1.08 * max(float(shares.max()) for _, shares in self.classes)

    @property
    def powers(self) -> list[float]:
        """The ticks of a log scale."""
        ticks = (float(f"1e{power}") for power in range(-12, 3))
        return [tick for tick in ticks if self.edges[0] <= tick <= self.edges[-1] * 1.05]


def scores_of(report: BinaryReport, point: Point | None) -> ClassScores:
    can_stretch = report.problem.has_probabilities and not report.score.source.complement
    bins = report.sweep.remembered(histogram, can_stretch)
    names = [capital(report.words.many(noun)) for noun in ("positive", "negative")]
    cuts = []
    if point and point.policy.cuts:
        for name, cut in zip(
            point.policy.actions or ["cut"], point.policy.thresholds, strict=False
        ):
            if cut is not None:
                cuts.append(
                    (
                        f"{capital(name)} at {plain(report.score.shown(cut))}",
                        report.score.shown(cut),
                    )
                )
    edges = [report.score.shown(edge) for edge in bins.edges.tolist()]
    classes = list(zip(names, (bins.positives, bins.negatives), strict=True))
    return ClassScores(edges, classes, cuts, bins.is_log)
