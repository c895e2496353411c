"""Reading a proposal out of an email. templates/proposal.js writes the message.

The sentences are all that it holds, so what is imported is what a person reads there, even after
someone has changed a figure by hand. Whatever cannot be read for certain is refused.
"""

import math
import re
from dataclasses import replace
from typing import Any

from metrics_core.errors import InputError
from metrics_core.evaluation import Report
from metrics_core.present.exports.sentences import assumption_in, key_of, line_in
from metrics_core.present.words import cost_lines
from metrics_core.scenario import Cost, Proposal, Scenario
from metrics_core.scenario.documents import parse_json
from metrics_core.scenario.proposal import Part, cases_of, figures, name_key, parts
from metrics_core.scenario.scenario import LARGEST_FILE

OPENING, CLOSING = "My numbers for Threshold Desk", "End of my numbers"
_AGAIN = "Ask for it again, or enter it by hand."


def _marks(phrase: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[\s>]+".join(phrase.split()), text))


def reference(sha256: str, project_id: str = "") -> str:
    """What a reply carries to say where it belongs: its file, and its project if it had one."""
    return "-".join(part[:8] for part in (sha256 or "0", project_id) if part)


def settings(report: Report, project_id: str = "") -> dict[str, Any]:
    """What the offline report's script needs to write a reply."""
    ours = reference(report.predictions.sha256, project_id)
    actions = list(report.scenario.actions)
    return {"opening": OPENING, "closing": CLOSING, "reference": ours, "actions": actions}


def _belongs(theirs: object, ours: str) -> None:
    """A reply from before there were references has none, and is taken."""
    parts = zip(str(theirs).casefold().split("-"), ours.split("-"), strict=False)
    if theirs and ours and any(one != other for one, other in parts):
        raise InputError(
            "It answers the report of another project. Import it there, or send them this "
            "project's report from the Take away page."
        )


def read_file(content: str | bytes, ours: str = "") -> list[Scenario]:
    if len(content) > LARGEST_FILE:
        raise InputError("It is over 1 MB, too large to be a proposal. Choose the JSON file.")
    data = parse_json(content, "The scenario")
    _belongs(data.pop("reference", "") if isinstance(data, dict) else "", ours)
    return [Scenario.from_dict(data)]


def read_pasted(pasted: str, project: Scenario, ours: str = "") -> list[Scenario]:
    """Each message in an email or a thread, or else the JSON in it.

    Given `ours`, a `reference`, a reply that belongs elsewhere is refused.
    """
    if len(pasted) > LARGEST_FILE:
        raise InputError("It is over 1 MB. Paste only the part with the numbers.")
    text = "\n".join(re.sub("[\u200b\u2060\ufeff]", "", pasted).splitlines())
    starts, ends = _marks(OPENING, text), _marks(CLOSING, text)
    if not starts and not ends and "{" in text:
        return read_file(pasted[pasted.find("{") : pasted.rfind("}") + 1 or None], ours)
    found: dict[str, Scenario] = {}
    whole = f"Paste all of it, from “{OPENING}” to “{CLOSING}”."
    if not starts or (ends and ends[0].start() < starts[0].start()):
        raise InputError(f"The start of the message is missing. {whole}")
    for start, stop in zip(starts, [*(s.start() for s in starts[1:]), len(text)], strict=True):
        closings = [end for end in ends if start.end() <= end.start() < stop]
        if not closings:
            raise InputError(f"The end of the message is missing. {whole}")
        body = _unquoted(text, start, closings[-1])
        if tagged := re.match(r"Reference: ?(\w+(?:- ?\w+)?) ", body):
            _belongs(tagged[1].replace(" ", ""), ours)
        theirs = _message(body[tagged.end() if tagged else 0 :], project)
        if parts(found.setdefault(name_key(theirs.name), theirs)) != parts(theirs):
            raise InputError(
                f"It has two different sets of numbers from {theirs.name}. Paste only the one "
                "that counts."
            )
    return list(found.values())


def _unquoted(text: str, start: re.Match[str], end: re.Match[str]) -> str:
    """What lies between, on one line. Any “>” beyond the depth of quoting is the writer's own."""
    lines = (text[text.rfind("\n", 0, mark.start()) + 1 : mark.start()] for mark in (start, end))
    depth = max(line[: len(line) - len(line.lstrip("> \t\xa0"))].count(">") for line in lines)
    body = re.sub(rf"\n(?:[ \t\xa0]*>){{0,{depth}}}", " ", text[start.end() : end.start()])
    return " ".join(body.split())


def _numbered(text: str, word: str) -> tuple[str, list[str]]:
    """What comes first, and then what follows each "Cost 1 of 3" or the like."""
    head, *found = re.split(rf" {word} (\d{{1,3}}) of (\d{{1,3}})\b", text)
    numbers = [str(n) for n in range(1, len(found) // 3 + 1)]
    if found[::3] != numbers or set(found[1::3]) != set(numbers[-1:]):
        raise InputError(f"One of the numbered {word.lower()}s is missing or repeated. {_AGAIN}")
    return head, found[2::3]


def _message(body: str, project: Scenario) -> Scenario:
    listed, _, reason = body.partition(". Reason:")
    if not listed.startswith("Name:"):
        raise InputError(f"The line “Name:” must come straight after “{OPENING}”. {_AGAIN}")
    listed, sentences = _numbered(listed, "Cost")
    head, stated = _numbered(listed, "Assumption")
    if not sentences:
        raise InputError(f"One of the numbered costs is missing or repeated. {_AGAIN}")
    values = {entry.name: entry for entry in project.assumptions}
    theirs = [assumption_in(n, sentence, project) for n, sentence in enumerate(stated, 1)]
    if len({entry.name for entry in theirs}) < len(theirs):
        raise InputError(f"One of the assumptions is given twice. {_AGAIN}")
    values |= {entry.name: entry for entry in theirs}
    costs, unused = [], list(project.costs)
    for number, sentence in enumerate(sentences, 1):
        line = line_in(sentence, project)
        if line is None:
            example = cost_lines.sentence(Cost("flagged", 1200.5), project.words)
            raise InputError(
                f"Cost {number} cannot be read: “{sentence.lstrip(',: ')[:200]}”. It must use this "
                f"project's words and unit, and nothing more, as in “{example}”. Correct it here, "
                "or enter the proposal by hand."
            )
        costs.append(_as_given(line, unused))
    if not stated and any(line.assumptions for line in costs):
        raise InputError(f"The numbered assumptions are missing. {_AGAIN}")
    return Scenario(
        [_linked_as_given(line, costs, project) for line in costs],
        name=head.removeprefix("Name:"),
        reason=reason,
        assumptions=list(values.values()),
        actions=project.actions,
    )


def _as_given(line: Cost, unused: list[Cost]) -> Cost:
    """The analyst's line of that name, if any. A figure that was only shortened stays theirs."""
    for ours in unused:
        if (ours.on, key_of(ours.name)) == (line.on, key_of(line.name)):
            unused.remove(ours)
            kept = {
                field: value
                for field, value in figures(ours).items()
                if math.isclose(getattr(line, field), value, rel_tol=1e-11)
            }
            if not line.per_amount:  # the sentence then names no column
                kept["column"] = ours.column
            action = line.action or ours.action  # a sentence need not name the first
            return replace(
                line, id=ours.id, name=ours.name, spend=ours.spend, action=action, **kept
            )
    return line


def _linked_as_given(line: Cost, theirs: list[Cost], project: Scenario) -> Cost:
    """A line goes on following another unless its own figures were changed by hand."""
    ours = next((other for other in project.costs if other.id == line.id), None)
    leader = next((other for other in theirs if ours and ours.same_as == other.id != ""), None)
    if ours and leader and figures(line) in (figures(ours), figures(leader)):
        return replace(line, same_as=leader.id)
    return line


def surprises(sent: Scenario, proposal: Proposal, project: Scenario) -> list[str]:
    """How a proposal was taken, since it may have been made for other costs than today's."""
    words, notes = project.words, []
    theirs = {(cases_of(part, project), key_of(part.name)) for part in parts(sent)}

    def is_listed(part: Part) -> bool:
        return (cases_of(part, project), key_of(part.name)) in theirs

    for part in parts(proposal.on(project)):
        if not is_listed(part):
            notes.append(
                f"{sent.name} did not list “{cost_lines.title(part, words)}”, which is taken as: "
                f"{cost_lines.sentence(part, words)}."
            )
    ours = {part.id: part for part in parts(project)}
    differing = [
        f"{cost_lines.title(part, words)}, {cost_lines.value(part, words)} "
        f"(yours: {cost_lines.value(ours[part.id], words)})"
        for part in proposal.changes
        if ours.get(part.id, part) != part and is_listed(part)
    ]
    if differing:
        notes.append(
            f"Taken as {sent.name}'s own: {'; '.join(differing)}. If one is only what you sent out "
            "and have changed since, put your figure in its place and import it again."
        )
    return notes
