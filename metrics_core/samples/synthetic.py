"""Made-up predictions, the same on every machine."""

import numpy as np

QUEUES = ("billing", "delivery", "returns", "technical", "urgent")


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
    return _csv(columns)


def loans(cases: int, seed: int) -> bytes:
    """A scorecard, where low is bad, and the decisions of an older and rougher one."""
    rng = np.random.RandomState(seed)
    age = rng.choice(3, cases, p=[0.25, 0.45, 0.3])
    risk = rng.normal(-2.7 - 0.25 * age, 1.1)
    return _csv(
        {
            "bad": [str(int(hit)) for hit in rng.random_sample(cases) < 1 / (1 + np.exp(-risk))],
            "scorecard": [f"{points:.0f}" for points in 540 - 32 * risk],
            "amount": [f"{50 * round(size / 50)}" for size in rng.lognormal(8.6, 0.5, cases)],
            "decision": ["decline" if seen > -1.7 else "approve" for seen in rng.normal(risk, 1.1)],
            "age_band": [("18 to 29", "30 to 49", "50 and over")[band] for band in age],
        }
    )


def tickets(cases: int, seed: int) -> bytes:
    """Five queues, a true probability for each, and a channel on which the model is weaker."""
    rng = np.random.RandomState(seed)
    prior = np.array([0.3, 0.27, 0.2, 0.17, 0.06])
    actual = rng.choice(len(QUEUES), cases, p=prior)
    channel = rng.choice(["email", "chat", "phone"], cases, p=[0.55, 0.3, 0.15])
    clarity = np.where(channel == "phone", 1.4, 2.3)[:, None]
    looks = np.eye(len(QUEUES))
    looks[[1, 2, 3, 4], [2, 1, 4, 3]] = 0.35  # two pairs of queues are easy to mix up
    seen = clarity * looks[actual] + rng.normal(size=(cases, len(QUEUES)))
    odds = prior * np.exp(clarity * seen @ looks.T - clarity**2 * (looks**2).sum(axis=1) / 2)
    chances = odds / odds.sum(axis=1, keepdims=True)
    opened = np.datetime64("2025-01-01") + rng.randint(0, 181, cases)
    columns = {"queue": [QUEUES[code] for code in actual]}
    columns |= {f"prob_{q}": [f"{p:.5f}" for p in chances[:, n]] for n, q in enumerate(QUEUES)}
    return _csv({**columns, "channel": list(channel), "opened": [str(day) for day in opened]})


def _csv(columns: dict[str, list[str]]) -> bytes:
    rows = (",".join(row) for row in zip(*columns.values(), strict=True))
    return "\n".join([",".join(columns), *rows, ""]).encode()
