"""What people said about a project: proposals, what was put forward, responses and decisions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from metrics_core.decision.evidence import Evidence
from metrics_core.decision.meeting.project import Conflict, Project
from metrics_core.decision.meeting.responses import Response, Standing
from metrics_core.decision.record import Record
from metrics_core.lazy import lazy
from metrics_core.policy import FlagPolicy
from metrics_core.scenario import Proposal, Scenario
from metrics_core.scenario.proposal import Part, name_key, person, standing

# An owner is one of these and a name, or else a hash of the secret in a visitor's browser. That
# hash signs their personal link, so it must never be shown or exported.
BY_ANALYST, SIGNED_IN = "analyst:", "user:"


@dataclass(frozen=True)
class Submitted:
    id: int
    proposal: Proposal  # its changes go by the ids and names of the published lines
    owner: str
    set_aside: bool
    at: str
    sent: tuple[Part, ...]  # the same changes, by the ids and names that they were sent with
    starting: Scenario  # what was published then
    round: int  # in which it was last sent or confirmed


@dataclass(frozen=True)
class Motion:
    """Costs and a rule that the analyst put forward, with the evidence as it stood then."""

    id: int
    evidence: Evidence
    decided: bool
    published: Scenario  # the analyst's costs then, which the proposals followed
    question: str  # as published then
    round: int  # whose rows the evidence is from

    @property
    def scenario(self) -> Scenario:
        return self.evidence.agreed

    @property
    def policy(self) -> FlagPolicy:
        return self.evidence.policy

    def says(self, other: Evidence) -> bool:
        """Whether other evidence is for the same rule and costs. The rest follows from those."""
        return (self.policy, self.scenario) == (other.policy, other.agreed)


@dataclass(frozen=True)
class Meeting:
    """One consistent view of a project."""

    project: Project
    proposals: tuple[Submitted, ...]
    motion: Motion | None  # the open one, or else the one in force if it is of this round
    responses: tuple[Response, ...]  # since the decision before this motion
    latest: Record | None
    in_force: Motion | None  # what `latest` records
    names: Mapping[str, str]  # in which each owner last responded, to any decision

    def proposal_of(self, owner: str) -> Submitted | None:
        return next((entry for entry in self.proposals if entry.owner == owner), None)

    def responses_of(self, owner: str) -> list[Response]:
        return [response for response in self.responses if response.owner == owner]

    def name_of(self, owner: str) -> str:
        """The name on their proposal, or else on their last response. Empty if they sent none."""
        if entry := self.proposal_of(owner):
            return entry.proposal.name
        return self.names.get(owner, "")

    def is_unconfirmed(self, entry: Submitted) -> bool:
        """Whether a proposal was carried over from an earlier round. It counts all the same."""
        return entry.round < self.project.round.number

    def scenarios(
        self, *, set_aside: bool = False, base: Scenario | None = None
    ) -> dict[int, Scenario]:
        """The proposals in full, by id. A name that is used twice gets a number."""
        seen: Counter[str] = Counter()
        full = {}
        for entry in self.proposals:
            scenario = entry.proposal.on(self.project.scenario if base is None else base)
            seen[key := name_key(scenario.name)] += 1
            if seen[key] > 1:
                scenario = replace(scenario, name=f"{scenario.name[:70]} ({seen[key]})")
            if set_aside or (scenario.costs and not entry.set_aside):
                full[entry.id] = scenario
        return full

    def own_lines(self) -> list[set[str]]:
        """For each of `scenarios()`, the ids of the parts that do not follow the analyst."""
        base = self.project.scenario
        changes = {entry.id: entry.proposal.changes for entry in self.proposals}
        return [{line.id for line in standing(base, changes[key])} for key in self.scenarios()]

    def proposed_twice(self) -> list[str]:
        """The names that are on more than one of the proposals that count."""
        names = [entry.proposal.name for entry in self.proposals if not entry.set_aside]
        times = Counter(map(name_key, names))
        return list({name_key(n): n for n in reversed(names) if times[name_key(n)] > 1}.values())

    def unanswered(self) -> list[Submitted | Response]:
        """For each person who has taken part and has no standing answer, their first entry."""
        return self._unanswered

    @lazy
    def _unanswered(self) -> list[Submitted | Response]:
        unheard = (Standing.EARLIER, Standing.SET_ASIDE)
        heard = [response for response in self.responses if response.standing not in unheard]
        known: set[object] = {key for r in heard for key in ((r.owner,), name_key(r.name))}
        # Someone whose own response was set aside is named as that, not as silent.
        aside = (r.owner for r in self.responses if r.standing is Standing.SET_ASIDE)
        known |= {(owner,) for owner in aside if not owner.startswith(BY_ANALYST)}
        entries: list[Submitted | Response] = [e for e in self.proposals if not e.set_aside]
        entries += [r for r in self.responses if r.standing is Standing.EARLIER]
        waiting = []
        for entry in entries:
            keys = {(entry.owner,), name_key(name_on(entry))}
            if not keys & known:
                waiting.append(entry)
            known |= keys
        return waiting

    def seen_by(self, owner: str) -> tuple[object, ...]:
        """What one stakeholder's page depends on, apart from what the others have said."""
        motion = self.motion and (self.motion.id, self.motion.decided)
        own = self.proposal_of(owner), self.responses_of(owner)
        return self.project.published, self.project.round, motion, own


def entered_for(name: str) -> str:
    """The owner of what the analyst enters in someone's name."""
    return BY_ANALYST + name_key(person(name))


def name_on(entry: Submitted | Response) -> str:
    return entry.proposal.name if isinstance(entry, Submitted) else entry.name


def open_motion(meeting: Meeting, motion_id: int) -> Motion:
    if meeting.motion is None or meeting.motion.id != motion_id:
        raise Conflict("What was put forward has just been changed or withdrawn. Read it again.")
    if meeting.motion.decided:
        raise Conflict("This decision has already been recorded, so it can no longer change.")
    return meeting.motion


def open_response(meeting: Meeting, response_id: int) -> Response:
    """One on which the analyst can still rule."""
    for response in meeting.responses:
        if response.id == response_id and response.standing is not Standing.EARLIER:
            open_motion(meeting, meeting.motion.id if meeting.motion else 0)
            return response
    raise Conflict("That response has just changed. Read the new one first.")
