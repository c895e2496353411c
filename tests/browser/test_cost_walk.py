"""Costs edited in random orders, with undo and reload, against an independent model."""

import copy
import os
import random

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import metrics_core as mc
from tests.browser.driver import settle

_RNG = np.random.default_rng(0)
SCORE = _RNG.permutation(400) / 400
ROWS = pd.DataFrame(
    {"actual": _RNG.random(400) < SCORE**2, "score": SCORE, "amount": _RNG.integers(1, 90, 400)}
)
FIRST = [
    {"on": "flagged", "each": 3, "share": 0, "sign": 1, "leader": None, "factor": 1},
    {"on": "fn", "each": 9, "share": 0, "sign": 1, "leader": None, "factor": 1},
    {"on": "tp", "each": 0, "share": 0, "sign": 1, "leader": "1", "factor": 0.25},
]
SCENARIO = mc.Scenario(
    [
        mc.Cost("flagged", 3, id="0"),
        mc.Cost("fn", 9, id="1"),
        mc.Cost("tp", id="2", same_as="1", unless=["Works"]),
    ],
    assumptions=[mc.Assumption("Works", 0.75)],
)


def least_cost(model):
    y, amount = ROWS.actual.to_numpy(), ROWS.amount.to_numpy()
    flagged = np.r_[2, SCORE][:, None] <= SCORE
    cases = {
        "flagged": flagged,
        "tp": flagged & y,
        "fp": flagged & ~y,
        "fn": ~flagged & y,
        "tn": ~flagged & ~y,
    }
    total = np.zeros(len(flagged))
    for line in model["lines"].values():
        sized = model["lines"].get(line["leader"], line)
        each = sized["sign"] * (sized["each"] + sized["share"] / 100 * amount)
        total += line["factor"] * (cases[line["on"]] @ each)
    return total[flagged.sum(axis=1) <= (model["capacity"] or np.inf)].min()


class Walk:
    def __init__(self, page, rng):
        self.page, self.rng, self.past, self.future = page, rng, [], []
        self.model = {
            "lines": {str(n): dict(line) for n, line in enumerate(FIRST)},
            "capacity": None,
        }

    def changing(self):
        self.past.append(copy.deepcopy(self.model))
        self.future.clear()
        return self.model

    def opened(self, removable=False):
        """A line that has figures of its own, with its editor open. The first is never removed."""
        own = [key for key, line in self.model["lines"].items() if not line["leader"]]
        key = self.rng.choice(own[1:] if removable else own)
        node = self.page.locator(f'[data-line="{key}"]')
        if (toggle := node.get_by_role("button", name="Edit")).get_attribute(
            "aria-expanded"
        ) != "true":
            toggle.click()
        return key, node

    def type_in(self, box, text):
        box.focus()
        self.page.keyboard.type(text)
        self.rng.choice(
            [
                lambda: self.page.keyboard.press("Enter"),
                lambda: self.page.keyboard.press("Tab"),
                self.page.locator(".headline").click,
            ]
        )()
        box.blur()

    def figure(self):
        key, node = self.opened()
        field, label = self.rng.choice([("each", "for each case"), ("share", "the amount")])
        old = self.model["lines"][key][field]
        value = self.changing()["lines"][key][field] = old + self.rng.randint(1, 30)
        self.type_in(node.get_by_label(f"{label}, as a number"), str(value))

    def typo(self):
        self.future.clear()  # for a moment the 7777 was a change
        box = self.opened()[1].get_by_label("for each case, as a number")
        self.type_in(box, "7777k")
        expect(box).to_have_attribute("aria-invalid", "true")

    def add(self):
        self.page.get_by_role("button", name="Add a cost or a gain").click()
        key = self.page.locator(".line:focus-within").get_attribute("data-line")
        self.changing()["lines"][key] = FIRST[0] | {"on": "fp", "each": 0}

    def gain_from_nothing(self):
        self.add()
        node, key = self.page.locator(".line:focus-within"), list(self.model["lines"])[-1]
        node.get_by_label("It is a").select_option("-1")
        self.model["lines"][key]["sign"] = -1
        node = self.page.locator(f'[data-line="{key}"]')
        on = self.changing()["lines"][key]["on"] = self.rng.choice(["tp", "tn"])
        node.get_by_label("Applies to").select_option(on)
        self.changing()["lines"][key]["each"] = 4
        self.type_in(node.get_by_label("for each case, as a number"), "4")

    def applies_to(self):
        key, node = self.opened()
        others = sorted({"flagged", "tp", "fp", "fn", "tn"} - {self.model["lines"][key]["on"]})
        on = self.changing()["lines"][key]["on"] = self.rng.choice(others)
        node.get_by_label("Applies to").select_option(on)

    def remove(self):
        if sum(not line["leader"] for line in self.model["lines"].values()) > 1:
            key, node = self.opened(removable=True)
            lines = self.changing()["lines"]
            for gone in [k for k, line in lines.items() if key in (k, line["leader"])]:
                del lines[gone]
            button = node.get_by_text("Remove this line")
            self.rng.choice([button.click, button.dblclick])()

    def capacity(self):
        box = self.page.get_by_label("Capacity, as a number")
        if self.model["capacity"] is None:
            self.page.get_by_label("Add a limit").select_option("capacity")
            self.changing()["capacity"] = int(box.input_value())
        value = self.model["capacity"] + self.rng.randint(1, 40)
        self.changing()["capacity"] = value
        self.type_in(box, str(value))

    def undo(self):
        if self.past:
            self.future.append(self.model)
            self.model = self.past.pop()
            self.page.get_by_role("button", name="Undo").click()

    def redo(self):
        if self.future:
            self.past.append(self.model)
            self.model = self.future.pop()
            self.page.get_by_role("button", name="Redo").click()

    def reload(self):
        self.page.reload()


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 2))))
def test_the_answer_follows_the_model(visit, server, store, seed):
    project = store.create(f"Walk {seed}", mc.load(ROWS, amount="amount"), SCENARIO)
    page = visit(f"{server.url}/costs?project={project.id}")
    walk = Walk(page, random.Random(seed))
    edits = ["figure", "typo", "add", "gain_from_nothing", "applies_to", "remove", "capacity"]
    steps = [*edits, "undo", "undo", "undo", "redo", "reload"] * 2
    walk.rng.shuffle(steps)
    for done, step in enumerate(steps, 1):
        getattr(walk, step)()
        expect(page.locator(".td-panel")).to_have_attribute("data-settled", "true")
        settle(page)
        expected = least_cost(walk.model)
        shown = page.locator('[data-rule="Recommended"] td').last
        expect(shown, " ".join(steps[:done])).to_have_text(f"{abs(expected):,.2f}", timeout=5000)
        saved = mc.evaluate(store.predictions(project), store.project(project.id).working.scenario)
        assert saved.best.cost == pytest.approx(expected), steps[:done]
