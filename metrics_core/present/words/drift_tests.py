"""The tests of a check, each as a plain fact and what to do about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.analysis.drift.tests import DriftTest, is_short
from metrics_core.decision.check.unscored import NoScore, is_unscored
from metrics_core.formats import (
    about,
    capital,
    counted,
    fractional,
    money,
    percent,
    plain,
    ratio,
    result,
)
from metrics_core.policy import FlagPolicy
from metrics_core.scenario import Words, limit_words
from metrics_core.scenario.limits import LIMITS

# From causes to their consequences. The first that fails is the one to act on.
NAMES = {
    "no_positives": "Outcomes present",
    "scores_reversed": "Direction of the scores",
    "column_shifted": "Columns that the costs use",
    "ranking_fell": "How well the model ranks",
    "rate_changed": "Number of {positive}",
    **{key: kind.label for key, kind in LIMITS.items() if not kind.is_floor or kind.opposes_misses},
    "recall_fell": "Share caught",
    **{key: kind.label for key, kind in LIMITS.items()},  # the other floors
    "scores_shifted": "Level of the scores",
    "cost_rose": "Cost",
    "saving_fell": "Saving",
    "threshold_moved": "Whether another threshold is cheaper",
}
_FEED = "Check that the scores come from the same model and data as before."


def in_order(tests: Sequence[DriftTest]) -> list[DriftTest]:
    """Those that fail, causes first."""
    failing = {test.code: test for test in tests if test.fails}
    order = list(NAMES)
    # Positives that still pass for negatives spoil the ranking, but not the share caught.
    if any(map(is_short, tests)) and "recall_fell" not in failing:
        order.insert(0, "rate_changed")
    elif any(map(is_short, tests)):
        order.insert(order.index("rate_changed"), "recall_fell")
    # Cases with no score are missing from every other figure.
    if any(map(is_unscored, failing.values())):
        order.insert(0, "scores_shifted")
    return [failing[code] for code in dict.fromkeys(order) if code in failing]


@dataclass(frozen=True)
class Wording:
    words: Words
    policy: FlagPolicy
    scope: str = ""  # what a capacity or a budget is for
    gains: bool = False  # totals are said as profit

    def name(self, code: str) -> str:
        nouns = limit_words.nouns(self.words, self.policy.actions)
        return "Profit" if self.gains and code == "cost_rose" else NAMES[code].format(**nouns)

    def label(self, test: DriftTest) -> str:
        return "Scores present" if is_unscored(test) else self.name(test.code)

    def money(self, cost: float) -> str:
        return money(-cost if self.gains else cost, self.words.unit)

    def figures(self, test: DriftTest) -> tuple[str, str]:
        """Its value and its reference."""

        def written(value: float, places: int | None = None) -> str:
            unit = LIMITS[test.code].unit if test.code in LIMITS else None
            if unit == "cases" or test.code in ("no_positives", "rate_changed"):
                return fractional(value)
            if test.code in ("ranking_fell", "scores_reversed"):
                return ratio(value, 2)
            if unit == "money":
                return money(value, self.words.unit)
            if test.code == "column_shifted":
                return plain(float(f"{value:.3g}"))
            if test.code in ("threshold_moved", "saving_fell"):
                return about(abs(value), self.words.unit)
            return percent(value, places)

        places = 1 if written(test.value) == written(test.reference) else None
        return written(test.value, places), written(test.reference, places)

    def fact(self, test: DriftTest) -> str:
        """In lower case and with no full stop."""
        (now, then), words, actions = self.figures(test), self.words, self.policy.actions
        if kind := LIMITS.get(test.code):
            if kind.unit == "cases":
                now = limit_words.figure(test.code, test.value, words)
            nouns = limit_words.nouns(words, actions, self.scope)
            return kind.found.format(**nouns, now=now, then=then)
        if isinstance(test.shares, NoScore):
            whom = words.many(test.shares.no_score_among)
            return f"{now} of {whom} now have no score, against {then} allowed"
        cases, real, others = (words.many(noun) for noun in ("case", "positive", "negative"))
        per = f"per 1,000 {cases}"
        totals = [result(total, words.unit) for total in (test.value, test.reference)]
        accepted = f", where the decision gave up {then}" if test.reference else ""
        return {
            "no_positives": f"there are no {real}, where about {then} were due",
            "rate_changed": f"{counted(test.value, *words.forms('positive'))} turned up, where "
            f"about {then} were due",
            "scores_reversed": f"the scores run backwards: {others} now look more like {real} "
            f"than {real} do",
            "ranking_fell": f"the model's ROC AUC (1 is perfect, 0.5 is guessing) is {now}, "
            f"against {then}",
            "recall_fell": f"it now catches {now} of {real}, against {then} promised",
            "scores_shifted": f"{now} of {self._reaching(test)}, against {then}",
            "cost_rose": f"it now comes to {totals[0]} {per}, against {totals[1]} promised",
            "saving_fell": f"it now {'saves' if test.value >= 0 else 'loses'} about {now} {per}, "
            f"against a promised saving of {then}",
            "column_shifted": f"“{test.column}” now averages {now}, against {then}"
            if test.value
            else f"“{test.column}” is now zero",
            "threshold_moved": f"a new threshold should save about {now} {per}{accepted}"
            if test.value > 0
            else "no other threshold should be cheaper on new cases",
        }[test.code]

    def _reaching(self, test: DriftTest) -> str:
        if (shares := test.shares) is None:
            return ""
        who = self.words.many("negative" if shares.of_negatives else "case")
        if shares.score is not None:
            return f"{who} now score {self.policy.score.reaching(shares.score)}"
        second = shares.action == 2
        return f"{who} now get “{self.policy.actions[1]}”" if second else f"{who} are now flagged"

    def plainest(self, tests: Sequence[DriftTest]) -> str:
        """Of tests of which some fail. Nobody feels an area under a curve."""
        lead = in_order(tests)[0]
        caught = [test for test in tests if test.code == "recall_fell" and test.worse]
        return self.fact(caught[0] if caught and lead.code == "ranking_fell" else lead)

    def remedies(self, tests: Sequence[DriftTest]) -> list[str]:
        """For the first cause and then, in full, for a change of rate, which it cannot explain."""
        lead, *rest = in_order(tests)
        rates = (test for test in rest if test.code == "rate_changed" and not is_unscored(lead))
        also = [f"Also, {self.fact(test)}. {self._remedy(test, tests)}" for test in rates]
        return [self._remedy(lead, tests), *also]

    def _remedy(self, test: DriftTest, tests: Sequence[DriftTest]) -> str:
        by_code = {other.code: other for other in tests}
        shift, ranking = by_code.get("scores_shifted"), by_code.get("ranking_fell")
        again = "agree a new " + ("threshold" if self.policy.threshold is not None else "rule")
        if is_unscored(test) and self.words.automates:
            return (
                "Look at the feed. The rule refers whatever has no confidence, and the other "
                "figures leave those referrals out."
            )
        if is_unscored(test):
            return (
                "Look at the feed. The rule cannot act on what has no score, and the other "
                "figures leave that out."
            )
        if test.code == "no_positives":
            return "Check that the outcomes have arrived, and then check again."
        if test.code == "rate_changed" and test.value < test.reference:
            return (
                "Check that all the outcomes have arrived. If they have, the world has changed: "
                "take the decision again on recent cases."
            )
        if test.code == "rate_changed":
            return (
                "Check that outcomes are recorded and sampled as before. If they are, the world "
                "has changed: take the decision again on recent cases."
            )
        if test.code == "scores_reversed":
            return "Look at the feed: the scores or the outcomes have been turned round."
        if test.code == "column_shifted":
            return (
                "Look at the feed: its unit may have changed, or its values be missing. If they "
                "are right, take the decision again."
            )
        if test.code == "ranking_fell":
            retrain = "Retrain the model. It ranks worse than it did, and no threshold mends that."
            first = " But first check that its data arrive as before, as the scores have shifted."
            return retrain + first if shift and shift.fails else retrain
        if shift and shift.fails:
            return f"The scores have shifted. {_FEED} If they do, {again}."
        if test.code in ("recall_fell", "min_recall") and "recall_fell" in by_code:
            # With no area to go by: fewer catches for as many false alarms is a worse model.
            if shift and not (ranking or shift.worse) and by_code["recall_fell"].fails:
                return (
                    "False alarms have not fallen with it, so the model probably ranks worse. "
                    "Retrain it: no threshold mends that."
                )
            if test.code == "recall_fell":
                return f"{_FEED} If they do, {again}."
        if test.code in ("cost_rose", "saving_fell"):
            return "Look for a change in the cases or their amounts, and take the decision again."
        if test.code == "threshold_moved":
            return f"{capital(again)}."
        return f"{capital(again)}, or change the limit."
