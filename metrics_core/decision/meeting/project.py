"""A saved project: its published terms, the analyst's draft, and edits from two places."""

from dataclasses import dataclass, replace
from typing import Any

from metrics_core.errors import InputError
from metrics_core.policy.earlier import Lineage
from metrics_core.scenario import Scenario


class Conflict(InputError):
    """What was about to be changed is no longer what its changer had seen."""


@dataclass(frozen=True)
class Terms:
    """What stakeholders are asked, and the costs and limits that they start from."""

    scenario: Scenario
    question: str = ""


@dataclass(frozen=True)
class Round:
    """One file of a project. The meeting is always about the latest."""

    number: int  # counts from 1
    started_at: str
    dataset: dict[str, Any]  # describes its rows, and outlasts them
    edition: str | None  # changes whenever the rows do. None once they are deleted
    lineage: Lineage | None  # to the decision that was in force when it began, if there was one
    reason: str  # why it began, for stakeholders
    last_terms: Terms | None  # what was published when the next round began,
    last_draft: Terms | None  # and what the analyst was trying


@dataclass(frozen=True)
class Project:
    id: str
    name: str
    question: str  # as published,
    scenario: Scenario  # and so is this
    round: Round  # the current one
    decision: int | None  # the number of the one in force
    link: str | None  # the secret in the stakeholders' address
    revision: int  # rises when the name, the terms or the draft is saved
    activity: int  # rises with any change at all, so that pages know when to refresh
    saved_at: str
    draft: Terms | None = None  # what the analyst is trying, if it differs. Nobody else sees it

    @property
    def dataset(self) -> dict[str, Any]:
        return self.round.dataset

    @property
    def published(self) -> Terms:
        return Terms(self.scenario, self.question)

    @property
    def working(self) -> Terms:
        """What the analyst's own pages show."""
        return self.draft or self.published


def overlaid(seen: Terms, mine: Terms, stored: Terms) -> Terms:
    """`stored`, with each part that was changed on the way from `seen` to `mine`."""
    return replace(stored, **{k: v for k, v in vars(mine).items() if v != getattr(seen, k)})


def merged(seen: Terms, mine: Terms, stored: Terms) -> Terms:
    """Two tabs' edits together, unless both changed the same part."""
    both = overlaid(seen, mine, stored)
    if both != overlaid(seen, stored, mine):
        raise Conflict("It was changed in another tab, so your change has not been saved.")
    return both
