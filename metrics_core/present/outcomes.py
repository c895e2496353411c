"""The four outcomes, with one name and one colour wherever they are shown."""

from typing import NamedTuple


class Outcome(NamedTuple):
    name: str
    code: str  # for the analyst only
    colour: str


# Hues from Okabe and Ito's palette, which stay apart for colour-blind readers.
OUTCOMES = {
    "tp": Outcome("Caught", "TP", "#009E73"),
    "fn": Outcome("Missed", "FN", "#D55E00"),
    "fp": Outcome("False alarm", "FP", "#E69F00"),
    "tn": Outcome("Left alone", "TN", "#8A97A6"),
}
MAIN = "#2B7BC0"  # curves and the recommendation; readable on white and on near-black
SECOND = "#CC79A7"
MUTED = "#808A96"  # baselines, and today
