"""Making the record of a meeting."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from metrics_core.decision.meeting.meeting import (
    BY_ANALYST,
    SIGNED_IN,
    Meeting,
    Submitted,
    open_motion,
)
from metrics_core.decision.meeting.project import Conflict
from metrics_core.decision.meeting.responses import Response, Standing
from metrics_core.decision.record import NAMES, Record, RecordedResponse, RecordedStep
from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.scenario import Scenario, valid
from metrics_core.scenario.proposal import Part, cases_of, linked, parts, person, standing
from metrics_core.scenario.scenario import LONGEST_REASON

SOME_VERIFIED = (
    "A name marked verified came from the organisation's sign-in. Any other is self-declared."
)


def _source(entry: Submitted | Response) -> dict[str, Any]:
    verified = {"verified": True} if entry.owner.startswith(SIGNED_IN) else {}
    return {"entered_by_analyst": entry.owner.startswith(BY_ANALYST), "at": entry.at, **verified}


def response_entry(response: Response) -> RecordedResponse:
    """As a record holds it. What a plain meeting does not use is left out."""
    entry = {key: getattr(response, key) for key in ("name", "accepts", "comment")}
    entry["void"] = not response.counts
    if response.standing not in (Standing.COUNTS, Standing.EARLIER):
        entry["standing"] = response.standing.value
    if len(response.trail) > 1:
        entry["trail"] = tuple(RecordedStep(**asdict(step)) for step in response.trail)
    return RecordedResponse(**entry, **_source(response))


def _proposal_entry(entry: Submitted, full: Scenario, base: Scenario) -> dict[str, Any]:
    own = standing(base, entry.proposal.changes)
    lapsed = [part for part in linked(base, entry.proposal.changes) if part not in own]
    optional: dict[str, Sequence[Part]] = {"assumptions": full.assumptions, "lapsed": lapsed}
    return {
        "name": full.name,
        "reason": entry.proposal.reason,
        "costs": [line.to_dict() for line in full.costs],
        **{key: [part.to_dict() for part in given] for key, given in optional.items() if given},
        "stands_by": [part.id for part in own],
        "set_aside": entry.set_aside,
        **_source(entry),
    }


def refuse_unread(seen: Meeting, read: Sequence[Response]) -> None:
    """A reason such as "Everyone agreed" must not be recorded beside an objection nobody saw."""
    known = {response.id for response in read}
    if new := [r.name for r in seen.responses if r.counts and not (r.accepts or r.id in known)]:
        raise Conflict(f"{listed(new)} just objected, so nothing was recorded. Read that first.")


def minutes(
    seen: Meeting,
    motion_id: int,
    recorded_by: str,
    review_on: date,
    reason: str,
    *,
    verified: bool = False,
) -> Record:
    """The record of the open motion. Asked again in the same words, it gives `seen.latest`."""
    said = {
        "recorded_by": person(recorded_by),
        "review_date": review_on,
        "reason": valid.text(reason, "The reason", LONGEST_REASON),
    }
    last, decided = seen.latest, seen.in_force and seen.in_force.id == motion_id
    if last and decided and all(getattr(last, key) == value for key, value in said.items()):
        return last
    if review_on < date.today():
        raise InputError("The date for review has passed. Choose one from today on.")
    motion, waiting = open_motion(seen, motion_id), seen.unanswered()
    # The figures that the proposals followed then, unless they now go by other lines.
    then, now = motion.published, seen.project.scenario
    lines = [[(p.id, p.name, cases_of(p, terms)) for p in parts(terms)] for terms in (then, now)]
    base = then if lines[0] == lines[1] else now
    base = base if base.actions == motion.scenario.actions else then
    full = seen.scenarios(set_aside=True, base=base)
    proposals = [_proposal_entry(entry, full[entry.id], base) for entry in seen.proposals]
    responses = [response_entry(entry).to_dict() for entry in seen.responses]
    for sent, written in zip(seen.proposals, proposals, strict=True):
        if seen.is_unconfirmed(sent):
            written["unconfirmed"] = True
    entries = zip((*seen.proposals, *seen.responses), (*proposals, *responses), strict=True)
    for entry, written in entries:
        if entry in waiting:
            written["unanswered"] = True
    names = NAMES
    if verified or any("verified" in entry for entry in (*proposals, *responses)):
        names = SOME_VERIFIED + (
            " The name of whoever recorded this is verified." if verified else ""
        )
    return Record.of(
        motion.evidence,
        project=seen.project.name,
        question=motion.question,
        number=last.number + 1 if last else 1,
        supersedes=last.number if last else None,
        date=date.today(),
        proposals=proposals,
        responses=responses,
        names=names,
        **said,
    )
