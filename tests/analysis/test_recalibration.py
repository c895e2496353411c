"""Pooling neighbouring scores leaves the answer as scikit-learn gives it row by row."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from tests.support import report


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("squeeze", [0.5, 0.002])  # the second is all within 1% of the odds
def test_a_large_file(lower, squeeze):
    rng = np.random.default_rng(0)
    odds = rng.normal(-2, 2, 250_000)
    y, weight = rng.random(len(odds)) < expit(odds), rng.uniform(0.5, 2, len(odds))
    p = expit(squeeze * odds)
    found = report(
        y, 1 - p if lower else p, weight=weight, lower_is_positive=lower
    ).model.recalibrated
    x = logit(p)[:, None]
    fits = (
        LogisticRegression().fit(x, y, 100 * weight).predict_proba(x)[:, 1],
        IsotonicRegression().fit(p, y, weight).predict(p),
    )
    # With so many rows, holding some out changes little.
    for method, fitted in zip(found, fits, strict=True):
        brier = metrics.brier_score_loss(y, fitted, sample_weight=weight)
        assert method.brier == pytest.approx(brier, rel=2e-3)
        log_loss = metrics.log_loss(y, fitted, sample_weight=weight)
        assert method.log_loss == pytest.approx(log_loss, rel=3e-3)
