"""Today's decisions, kept numbers, and what an origin says of a list."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.store import datasets

LOANS = """bad,score,decision,fee
1,0.9,decline,"$1,200.50"
0,0.2,approve,
0,0.3,Approve ,$3
,0.8,decline,$4
,0.7,decline,$5
1,0.4,approve,$6
"""


def test_todays_decisions_are_kept_and_saved(read):
    loaded = read(LOANS, today_column="decision", today_flagged="DECLINE", keep="fee")
    for one in (loaded, datasets.decode(datasets.encode(loaded), datasets.describe(loaded))):
        assert list(one.kept["decision"]) == ["decline", "approve", "approve", "approve"]
        assert (one.columns["today"], one.options["today_flagged"]) == ("decision", "decline")
        assert one.today_without_outcome == {"approve": 0, "decline": 2}
        np.testing.assert_array_equal(one.kept["fee"], [1200.5, np.nan, 3, 6])


def test_the_flagged_label_is_asked_for_unless_it_is_plain(read, asked):
    assert asked(LOANS, today_column="decision").choices == ("approve", "decline")
    assert "no label 'x'" in asked(LOANS, today_column="decision", today_flagged="x").question
    plain = read("y,score,flagged\n1,0.9,Yes\n0,0.2,No\n0,0.7,No\n", today_column="flagged")
    assert (plain.options["today_flagged"], plain.cut) == ("Yes", None)


def test_saved_notes_keep_their_remedies(read):
    loaded = read("y,score,pred\n1,0.9,1\n0,0.2,0\n0,0.35,1\n")
    (note,) = datasets.decode(datasets.encode(loaded), datasets.describe(loaded)).notes
    assert (note.code, note.remedies[0].option) == ("cut_found", "threshold")


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        (lambda p: f"[{1 - p}, {p}]", ("json", ())),
        (lambda p: f"[{1 - p} {p}]", ("other", ())),
        (lambda p: [1 - p, p], ("array", ())),
        (lambda p: {"type": 1, "values": [1 - p, p]}, ("other", ())),
        (
            lambda p: [{"prob": p, "label": "1"}, {"prob": 1 - p, "label": "0"}],
            ("array", ("label", "prob")),
        ),
    ],
)
def test_an_origin_says_what_holds_the_list(cell, form):
    model = mc.load(pd.DataFrame({"y": [1, 0], "probability": [cell(0.75), cell(0.25)]})).model
    assert (model.origin.cell, model.origin.entry) == form
    assert model.values.tolist() == [0.75, 0.25]
