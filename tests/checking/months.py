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


def retrained(frame, seed=0):
    """With a column from a model that finds the frauds again, on quite another scale."""
    rng = np.random.default_rng(seed)
    logits = rng.normal(3.0 * frame.is_fraud, 1.0)
    return frame.assign(retrained=(1 / (1 + np.exp(-logits))).round(4))


def cost_of(frame, flagged, review=3.5):
    """By the fraud story's costs: each review, and 25 and the amount for each fraud missed."""
    missed = frame[~flagged & (frame.is_fraud == 1)]
    return review * flagged.sum() + 25 * len(missed) + missed.amount.sum()


def cheapest(frame, column, review=3.5):
    """The threshold and its cost. A fraud's score is tried, since no other cut can be cheaper."""
    scores, frauds = frame[column].to_numpy(), frame[frame.is_fraud == 1]
    own, losses = frauds[column].to_numpy(), 25 + frauds.amount.to_numpy()
    cuts = sorted(set(own), reverse=True)
    costs = [review * (scores >= cut).sum() + losses[own < cut].sum() for cut in cuts]
    return cuts[int(np.argmin(costs))], min(costs)
