"""The decision record for printing: a first page that is complete in itself, and an appendix.

The appendix shares the page if all of it fits, and otherwise starts the next: see page.css.
"""

from collections.abc import Iterable, Sequence

from metrics_core.decision.evidence import RecordedPoint
from metrics_core.decision.record import NAMES, Contribution, Record, RecordedProposal
from metrics_core.errors import InputError, Question
from metrics_core.formats import DASH, capital, counted, plain
from metrics_core.glossary import glossary_for
from metrics_core.grid import Grid
from metrics_core.policy import KINDS, Bands, Nothing, Score, Threshold
from metrics_core.present.exports import method, record_lead
from metrics_core.present.exports.document import render
from metrics_core.present.sections import sections
from metrics_core.present.words import cost_lines, meeting, responses
from metrics_core.scenario import Cost
from metrics_core.scenario.proposal import name_key, parts

# Characters on the first page. What is longer is given in full in the appendix.
_ROOM = {"why": 500, "costs": 2800, "names": 400}
_MOST_LISTED = 8  # more costs than this run on, rather than taking a line each


def rule_in_words(record: Record) -> str:
    return record.policy.sentence(record.agreed.words)


def decided(record: Record, *, has_failed: bool = False) -> tuple[str, str]:
    """A headline and its detail, for a file that goes on to the cheapest rule, which may differ."""
    rule = f"The rule, since {record.date}: {rule_in_words(record)}."
    if has_failed:
        warning = "It did not hold on later cases, so do not count on its saving, or on any below."
        return f"Decision {record.number} has failed its check.", f"{warning} {rule}"
    headline = f"Decision {record.number}: {record_lead.headline(record)}"
    return headline, f"{record_lead.detail(record)} {rule}"


def threshold_of(point: RecordedPoint, score: Score) -> str:
    """The label of a point that a record holds without its rule."""
    cuts = [(f"{a.name} ", a.threshold) for a in point.actions or () if a.cases]
    if not cuts and point.rule in (Threshold.rule, Bands.rule):
        cuts = [("", point.threshold)]
    labels = [name + plain(score.shown(cut)) for name, cut in cuts if cut is not None]
    fixed = getattr(KINDS.get(point.rule), "label", None)
    return ", ".join(labels) or (fixed if isinstance(fixed, str) else Nothing.label)


def _outcomes(record: Record) -> Grid:
    best = "Most profitable" if meeting.is_profit([record.outcomes.cost]) else "Cheapest"
    by_cuts = " pair of cuts" if record.policy.actions else " threshold"
    among = "" if record.policy.cuts else by_cuts
    rows, cheapest = [], record.cheapest
    if cheapest and (cheapest.flagged, cheapest.cost) == (
        record.outcomes.flagged,
        record.outcomes.cost,
    ):
        name = f"Agreed, and {best.lower()} for these costs"
    else:
        name = "Agreed"
        if cheapest:
            label = threshold_of(cheapest, record.policy.score)
            rows.append((f"{best}{among} for these costs", label, cheapest))
    if record.baseline and record.today:
        label = threshold_of(record.today, record.policy.score)
        if record.earlier and record.baseline.source == "decision":
            label = record.earlier.policy.label
        before = "Before" if record.baseline.is_today else record.baseline.label
        rows.append((before, label, record.today))
    agreed = name, record.policy.label, record.outcomes
    return meeting.outcomes([agreed, *rows], record.agreed.words)


def _who(record: Record, entry: Contribution) -> str:
    return responses.who(entry, marked=record.names != NAMES)


def _own_figures(record: Record, proposal: RecordedProposal) -> str:
    """Only what its author gave or stood by. The rest of a proposal was the analyst's."""
    agreed, said = record.agreed, []
    words, known = agreed.words, {(c.on, c.action, c.name) for c in agreed.costs}
    own = list(parts(record.costs_of(proposal)))
    if proposal.stands_by is not None:
        own = [part for part in own if part.id in proposal.stands_by]
    lapsed = proposal.lapsed
    for part in (*own, *lapsed):
        figure = f"{cost_lines.title(part, words)}: {cost_lines.value(part, words)}"
        if isinstance(part, Cost) and (part.on, part.action, part.name) not in known:
            subject = cost_lines.subject(part.on, words, part.action)
            figure += f" for {subject[0].lower()}{subject[1:]}"
        said.append(f"{figure} (for earlier costs, and not counted)" if part in lapsed else figure)
    return "; ".join(said) or "None"


def _caveats(entry: RecordedProposal) -> str:
    caveats = {"set aside": entry.set_aside, "from an earlier round": entry.unconfirmed}
    return "".join(f", {caveat}" for caveat, applies in caveats.items() if applies)


