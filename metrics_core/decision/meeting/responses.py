"""Responses to a motion, and which one counts for each person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from metrics_core.errors import InputError
from metrics_core.scenario.proposal import name_key

LONGEST_TRAIL = 50


class Standing(StrEnum):
    """Whether a response counts, and if not, why."""

    COUNTS = "counts"
    NAMESAKE = "namesake"  # counts, though its name is also someone else's
    EARLIER = "earlier"  # it answered something that was changed or withdrawn
    REPEATED = "repeated"  # another under this name counts, until the analyst says otherwise
    MERGED = "merged"  # another is the same person's, and counts
    SET_ASIDE = "set_aside"


@dataclass(frozen=True)
class Step:
    """A step in a response's past: "accepted", "objected", or the Standing that it was given."""

    what: str
    at: str
    name: str = ""  # in which it was answered, or into whose response it was merged
    comment: str = ""


@dataclass(frozen=True)
class Response:
    name: str
    accepts: bool
    comment: str
    at: str
    owner: str
    id: int = 0  # new with each answer, so a ruling cannot fall on one that nobody has read
    standing: Standing = Standing.COUNTS
    trail: tuple[Step, ...] = ()  # its owner's answers to this motion, and the rulings on them

    @property
    def counts(self) -> bool:
        return self.standing in (Standing.COUNTS, Standing.NAMESAKE)

    @property
    def step(self) -> Step:
        return Step("accepted" if self.accepts else "objected", self.at, self.name, self.comment)


def repeats(responses: Iterable[Response]) -> list[list[Response]]:
    """The responses that share a name, on which the analyst has not ruled. Oldest first."""
    named: dict[str, list[Response]] = {}
    for response in responses:
        if response.standing in (Standing.COUNTS, Standing.REPEATED):
            named.setdefault(name_key(response.name), []).append(response)
    return [group for group in named.values() if len(group) > 1]


def counted_once(responses: Sequence[Response]) -> tuple[Response, ...]:
    """Under one name the latest counts, except that nobody's acceptance undoes an objection."""
    repeated: set[int] = set()
    for group in repeats(responses):
        stands = ([response for response in group if not response.accepts] or group)[-1]
        repeated |= {response.id for response in group if response is not stands}
    return tuple(
        replace(r, standing=Standing.REPEATED) if r.id in repeated else r for r in responses
    )


def with_history(earlier: Sequence[Response], new: Response) -> Response | None:
    """What to keep of an answer, given its owner's `earlier` ones. None if it is nothing new.

    A new answer is always heard: setting aside or merging the last one does not carry over.
    """
    last = earlier[-1] if earlier else None
    if last is None or last.standing is Standing.EARLIER:
        return replace(new, trail=(new.step,))
    heard = last.standing not in (Standing.MERGED, Standing.SET_ASIDE)
    if heard and replace(last.step, at=new.at) == new.step:
        return None
    if len(last.trail) >= LONGEST_TRAIL:
        raise InputError("This response has been changed too often. Tell the analyst instead.")
    apart = last.standing is Standing.NAMESAKE and name_key(last.name) == name_key(new.name)
    standing = Standing.NAMESAKE if apart else Standing.COUNTS
    return replace(new, trail=(*last.trail, new.step), standing=standing)


def ruled(response: Response, ruling: Standing, at: str, into: str = "") -> Response:
    """With the analyst's ruling on whether it counts. Its answer and comment are unchanged."""
    return replace(response, standing=ruling, trail=(*response.trail, Step(ruling, at, into)))
