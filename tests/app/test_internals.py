"""A release of Streamlit that lacks a private part costs memory, and never a page or a guard."""

import ast

import pytest

from pages.ui import internals
from pages.ui.analysis_pages import ANALYSIS
from tests.support import FRAUD, ROOT


def private_uses(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("streamlit"):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names if name.name.startswith("streamlit."))
        elif isinstance(node, ast.Attribute) and ast.unparse(node).startswith(
            ("st.runtime", "st.config", "st._")
        ):
            yield ast.unparse(node)


def test_one_module_reaches_into_streamlit():
    files = [ROOT / "app.py", *(ROOT / "pages").rglob("*.py")]
    assert [path.name for path in files if any(private_uses(path))] == ["internals.py"]


def gone():
    raise ImportError("moved in this release")


@pytest.mark.parametrize("replacement", [gone, object], ids=["removed", "changed"])
def test_pages_and_guards_work_without_the_private_parts(app, monkeypatch, caplog, replacement):
    monkeypatch.setattr(internals, "_run_context", replacement)
    monkeypatch.setattr(internals, "_runtime", replacement)
    internals._warn_once.cache_clear()
    app("fraud")  # another tab, which may or may not be open
    tab = app()
    tab.test.file_uploader[0].set_value(("fraud.csv", FRAUD.read_bytes(), "text/csv"))
    assert tab.run().work.predictions.rows == 18_000
    for page in (*(entry.name for entry in ANALYSIS), "export", "check"):
        assert "cannot be shown" not in tab.go(page).text
    assert caplog.text.count("may use more memory") == 4

    monkeypatch.setenv("THRESHOLD_DESK_PUBLIC_URL", "https://desk.example")
    assert "needs the analyst's key" in tab.run().text