def _proposals(record: Record) -> list[Grid]:
    rows = [
        [
            _who(record, entry) + _caveats(entry),
            _own_figures(record, entry),
            entry.reason or DASH,
        ]
        for entry in record.proposals
    ]
    head = ["Who", "Figures that they gave or stood by", "Reason"]
    return [Grid(head, rows, text_columns=3)] if rows else []


def _responses(record: Record) -> list[Grid]:
    rows = [
        [
            _who(record, entry),
            f"{'Accepted' if entry.accepts else 'Objected'}{responses.caveat(entry)} "
            f"on {str(entry.at)[:10]}",
            f"{entry.comment or DASH} {responses.trail(entry)}".strip(),
        ]
        for entry in record.responses
    ]
    return [Grid(["Who", "Response", "Comment"], rows, text_columns=3)] if rows else []


def _fitting(items: Sequence[str], room: int) -> list[str]:
    """As many as there is room for, and then how many are left to the appendix."""
    for shown, item in enumerate(items):
        if (room := room - len(item) - 2) < 0:
            return [*items[:shown], f"and {len(items) - shown} more, in the appendix"]
    return list(items)


def _standing(record: Record) -> list[tuple[str, list[str]]]:
    def names(entries: Iterable[Contribution]) -> str:
        marked = record.names != NAMES
        given = [_who(record, entry) if marked else entry.name for entry in entries]
        return "; ".join(_fitting(given, _ROOM["names"]))

    live = [entry for entry in record.responses if not entry.void]
    everyone = (*record.proposals, *record.responses)
    # The analyst can rule an objection out of the count, but not off the first page.
    objectors = {name_key(entry.name) for entry in live if not entry.accepts}
    overruled = (
        entry
        for entry in record.responses
        if entry.void and entry.standing and not entry.accepts
        if name_key(entry.name) not in objectors
    )
    return [
        ("Accepted", [names(entry for entry in live if entry.accepts) or "Nobody"]),
        ("Objected", [names(entry for entry in live if not entry.accepts) or "Nobody"]),
        ("Did not answer", [names(entry for entry in everyone if entry.unanswered)]),
        ("Objections merged or set aside", [names(overruled)]),
    ]


def _sql(record: Record) -> str:
    """Only SQL that cannot go silently wrong, since the page does not know the database."""
    try:
        return record.policy.sql()
    except Question:
        return "It depends on the database. Get it from Take away, or with `threshold-desk record`."
    except InputError as error:
        return error.note.text


def record_page(record: Record) -> str:
    agreed, file = record.agreed, record.file
    words = agreed.words
    who = f" by {record.recorded_by}" if record.recorded_by else ""
    earlier = f" It supersedes decision {record.supersedes}." if record.supersedes else ""
    dates = f"Recorded on {record.date}{who}. To be reviewed by {record.review_date}.{earlier}"
    why = " ".join(str(record.reason).split())
    if long_why := len(why) > _ROOM["why"]:
        why = why[: _ROOM["why"]] + "… (in full in the appendix)"
    costs = meeting.assumptions(agreed, words)
    shown = _fitting(costs, _ROOM["costs"])
    explanation = record.policy.explanation(words)
    basis = (
        f"{file.title or 'The file'}: {counted(file.cases, *words.forms('case'))}, with "
        f"{counted(file.positives, *words.forms('positive'))} (labelled “{file.positive}”)."
        f"\nSHA-256 {file.sha256 or DASH}"
    )
    sql = _sql(record)
    return render(
        "record.html",
        say=glossary_for(words.automates, record).keeping(sql),
        title=f"Decision {record.number}: {record.project}",
        number=record.number,
        made=record.date,
        question=" ".join(str(record.question).split()),
        headline=record_lead.headline(record),
        detail=record_lead.detail(record),
        chart=record_lead.chart(record),
        summary=sections(
            ("Warnings", record.warnings),
            ("The rule", [capital(rule_in_words(record)) + "."]),
            (f"Since decision {record.supersedes}", ["\n".join(record_lead.differences(record))]),
            *_standing(record),
            ("Why", [why]),
            ("Dates", [dates]),
            ("Cut-offs", explanation.parts),
            ("Costs", [("\n" if len(costs) <= _MOST_LISTED else " ").join(shown)]),
            ("Limits", [" ".join(method.limits(agreed, words, record.scope)) or "None"]),
            (f"Outcomes {record.scope}", [_outcomes(record)]),
            ("Evidence", [basis]),
        ),
        sql=sql,
        names=record.names,
        appendix=sections(
            ("Why", [str(record.reason)] if long_why else []),
            ("The formula", ["\n".join(explanation.formula)]),
            ("The agreed costs", ["\n".join(costs)] if shown != costs else []),
            ("Proposals", _proposals(record)),
            ("Responses", _responses(record)),
        ),
    )
