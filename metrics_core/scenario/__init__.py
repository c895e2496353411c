"""What the business says: costs, limits, volume and its own words."""

from metrics_core.scenario.costs import OUTCOMES, Assumption, ClassCost, Cost
from metrics_core.scenario.proposal import Proposal
from metrics_core.scenario.scenario import Scenario
from metrics_core.scenario.words import Words

__all__ = ["OUTCOMES", "Assumption", "ClassCost", "Cost", "Proposal", "Scenario", "Words"]
