"""Who answered what, in the same words on the pages and in the record."""

from metrics_core.decision.meeting.meeting import Meeting, name_on
from metrics_core.decision.meeting.minutes import response_entry
from metrics_core.decision.meeting.responses import Standing
from metrics_core.decision.record import Contribution, RecordedResponse
from metrics_core.formats import listed
from metrics_core.grid import Grid

_WHY: dict[str, str] = {
    Standing.NAMESAKE: "another person of this name",
    Standing.EARLIER: "void: it was for an earlier version",
    Standing.REPEATED: "not counted: this name answered twice",
    Standing.MERGED: "not counted: merged with the same person's other response",
    Standing.SET_ASIDE: "not counted: set aside by the analyst",
}
_STEPS = {
    "counts": "counted again",
    "namesake": "counted as another person",
    "merged": "merged",
    "set_aside": "set aside",
}


def who(entry: Contribution, *, marked: bool = False) -> str:
    """`marked` is for a list in which some names are verified, so the rest say they are not."""
    if entry.entered_by_analyst:
        return f"{entry.name} (entered by the analyst)"
    if entry.verified:
        return f"{entry.name} (verified)"
    return f"{entry.name} (self-declared)" if marked else entry.name


def caveat(entry: RecordedResponse) -> str:
    why = _WHY.get(entry.standing or (Standing.EARLIER if entry.void else Standing.COUNTS))
    return f" ({why})" if why else ""


def trail(entry: RecordedResponse) -> str:
    """Empty for someone who answered once and was left alone."""
    steps = []
    for step in entry.trail:
        said = f"{step.at[:16].replace('T', ' ')} {_STEPS.get(step.what, step.what)}"
        if step.name and step.name != entry.name:
            said += f" {'into' if step.what == 'merged' else 'as'} {step.name}"
        if step.comment:
            said += f" (“{step.comment}”)"
        steps.append(said)
    return f"Trail, in UTC: {'; '.join(steps)}." if steps else ""


def said(entry: RecordedResponse) -> str:
    return ("Accepts" if entry.accepts else "Objects") + caveat(entry)


def table(meeting: Meeting) -> Grid:
    entries = map(
        response_entry, sorted(meeting.responses, key=lambda response: not response.counts)
    )
    rows = [[who(entry), said(entry), entry.comment] for entry in entries]
    return Grid(["Who", "Response", "Comment"], rows, text_columns=3)


def tally(meeting: Meeting) -> str:
    live = [response.accepts for response in meeting.responses if response.counts]
    if live:
        return f"Accepted by {sum(live)}, objected to by {len(live) - sum(live)}."
    decided = meeting.motion and meeting.motion.decided
    return "Nobody had responded." if decided else "Nobody has responded yet."


def waiting(meeting: Meeting) -> str:
    """After a decision the record says who had not answered: a later proposer was never asked."""
    if meeting.motion and meeting.motion.decided and meeting.latest:
        entries = (*meeting.latest.proposals, *meeting.latest.responses)
        names = [entry.name for entry in entries if entry.unanswered]
        return f"Did not answer: {listed(names)}." if names else ""
    names = [name_on(entry) for entry in meeting.unanswered()]
    return f"Not answered yet: {listed(names)}." if names else ""
