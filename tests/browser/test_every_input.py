"""Enter, Tab and a click elsewhere leave the same state, in every box of every page.

Three tabs, each with its own copy of a project, type the same text into the same boxes in turn.
"""

import ast
import re
from dataclasses import replace
from difflib import unified_diff

import pytest

import metrics_core as mc
from metrics_core.samples import SAMPLES
from tests.browser.driver import ROOT, settle
from tests.store.test_meeting import put_forward

BOXES = "input[type=text]:not([role=combobox]):enabled:visible, textarea:enabled:visible"
FINISHES = {
    "Enter": lambda page, box: box.press("Control+Enter" if is_area(box) else "Enter"),
    "Tab": lambda page, box: box.press("Tab"),
    "a click": lambda page, box: page.mouse.click(1360, 400),
}
PAGES = {
    "fraud": [
        "costs",
        "matrix",
        "curves",
        "segments",
        "compare",
        "data",
        "agree?step=share",
        "agree?step=compare",
        "agree?step=decide",
        "export",
        "check",
        "project",
        "stakeholder",
    ],
    "no costs": ["overview"],
    "demand": ["costs"],
    "tickets": ["costs"],
}


def is_area(box):
    return box.evaluate("(box) => box.tagName") == "TEXTAREA"


def unfold(page):
    closed = "details:not([open]) > summary:visible, button[aria-expanded=false].link:visible"
    for _ in range(30):
        if not page.locator(closed).count():
            return
        page.locator(closed).first.dispatch_event("click")
        settle(page)


def state_of(page, store, project):
    texts = page.locator("[data-testid=stMain], .td-panel").all_inner_texts()
    values = page.locator(BOXES).evaluate_all("(boxes) => boxes.map((box) => box.value)")
    meeting = store.meeting_of(project.id)
    saved = store.project(project.id).working, len(meeting.proposals), len(meeting.responses)
    return re.sub(r"http\S+|\d\d:\d\d|\d+/\d+", "", " ".join(texts)).split(), values, saved


def project_for(store, name):
    sample = SAMPLES["fraud" if name == "no costs" else name]
    content = b"".join(sample.content().splitlines(keepends=True)[:1500])
    scenario = mc.Scenario() if name == "no costs" else sample.scenario
    if name == "fraud":
        scenario = replace(scenario, capacity=300, volume=1000, period="week")
    project = store.create("Typing", mc.load(content, **sample.options), scenario)
    if name == "fraud":
        put_forward(store, project := store.set_shared(project.id, True), 0.05)
    return project


def test_no_form_is_submitted_by_enter():
    """This also covers the forms that come before there is a project."""
    calls = [
        node
        for path in (ROOT / "pages").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "st.form"
    ]
    assert len(calls) > 5
    assert [text for text in map(ast.unparse, calls) if "enter_to_submit=False" not in text] == []


@pytest.mark.parametrize("name", PAGES)
def test_enter_tab_and_a_click_do_the_same(visit, server, store, name):
    projects = [project_for(store, name) for _ in FINISHES]
    tabs, typed = [visit("about:blank", wait=False) for _ in FINISHES], 0
    for address in PAGES[name]:
        for page, project in zip(tabs, projects, strict=True):
            query = f"{address}{'&' if '?' in address else '?'}project={project.id}"
            page.goto(
                f"{server.url}/{f'?share={project.link}' if address == 'stakeholder' else query}"
            )
        for page in tabs:
            settle(page)
            unfold(page)
        position = 0
        while position < min(tabs[0].locator(BOXES).count(), 3 if name == "tickets" else 40):
            for page, finish in zip(tabs, FINISHES.values(), strict=True):
                box = page.locator(BOXES).nth(position)
                label = box.evaluate("(box) => box.ariaLabel ?? box.labels[0]?.innerText")
                assert label and "\\" not in label, (address, label)
                box.fill(f"0.{position + 11}")
                finish(page, box)
            for _ in range(40):  # some figures are worked out in the background
                for page in tabs:
                    settle(page)
                states = [state_of(p, store, own) for p, own in zip(tabs, projects, strict=True)]
                if states[0] == states[1] == states[2]:
                    break
                tabs[0].wait_for_timeout(500)
            for other in states[1:]:
                assert other[0] == states[0][0], (
                    address,
                    label,
                    *unified_diff(other[0], states[0][0]),
                )
                assert other[1:] == states[0][1:], (address, label)
            assert f"0.{position + 11}" in " ".join([*states[0][0], *states[0][1]]), (
                address,
                label,
            )
            position, typed = position + 1, typed + 1
    assert typed >= {"fraud": 20, "no costs": 5}.get(name, 3)
