"""Random walks through a meeting, against a plain list of what each person really said.

Every figure is a new number, so it can be traced. A line's first word says which cost it is.
"""

import itertools
import os
import random
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

import metrics_core as mc
from metrics_core.decision.meeting import agreeing
from metrics_core.decision.meeting.meeting import name_on
from metrics_core.scenario import Assumption, Proposal
from metrics_core.scenario.proposal import parts
from metrics_core.store import Conflict, Standing, Terms, Visit
from tests.support import DATA

COSTS = ["Review", "Goodwill", "Postage", "Chargeback"]
OUTCOMES = ["flagged", "fp", "fn"]
PEOPLE = [  # where from, and the name that they give
    ("phone", "Finance"),
    ("laptop", "FINANCE"),
    ("tablet", "Operations"),
    ("room", "operations"),
    ("room", "Customer care"),
    ("sign-in", "Legal"),
]


def cost(part):
    return getattr(part, "on", "assumption"), part.name.split()[0].lower()


def stated(part):
    """A figure, and all that gives it its meaning."""
    return (part.name, part.value) if hasattr(part, "value") else (part.on, part.times, part.each)


class Walk:
    def __init__(self, store, rows, seed):
        self.store, self.rows, self.rng = store, rows, random.Random(seed)
        self.numbers = itertools.count(100)
        lines = [mc.Cost("flagged", 1, name="Review"), mc.Cost("fn", 9, name="Chargeback")]
        self.published = self.draft = mc.Scenario(lines, assumptions=[Assumption("Rate", 2)])
        project = store.set_shared(store.create("Walk", rows, self.published).id, True)
        self.id, self.link = project.id, project.link
        self.figures = {}  # by person: all that they gave or stood by
        self.answers = {}  # by person: every answer to what is put forward, and its comment
        self.ruled = set()  # those whose present answer the analyst has merged or set aside
        self.records, self.open = [], False

    @property
    def meeting(self):
        return self.store.meeting_of(self.id)

    def visit(self, person):
        source, name = person
        return Visit(self.store, self.link, source, user=name * (source == "sign-in"))

    def twice(self, action, *arguments):
        for _ in range(self.rng.choice([1, 2])):
            result = action(*arguments)
        return result

    def edit(self):
        rng, lines = self.rng, list(self.draft.costs)
        old = lines.pop(rng.randrange(len(lines)))
        name = rng.choice([str, str.upper, "{} lost".format])(rng.choice(COSTS))
        added = mc.Cost(rng.choice(OUTCOMES), next(self.numbers), name=name, id=f"l{rng.random()}")
        lines += rng.choice(
            [
                [replace(old, each=next(self.numbers))],
                [replace(old, on=rng.choice(OUTCOMES))],
                [replace(old, name=old.name.split()[0] + rng.choice(["", " lost"]))],
                [replace(old, id=added.id, each=added.each)],  # removed, and added back
                [replace(old, times=[] if old.times else ["Rate"], spend=rng.random() < 0.5)],
                [old, added],
                [],
            ]
        )
        if lines and len(set(map(cost, lines))) == len(lines):
            rate = rng.choice([*self.draft.assumptions, Assumption("Rate", next(self.numbers))])
            before, self.draft = self.draft, mc.Scenario(lines, assumptions=[rate])
            self.twice(self.store.save_draft, self.id, Terms(self.draft), Terms(before))

    def publish(self):
        self.twice(self.store.publish, self.id, Terms(self.draft))
        self.published = self.draft

    def discard(self):
        self.twice(self.store.save_draft, self.id, Terms(self.published), Terms(self.draft))
        self.draft = self.published

    def propose(self):
        rng, lines = self.rng, self.published.costs
        person = rng.choice(PEOPLE)
        own = [rng.choice([c, replace(c, each=next(self.numbers))]) for c in lines]
        own.append(Assumption("Rate", next(self.numbers)))
        own = rng.sample(own, rng.randint(0, len(own)))
        added = mc.Cost(rng.choice(OUTCOMES), next(self.numbers), name=rng.choice(COSTS), id="own")
        own += [added] * (cost(added) not in map(cost, lines))
        proposal = Proposal(person[1], tuple(own), person[0])
        if person[0] == "room":
            self.twice(self.store.enter_proposal, self.id, proposal)
        else:
            self.twice(self.visit(person).propose, proposal)
        self.figures[person] = set(map(stated, own))

    def put_forward(self):
        meeting, picked = self.meeting, {}
        for choice in agreeing.choices(meeting):
            picked.setdefault(cost(choice.line), self.rng.choice(choice.versions))
        report = mc.evaluate(self.rows, agreeing.agreed(meeting, picked.values()))
        point, before = report.at(next(self.numbers) / 1000), meeting.motion and meeting.motion.id
        self.twice(self.store.put_forward, self.id, report, point, before)
        self.answers, self.ruled, self.open = {}, set(), True

    def respond(self):
        if not (motion := self.meeting.motion):
            return
        person, answer = self.rng.choice(PEOPLE), (self.rng.random() < 0.5, str(next(self.numbers)))
        send = self.visit(person).respond
        if person[0] == "room":
            send = lambda *said: self.store.enter_response(self.id, *said)  # noqa: E731
        if not self.open:
            with pytest.raises(Conflict):
                send(motion.id, person[1], *answer)
            return
        self.twice(send, motion.id, person[1], *answer)
        self.answers.setdefault(person, []).append(answer)
        self.ruled.discard(person[1])

    def rule(self):
        current = [r for r in self.meeting.responses if r.standing is not Standing.EARLIER]
        if not (self.open and current):
            return
        one = self.rng.choice(current)
        others = [r for r in current if r is not one and r.name.lower() == one.name.lower()]
        if others and self.rng.random() < 0.5:
            self.twice(self.store.merge_responses, self.id, one.id, others[0].id)
            self.ruled = self.ruled - {one.name} | {others[0].name}
        else:
            ruling = self.rng.choice([Standing.SET_ASIDE, Standing.COUNTS])
            self.twice(self.store.rule_on, self.id, one.id, ruling)
            self.ruled = self.ruled - {one.name} | ({one.name} if ruling == "set_aside" else set())

    def withdraw(self):
        if self.open:
            self.twice(self.store.withdraw, self.id, self.meeting.motion.id)
            self.answers, self.open = {}, False

    def record(self):
        if not self.open:
            return
        record = self.twice(self.store.record, self.id, self.meeting.motion.id, "A", date.max)
        self.records.append(record.to_dict())
        for entry in record.proposals:
            lines = parts(record.costs_of(entry))
            theirs = {stated(c) for c in lines if c.id in entry.stands_by}
            assert theirs == self.figures[entry.reason, entry.name.removesuffix(" (2)")]
            assert len(set(map(cost, lines))) == len(lines)
            assert entry.verified == (entry.reason == "sign-in")
        live = {r.name.lower(): r.accepts for r in record.responses if not r.void}
        assert live == self.standing()
        assert len(live) == sum(not r.void for r in record.responses)
        self.answers, self.open = {}, False

    def standing(self):
        """By name: whether they accept. Any objection under the name is an objection."""
        found = {}
        for (_, name), answers in self.answers.items():
            if name not in self.ruled:
                found[name.lower()] = found.get(name.lower(), True) and answers[-1][0]
        return found

    def check(self):
        meeting, ours = self.meeting, {stated(c) for c in parts(self.published)}
        assert meeting.project.working.scenario == self.draft
        seen = self.visit(PEOPLE[0]).read()
        assert (seen.project.scenario, seen.project.draft) == (self.published, None)
        assert [r.to_dict() for r in self.store.decisions(self.id)] == self.records
        assert bool(meeting.in_force) == bool(self.records)
        assert bool(meeting.motion and not meeting.motion.decided) == self.open

        assert len(meeting.proposals) == len(self.figures)
        full = zip(seen.proposals, seen.scenarios().values(), seen.own_lines(), strict=True)
        for entry, scenario, own in full:
            said = self.figures[entry.proposal.reason, entry.proposal.name]
            assert {stated(c) for c in parts(scenario) if c.id in own} == said
            assert {stated(c) for c in parts(scenario) if c.id not in own} <= ours
            charged = Counter(map(cost, scenario.costs))
            assert set(charged.values()) == {1}
            assert set(charged) >= set(map(cost, self.published.costs))
        offered = Counter(cost(choice.line) for choice in agreeing.choices(meeting))
        assert {offered[cost(line)] for line in self.published.costs} == {1}

        if self.open:
            current = [r for r in seen.responses if r.standing is not Standing.EARLIER]
            assert {r.name: (r.accepts, r.comment) for r in current} == {
                name: answers[-1] for (_, name), answers in self.answers.items()
            }
            assert {r.name: [s.comment for s in r.trail if s.comment] for r in current} == {
                name: [comment for _, comment in said] for (_, name), said in self.answers.items()
            }
            live = [(r.name.lower(), r.accepts) for r in current if r.counts]
            assert sorted(live) == sorted(self.standing().items())
            waiting = [name_on(entry).lower() for entry in seen.unanswered()]
            silent = {n.lower() for _, n in self.figures} - {n.lower() for _, n in self.answers}
            assert len(waiting) == len(set(waiting))
            assert silent <= set(waiting) <= {n.lower() for _, n in PEOPLE} - set(self.standing())


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 3))))
def test_nobody_is_misquoted_and_nothing_counts_twice(store, seed):
    walk = Walk(store, mc.load(DATA / "ten_cases.csv"), seed)
    weights = {"edit": 6, "publish": 3, "discard": 1, "propose": 3, "put_forward": 1}
    weights |= {"respond": 6, "rule": 2, "withdraw": 0.4, "record": 0.6}
    for step in walk.rng.choices(list(weights), list(weights.values()), k=120):
        getattr(walk, step)()
        walk.check()
