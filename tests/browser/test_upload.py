"""The files that come with right answers give them through the uploader too."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pages.ui.kit.options import LABELS
from tests.browser.driver import go, settle
from tests.support import DATA, FRAUD, REAL


def upload(page, path, place="file"):
    field = page.locator(f".st-key-data-{place} input[type=file]")
    field.set_input_files(path)
    expect(page.get_by_test_id("stMain")).to_contain_text(f"'{Path(path).name}'")
    settle(page)


def choose(page, option, value):
    """Set a control to one value, unless that is what was detected."""
    control = page.locator(f".st-key-data-option-{option}")
    if not control.is_visible():
        page.get_by_text("other ways to read it").click()
        expect(control).to_be_visible()
        settle(page)
    box = control.get_by_role("combobox")
    shown = [*control.inner_text().splitlines()[1:], box.input_value()]
    if value not in shown:
        box.click()
        box.fill(value)
        page.get_by_role("option", name=value, exact=True).click()
        settle(page)
        page.locator(".td-answer").click()  # closes the list
    if option == "score" and (others := [name for name in shown if name not in ("", value)]):
        for name in set(others) & set(control.inner_text().splitlines()):
            control.get_by_role("button", name=re.compile(re.escape(name))).click()
            settle(page)


def load(page, folder, entry):
    upload(page, folder / entry["file"])
    for flag, value in zip(entry["args"][::2], entry["args"][1::2], strict=True):
        if flag == "--labels":
            upload(page, folder / value, "labels")
        elif flag == "--threshold":
            page.get_by_role("link", name="Set the baseline").click()
            page.get_by_label("Threshold in use today").fill(value)
            page.keyboard.press("Enter")
            settle(page)
            page.keyboard.press("Escape")
            go(page, "Data")
        else:
            choose(page, flag.removeprefix("--"), value)


def shown_values(page, wanted):
    """What the pages say, under the names that the JSON report gives it."""

    def number(text):
        return None if text == "–" else float(text.replace(",", ""))

    line = re.match(r"([\d,]+) cases, ([\d,]+) of them “?([^”]*)", page.inner_text(".td-answer"))
    left_out = re.search(r"Download the ([\d,]+) rows? left out", page.inner_text("body"))
    found = {
        "data.rows": number(line[1]),
        "data.positives": number(line[2]),
        "data.positive": line[3],
        "data.skipped": number(left_out[1]) if left_out else 0,
    }

    def read_measures(names):
        for path, name in names.items():
            title = page.locator(".td-name", has_text=re.compile(f"^{name}"))
            if path in wanted:
                value = page.locator(".td-measure", has=title).locator("b").first.text_content()
                found[path] = number(value.rstrip("%"))
                found[path] = found[path] / 100 if value.endswith("%") else found[path]

    if any(path.startswith("ranking") for path in wanted):
        page.get_by_role("button", name="Go to the Overview").click()
        expect(page).to_have_url(re.compile("/overview"))
        settle(page)
        read_measures(
            {"ranking.roc_auc": "ROC AUC", "ranking.average_precision": "Average precision"}
        )
    if any(path.startswith("current") for path in wanted):
        go(page, "Confusion matrix")
        notes = page.locator(".st-key-matrix .annotation-text")
        expect(notes).to_have_count(12)
        cells = notes.all_text_contents()  # each cell's count and detail, and then their names
        for name, value in zip(cells[8:], cells[:8:2], strict=True):
            found[f"current.{name[-3:-1].lower()}"] = number(value)
        read_measures(
            {"current.recall": "Recall", "current.specificity": "Specificity", "current.mcc": "MCC"}
        )
    return {path: found[path] for path in wanted}


@pytest.mark.long
@pytest.mark.parametrize("folder", [DATA / "awkward", REAL], ids=["awkward", "real"])
def test_right_answers_through_the_uploader(server, visit, folder):
    if not (folder / "expected.json").exists():
        pytest.skip("the public prediction files (../shared/real) are not here")
    entries = [e for e in json.loads((folder / "expected.json").read_text()) if e["issue"] <= 3]
    assert entries
    page = visit(server.url, viewport={"width": 1366, "height": 1600})
    for entry in entries:
        load(page, folder, entry)
        expected = entry["expected"]
        assert shown_values(page, expected) == pytest.approx(expected, abs=6e-4), entry["file"]
        go(page, "Data")


def test_a_question_a_download_and_a_refusal(server, visit, tmp_path):
    odd = "![x](http://localhost/x) $a$"
    (tmp_path / "odd.csv").write_text(f"actual,score\n1,0.9\n0,0.2\n{odd},0.4\n0,0.1\n1,0.6\n")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    page = visit(server.url)
    upload(page, FRAUD)
    page.get_by_text("Load something else").click()
    page.get_by_role("button", name="Support tickets").scroll_into_view_if_needed()
    upload(page, tmp_path / "odd.csv")
    expect(page.locator(".st-key-data-question")).to_be_in_viewport()
    button = page.locator(".st-key-data-answer-0 button")
    assert button.inner_text().replace("\u2060", "") == f"Leave out '{odd}'"
    button.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the 1 row left out").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1].endswith(f"{odd},0.4")

    upload(page, tmp_path / "photo.png")
    expect(page.get_by_role("alert")).to_contain_text("is not a table")
    expect(page.locator(".td-answer")).to_contain_text("4 cases")
    expect(page.get_by_label(LABELS["actual"])).to_be_visible()


def test_sections_stay_open_while_the_reading_is_corrected(server, visit, tmp_path):
    scores = "".join(f"{n},{n / 40}\n" for n in range(40))
    outcomes = "".join(f"{n},{int(n % 7 > 3)}\n" for n in range(40))
    (tmp_path / "scores.csv").write_text(f"id,score\n{scores}")
    (tmp_path / "outcomes.csv").write_text(f"id,actual\n{outcomes}")
    page = visit(server.url, viewport={"width": 1366, "height": 1600})
    upload(page, tmp_path / "scores.csv")
    upload(page, tmp_path / "outcomes.csv", "labels")
    expect(page.get_by_role("button", name="Remove outcomes")).to_be_visible()
    choose(page, "count", "score")
    expect(page.get_by_role("button", name="Undo this change")).to_be_visible()
    expect(page.get_by_role("combobox", name=LABELS["count"])).to_be_visible()


def test_an_upload_past_the_limit_says_so(server, visit, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**30 + 2**27)  # a hole, which takes no disk
    page = visit(server.url)
    page.locator(".st-key-data-file input[type=file]").set_input_files(tmp_path / "huge.csv")
    refusal = page.get_by_role("alert")
    expect(refusal).to_contain_text("GB or smaller")
    assert refusal.bounding_box()["width"] > 100
