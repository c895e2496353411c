"""Made-up predictions, the same on every machine."""

import numpy as np


def scored(
    outcome: str, *, cases: int, centre: float, spread: float, seed: int, worth: float = 0
) -> bytes:
    """A CSV of true probabilities with normal log-odds, and amounts around `worth` if given."""
    rng = np.random.RandomState(seed)  # NumPy promises that this generator never changes
    chance = 1 / (1 + np.exp(-rng.normal(centre, spread, cases)))
    columns = {
        outcome: [str(int(hit)) for hit in rng.random_sample(cases) < chance],
        "probability": [f"{value:.6f}" for value in chance],
    }
    if worth:
        columns["amount"] = [f"{value:.2f}" for value in worth * rng.lognormal(0, 0.6, cases)]
    rows = (",".join(row) for row in zip(*columns.values(), strict=True))
    return "\n".join([",".join(columns), *rows, ""]).encode()
