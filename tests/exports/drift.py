"""How often `check` fails a rule, on simulated months. Run: python -m tests.exports.drift"""

import numpy as np

import metrics_core as mc
from metrics_core.evaluation.check import check
from metrics_core.evaluation.record import make_record
from tests import support


def month(rng, size, rate=0.02, apart=2.2, shift=0.0):
    y = rng.random(size) < rate
    scores, amounts = rng.normal(y * apart + shift), rng.lognormal(4.5, 1.3, size)
    return support.predictions(y, scores, amount=amounts)


def failures(runs, size=10_000, later=10_000, limits=None, dearer=1, **change):
    """The share of runs that fail. With `dearer`, the rule is a compromise with dearer reviews."""
    rng, failed = np.random.default_rng(2), 0
    scenario = mc.Scenario(support.FRAUD_COSTS, **(limits or {}))
    other = mc.Scenario(
        [mc.Cost("flagged", 3.5 * dearer), support.FRAUD_COSTS[1]], **(limits or {})
    )
    for _ in range(runs):
        first = month(rng, size)
        report = mc.evaluate(first, scenario)
        record = make_record(report, report.point(mc.evaluate(first, other).best_step))
        failed += not check(record, month(rng, later, **change)).holds
    return failed / runs


CASES = {
    "nothing changes": {},
    "nothing changes; files of 2,000": {"size": 2_000, "later": 2_000},
    "nothing changes; later file of 1,000": {"later": 1_000},
    "nothing changes; later file of 100,000": {"later": 100_000},
    "nothing changes; a compromise": {"dearer": 4},
    "nothing changes; capacity 250": {"limits": {"capacity": 250}},
    "nothing changes; recall at least 0.95": {"limits": {"min_recall": 0.95}},
    "nothing changes; precision at least 0.3": {"limits": {"min_precision": 0.3}},
    "positives double": {"rate": 0.04},
    "classes 1.5 apart, not 2.2": {"apart": 1.5},
    "scores rise by 0.5": {"shift": 0.5},
    "scores rise by 0.2; capacity 250": {"shift": 0.2, "limits": {"capacity": 250}},
}

if __name__ == "__main__":
    for name, settings in CASES.items():
        print(f"{failures(200, **settings):6.1%}  {name}", flush=True)
