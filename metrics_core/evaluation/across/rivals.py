"""Other models on the same cases, each set against the main one under the same costs and limits."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from metrics_core.analysis.choose.fitting import fit_cuts
from metrics_core.analysis.metrics import METRICS
from metrics_core.analysis.ranking.overlays import Overlay, overlay
from metrics_core.analysis.uncertainty.areas import AreaGains, area_gains
from metrics_core.analysis.uncertainty.costs import mean_priced
from metrics_core.analysis.uncertainty.cross_validation import (
    cross_val_predict,
    cross_validation,
    has_enough,
    optimism_is_negligible,
)
from metrics_core.analysis.uncertainty.significance import Gain, p_value, paired_gain
from metrics_core.decimals import round_sum
from metrics_core.evaluation.results import Results
from metrics_core.lazy import lazy, remembered
from metrics_core.predictions import Model, Predictions


def _alone(predictions: Predictions, model: Model) -> Predictions:
    lower = predictions.lower_is_positive != (model.name in predictions.reversed)
    roles = ("amount", "date", "group")
    columns = {role: name for role, name in predictions.columns.items() if role in roles}
    reading = predictions.reading and replace(predictions.reading, cut=None)
    return replace(
        predictions,
        models=(model,),
        lower_is_positive=lower,
        scores_without_outcome=None,
        reading=reading,
        columns=columns,
    )


def least_cost(report: Any) -> float | None:
    """At its own cheapest threshold, or with its own buffer. Predicted classes have neither."""
    if report.predictions.task == "binary":
        return report.best.cost if report.best else None
    if report.predictions.task == "regression":
        return report.recommended.cost if report.recommended else None
    return report.cost


class Rival:
    """Every gain and saving is above zero where this model is the better one."""

    def __init__(self, main: Results, model: Model) -> None:
        self.name = model.name
        self.task = main.predictions.task
        self.main: Any = main
        self._position = main.predictions.models.index(model)
        # Today's threshold belongs to the main model's scores. Models are compared at cuts.
        scenario = replace(main.scenario, threshold=None, rule="threshold")
        self.report: Any = type(main)(remembered(main.predictions, _alone, model), scenario)
        if self.task == "binary":
            self._withhold_metrics()

    def _withhold_metrics(self) -> None:
        """The main model's scores without outcomes may lie on either side of this one's cuts."""
        if self.main.problem.unknown:
            self.report.problem.withheld = list(METRICS)

    @lazy
    def backwards(self) -> Any:
        """The report of the model that clearly ranks the wrong way, if only one of them does."""
        pair = (self.main, self.report)
        if self.task != "binary" or not all(own.has_score for own in pair):
            return None
        found = [own for own in pair if own.model.is_reversed]
        return found[0] if len(found) == 1 else None

    @property
    def areas(self) -> AreaGains | None:
        if self.task != "binary":
            return None
        main = self.main
        return remembered(
            main.predictions, area_gains, self.report.predictions, main.scenario.prevalence
        )

    @lazy
    def gain(self) -> Gain | None:
        """In ROC AUC, in accuracy, or by how much MAE is lower."""
        if self.task == "binary":
            return self.areas.roc_auc if self.areas else None
        ours, theirs = (next(iter(r.case_values().values())) for r in (self.main, self.report))
        gains = ours - theirs if self.task == "regression" else theirs - ours
        return paired_gain(self.main.cases, gains, 1 / self.main.cases.sum())

    @property
    def p_value(self) -> float | None:
        """Undefined where the models differ and yet every case differs alike."""
        gain = self.gain
        if gain is None or (gain.value and not gain.z):
            return None
        return p_value(gain.z)

    @property
    def saving(self) -> float | None:
        """On these cases, which is optimistic for both models if anything was tuned on them."""
        ours, theirs = least_cost(self.main), least_cost(self.report)
        return None if ours is None or theirs is None else round_sum(ours - theirs)

    @lazy
    def expected_saving(self) -> Gain | None:
        """On new cases, with a paired interval."""
        main, other = self.main, self.report
        if self.saving is None:
            return None
        if self.task == "binary":
            return self._held_out_saving() if has_enough(main.sweep) else None
        if self.task == "regression":
            return main.choice.saving_by(other.choice, self._position)
        return paired_gain(main.cases, main.case_costs() - other.case_costs(), main.scale)

    def _held_out_saving(self) -> Gain:
        """Both models get the same folds, so luck in the cases cancels."""
        main, rows, scales = self.main, self.main.predictions, self.main.sweep.scales
        if optimism_is_negligible(rows):
            ours = [main.best.policy.choices(rows)]
            theirs = [self.report.best.policy.choices(self.report.predictions)]
        else:
            cv = cross_validation(rows, main.problem.measures)
            rows = cv.predictions
            fit = fit_cuts(scales, main.problem.measures, main.prices, main.limits)
            rival = remembered(rows, _alone, rows.models[self._position])
            ours = cross_val_predict(fit, cv)
            theirs = cross_val_predict(fit, replace(cv, predictions=rival))
        saving = mean_priced(rows, main.prices, scales, theirs, ours)
        return Gain.of(saving.total, saving.variance(main.problem.fixed_prevalence))


def rivals_of(report: Results) -> list[Rival]:
    # Probabilities that follow predicted classes are the same model's, not a rival's.
    others = report.predictions.models[1:]
    return [Rival(report, model) for model in others if model.kind != "probabilities"]


def model_curves(report: Any) -> list[Overlay]:
    """The curves of the binary models that give a score, if all scores have outcomes."""
    if report.predictions.task != "binary":
        return []
    reports = (report, *(rival.report for rival in report.rivals))
    scored = [own for own in reports if own.model.has_curves]
    curves = (own.sweep.remembered(overlay, own.predictions.model.name) for own in scored)
    return [curve for curve in curves if curve]


def _entry(report: Any, rival: Rival | None) -> dict[str, Any]:
    task = report.predictions.task
    if task == "binary":
        own = {key: getattr(report.model, key) for key in ("roc_auc", "average_precision")}
        own["best"] = report.best
        own["lower_is_positive"] = report.sweep.lower_is_positive
    else:
        own = report.summary()
    measure = {"binary": "roc_auc", "regression": "mae", "multiclass": "accuracy"}[task]
    return {
        "name": report.predictions.model.name,
        **own,
        f"{measure}_p_value": rival and rival.p_value,
        f"{measure}_gain": rival and rival.gain,
        "opposite_direction": rival and rival.backwards is not None,
        "saving": rival and rival.saving,
        "expected_saving": rival and rival.expected_saving,
    }


def model_entries(report: Results, rivals: list[Rival]) -> list[dict[str, Any]]:
    """The JSON form: the main model, and then each rival against it."""
    return [_entry(report, None), *(_entry(rival.report, rival) for rival in rivals)]
