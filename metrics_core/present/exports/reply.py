"""Reading a proposal out of an email. templates/proposal.js writes the message.

The sentences are all that it holds, so what is imported is what a person reads there, even after
someone has changed a figure by hand. Whatever cannot be read for certain is refused.
"""

import math
import re
from dataclasses import replace
from decimal import Decimal

from metrics_core.errors import InputError
from metrics_core.formats import with_unit
from metrics_core.present import cost_lines, meeting
from metrics_core.scenario import OUTCOMES, Cost, Proposal, Scenario, Words
from metrics_core.scenario.scenario import LARGEST_FILE

OPENING, CLOSING = "My numbers for Threshold Desk", "End of my numbers"
_AGAIN = "Ask for it again, or enter it by hand."
_PLAIN_QUOTES = str.maketrans("“”„«»‘’‚", '"""""\'\'\'')
# Not 3,5 or 1.200, which mean different sums in different countries.
_NUMBER = r"(?![1-9]\d{0,2}\.\d\d0(?!\d))((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)"


def _marks(phrase: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[\s>]+".join(phrase.split()), text))


def _key(text: str) -> str:
    """Without what a mail program may change: spaces, capitals and the shape of quotes."""
    text = re.sub(r"(?<=\d)([.,]?)\s+(?=[.,]?\d)", r"\1_", text)  # two numbers stay two
    return "".join(text.translate(_PLAIN_QUOTES).casefold().split())


def read_pasted(pasted: str, project: Scenario) -> list[Scenario]:
    """Each message in an email or a thread, or else the JSON in it."""
    if len(pasted) > LARGEST_FILE:
        raise InputError("It is over 1 MB. Paste only the part with the numbers.")
    text = "\n".join(re.sub("[\u200b\u2060\ufeff]", "", pasted).splitlines())
    starts, ends = _marks(OPENING, text), _marks(CLOSING, text)
    if not starts and not ends and "{" in text:
        return [Scenario.from_json(pasted[pasted.find("{") : pasted.rfind("}") + 1 or None])]
    found: dict[str, Scenario] = {}
    whole = f"Paste all of it, from “{OPENING}” to “{CLOSING}”."
    if not starts or (ends and ends[0].start() < starts[0].start()):
        raise InputError(f"The start of the message is missing. {whole}")
    for start, stop in zip(starts, [*(s.start() for s in starts[1:]), len(text)], strict=True):
        closings = [end for end in ends if start.end() <= end.start() < stop]
        if not closings:
            raise InputError(f"The end of the message is missing. {whole}")
        theirs = _message(_unquoted(text, start, closings[-1]), project)
        if found.setdefault(theirs.name.casefold(), theirs).costs != theirs.costs:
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


def _message(body: str, project: Scenario) -> Scenario:
    listed, _, reason = body.partition(". Reason:")
    head, *parts = re.split(r" Cost (\d{1,3}) of (\d{1,3})\b", listed)
    if not head.startswith("Name:"):
        raise InputError(f"The line “Name:” must come straight after “{OPENING}”. {_AGAIN}")
    sentences = parts[2::3]
    numbers = [str(n) for n in range(1, len(sentences) + 1)]
    if not numbers or parts[::3] != numbers or set(parts[1::3]) != {numbers[-1]}:
        raise InputError(f"One of the numbered costs is missing or repeated. {_AGAIN}")
    costs, unused = [], list(project.costs)
    for number, sentence in zip(numbers, sentences, strict=True):
        line = _line(sentence, project.words)
        if line is None:
            example = cost_lines.sentence(Cost("flagged", 1200.5), project.words)
            raise InputError(
                f"Cost {number} cannot be read: “{sentence.lstrip(',: ')[:200]}”. It must use this "
                f"project's words and unit, and nothing more, as in “{example}”. Correct it here, "
                "or enter the proposal by hand."
            )
        costs.append(_as_given(line, unused))
    return Scenario(costs, name=head.removeprefix("Name:"), reason=reason)


def _line(sentence: str, words: Words) -> Cost | None:
    """From ", Chargeback: A missed fraud costs its amount plus 25." or the same without a name."""
    for colon in re.finditer(":", sentence[:200]):
        name, rest = sentence[: colon.start()], sentence[colon.end() :]
        if name[:1] not in ("", ","):
            continue
        for on in OUTCOMES:
            subject, said = _key(cost_lines.subject(on, words)), _key(rest).removesuffix(".")
            if said.startswith(subject) and (found := _figures(said[len(subject) :], words.unit)):
                return Cost(on, found.get("each", 0), found.get("per_amount", 0), name[1:])
    return None


def _figures(said: str, unit: str) -> dict[str, float] | None:
    """The reverse of `cost_lines.sentence`, on its `_key`."""
    if said == "costsnothing":
        return {"each": 0}
    before, after = (re.escape(_key(part)) for part in with_unit("\0", unit).split("\0"))
    figure = re.compile(
        rf"(^costs|^gains|plus|andgains)(?:(?:{_NUMBER}%of)?(itsamount)|"
        rf"(?:{before})?{_NUMBER}(?:{after})?)"
    )
    found: dict[str, float] = {}
    position, sign = 0, 1
    while match := figure.match(said, position):
        verb, share, of_amount, each = match.groups()
        field = "per_amount" if of_amount else "each"
        if field in found or (not found and verb not in ("costs", "gains")):
            return None
        sign = -1 if verb.endswith("gains") else sign
        value = Decimal((each or share or "100").replace(",", "")) / (100 if of_amount else 1)
        found[field], position = float(sign * value), match.end()
    return found if position == len(said) else None


def _as_given(line: Cost, unused: list[Cost]) -> Cost:
    """The analyst's line of that name, if any. A figure that was only shortened stays theirs."""
    for ours in unused:
        if (ours.on, _key(ours.name)) == (line.on, _key(line.name)):
            unused.remove(ours)
            changed = {
                field: getattr(line, field)
                for field in ("each", "per_amount")
                if not math.isclose(getattr(line, field), getattr(ours, field), rel_tol=1e-11)
            }
            return replace(ours, **changed)
    return line


def surprises(sent: Scenario, proposal: Proposal, project: Scenario) -> list[str]:
    """How a proposal was taken, since it may have been made for other costs than today's."""
    words, notes = project.words, []
    theirs = {(line.on, _key(line.name)) for line in sent.costs}
    for line in proposal.on(project.costs).costs:
        if (line.on, _key(line.name)) not in theirs:
            notes.append(
                f"{sent.name} did not list “{cost_lines.title(line, words)}”, which is taken as: "
                f"{cost_lines.sentence(line, words)}."
            )
    ours = {line.id: line for line in project.costs}
    differing = [
        f"{cost_lines.title(line, words)}, {meeting.line_value(line, words)} "
        f"(yours: {meeting.line_value(ours[line.id], words)})"
        for line in proposal.changes
        if ours.get(line.id, line) != line and (line.on, _key(line.name)) in theirs
    ]
    if differing:
        notes.append(
            f"Taken as {sent.name}'s own: {'; '.join(differing)}. If one is only what you sent out "
            "and have changed since, put your figure in its place and import it again."
        )
    return notes
