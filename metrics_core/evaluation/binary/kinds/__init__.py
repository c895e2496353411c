"""The kinds of rule that can be recommended. Each fits itself and gives its own candidates."""

from metrics_core.evaluation.binary.kinds.base import Alternatives, RuleKind
from metrics_core.evaluation.binary.kinds.cuts import OneCut, TwoCuts
from metrics_core.evaluation.binary.kinds.per_case import PerCase

__all__ = ["Alternatives", "OneCut", "PerCase", "RuleKind", "TwoCuts"]
