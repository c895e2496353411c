"""Later months of the fraud sample."""

import numpy as np
import pandas as pd

from tests.support import FRAUD

SAMPLE = pd.read_csv(FRAUD)[["is_fraud", "score", "amount"]]


def month(seed=0, hidden=0.0, gone=0.0, dated=None):
    """The sample's payments drawn again. A share of the frauds gets a good payment's score."""
    rng = np.random.default_rng(seed)
    frame = SAMPLE.sample(frac=1, replace=True, random_state=rng).reset_index(drop=True)
    fraud = frame.is_fraud == 1
    hide = fraud & (rng.random(len(frame)) < hidden)
    frame.loc[hide, "score"] = rng.choice(frame.score[~fraud], hide.sum())
    if dated:
        frame["day"] = [f"2030-{dated:02}-{day:02}" for day in rng.integers(1, 29, len(frame))]
    return frame[~(fraud & (rng.random(len(frame)) < gone))]
