import html
import re

import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

import metrics_core as mc
from metrics_core.ingest import open_table
from metrics_core.samples import SAMPLES
from pages.ui.session.state import Work
from tests.support import ROOT

STEPS = {
    "share": ("agree", "share"),
    "agree": ("agree", "compare"),
    "decide": ("agree", "decide"),
    "calibration": ("curves", "calibration"),
    "projects": ("data", "projects"),
}


@pytest.fixture(autouse=True)
def through_the_entry_file(monkeypatch):
    """As on a real server. Left alone, AppTest would run a file in pages/ and skip app.py."""
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)


class App:
    """The app without a browser. Every run must end without an exception."""

    def __init__(self, work=None):
        self.test = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
        if work:
            self.test.session_state["work"] = work

    def run(self):
        self.test.run()
        assert not self.test.exception, self.test.exception[0].stack_trace
        return self

    def go(self, page, *folds):
        """Open a page, with the expanders that have these keys unfolded."""
        page, step = STEPS.get(page, (page, ""))
        self.test.switch_page(f"pages/{page}.py")
        self.test.query_params["step"] = step
        for key in folds:
            self.test.session_state[key] = True
        return self.run()

    def widget(self, kind, label):
        return next(w for w in getattr(self.test, kind) if w.label == label)

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def set_baseline(self, threshold):
        self.go("costs", "baseline").test.session_state["baseline"] = True
        return self.set("text_input", "Threshold in use today", threshold)

    @property
    def work(self):
        return self.test.session_state["work"]

    @property
    def markup(self):
        parts = [element.proto for element in self.test.get("html")]
        return " ".join(part.body for part in parts if not part.unsafe_allow_javascript)

    @property
    def text(self):
        bare = re.sub(r"<style>.*?</style>|<[^>]+>", " ", self.markup, flags=re.S)
        return " ".join(html.unescape(bare).split())


@pytest.fixture
def app():
    """app() is empty; app("fraud") has that sample; app(path, scenario, **options) that file."""

    def start(source=None, scenario=None, **options):
        if source is None:
            return App().run()
        if isinstance(source, str):
            sample = SAMPLES[source]
            table = open_table(sample.content(), name=sample.file_name)
            scenario, options = scenario or sample.scenario, {**sample.options, **options}
        else:
            table = open_table(source)
        return App(Work(mc.evaluate(mc.load(table, **options), scenario), table, options)).run()

    return start
