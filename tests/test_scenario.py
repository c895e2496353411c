import json
from dataclasses import replace

import numpy as np
import pydantic
import pytest

import metrics_core as mc
from metrics_core import formats
from metrics_core.present.words import cost_lines
from metrics_core.scenario import Proposal
from metrics_core.scenario.starting import started
from metrics_core.scenario.starts import STARTS
from tests.support import DATA, FRAUD_COSTS


def test_a_scenario_survives_its_json():
    words = mc.Words(case="person/people", unit="€")
    scenario = mc.Scenario(
        FRAUD_COSTS, 0, capacity=0, min_recall=0.9, volume=1e5, name="Füße", words=words
    )
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert mc.Scenario.from_json(scenario.to_json().encode(encoding)) == scenario


def test_the_same_line_has_the_same_id_in_two_peoples_files():
    finance, care = (mc.Scenario.read(DATA / f"{n}.json") for n in ("finance", "customer_care"))
    assert [line.id for line in finance.costs] == [line.id for line in care.costs[:2]]
    assert len({line.id for line in mc.Scenario([mc.Cost("fp", 1)] * 3).costs}) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ('{"costs": [],}', "line 1, column"),
        ("[" * 100_000, "not JSON that can be read"),
        ("[]", "must be an object"),
        ('{"format": 4}', "format 4"),
        ('{"sure": "false"}', "'sure' must be true or false"),
        ('{"rule": "best"}', "Use 'threshold' or 'per_case'"),
        ('{"capacty": 4}', "Did you mean 'capacity'"),
        ('{"capacity": 4, "capacity": 5}', "twice"),
        ('{"capacity": -1}', "'capacity' must be at least 0"),
        ('{"capacity": "400"}', "must be a number"),
        ('{"capacity": true}', "must be a number"),
        ('{"threshold": NaN}', "must be a number"),
        ('{"threshold": 1e999}', "'threshold' must be a number that is finite"),
        ('{"min_recall": 95}', "0.95 for 95%"),
        ('{"prevalence": 0}', "'prevalence' must be above 0"),
        ('{"name": 7}', "must be text"),
        ('{"costs": {}}', "must be a list"),
        ('{"costs": [{"each": 1}]}', "entry 1 of 'costs' lacks the field 'on'"),
        ('{"costs": [{"on": "fp"}, {"on": "miss"}]}', "entry 2 .* cannot be on 'miss'"),
        (
            '{"costs": [{"on": "fp", "each": "3,5"}]}',
            "'each' of entry 1 of 'costs' must be a number",
        ),
        ('{"costs": [{"on": "fp", "eech": 1}]}', "Did you mean 'each'"),
        ('{"costs": [{"on": "fp", "id": "a"}, {"on": "fn", "id": "a"}]}', "same 'id'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_scenario_is_refused_by_field(text, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.Scenario.from_json(text)


@pytest.mark.parametrize(
    "given",
    [
        {"sure": "false"},
        {"sure": 1},
        {"capacity": "400"},
        {"capacity": True},
        {"min_recall": 95},
        {"capacty": 4},
        {"actions": "review"},
        {"costs": [{"on": "fp", "spend": "no"}]},
        {"assumptions": [{"name": "Fee", "value": 2, "is_rate": "no"}]},
        {"words": "payments"},
    ],
)
def test_python_and_a_file_are_refused_in_the_same_words(given):
    with pytest.raises(mc.InputError) as from_file:
        mc.Scenario.from_json(json.dumps(given))
    with pytest.raises(mc.InputError) as from_python:
        mc.Scenario(**given)
    assert str(from_python.value) == str(from_file.value)


def test_numpy_numbers_are_numbers_and_an_error_names_the_field():
    assert mc.Scenario([mc.Cost("fp", np.int64(4))], capacity=np.float32(2)).capacity == 2
    with pytest.raises(mc.InputError, match="A cost's 'each' must be a number"):
        mc.Cost("fp", "4")


@pytest.mark.parametrize(
    ("document", "sure"),
    [
        ({"format": 1, "min_recall": 0.9}, False),
        ({"format": 2, "min_npv": 0.9}, False),
        ({"format": 2, "min_npv": 0.9, "sure": None}, False),
        ({"format": 2, "min_npv": 0.9, "sure": True}, True),
        ({"format": 1, "capacity": 9}, True),  # so that a floor added to it is sure
        ({"format": 3, "min_recall": 0.9}, True),
        ({"format": 3, "min_recall": 0.9, "sure": False}, False),
    ],
)
def test_older_formats_keep_their_floors_as_they_were(document, sure):
    class Holder(pydantic.BaseModel):
        scenario: mc.Scenario

    read = mc.Scenario.from_dict(document)
    assert (read.sure, read.to_dict()["format"]) == (sure, 3)
    assert mc.Scenario.from_json(read.to_json()) == read
    held = Holder.model_validate_json(json.dumps({"scenario": document}))
    assert (held.scenario, held.model_dump()) == (read, {"scenario": read.to_dict()})


def test_a_line_follows_its_leader_in_proposals_and_ranges(fraud):
    answers = {"flag": 3.5, "miss": 100, "works": 0.5}
    base = started(STARTS[""], answers, mc.Scenario())
    miss = base.costs[1]
    assert [holder.name for holder, _ in base.figures] == ["Check", "Miss", "Acting works"]
    theirs = replace(base.with_figure((miss, "each"), 300), name="Finance")
    assert [line.each for line in theirs.costs] == [3.5, 300, 300]
    proposal = Proposal.of(mc.Scenario.from_json(theirs.to_json()), base)
    assert proposal.changes == (replace(miss, each=300),)
    assert proposal.on(base).costs == theirs.costs
    assert len(mc.evaluate(fraud, base).sensitivity.cost_ranges) == 3
    with pytest.raises(mc.InputError, match="cannot be above 100%"):
        Proposal.of(mc.Scenario(name="A", assumptions=[mc.Assumption("Acting works", 2.5)]), base)


def test_a_cheap_miss_is_not_called_free(fraud):
    report = mc.evaluate(fraud, mc.Scenario([mc.Cost("flagged", 5), mc.Cost("fn", 2)]))
    (said,) = (found.message for found in report.findings if found.code == "costs_one_sided")
    assert said.startswith("A miss costs no more than a check")


def test_a_line_on_flagged_cases_is_spending_unless_it_says_not():
    lines = [{"on": "flagged", "each": 2, "spend": False}, {"on": "flagged", "each": 3}]
    old, new = (mc.Scenario.from_dict({"format": n, "costs": lines}) for n in (2, 3))
    assert [[line.each for line in s.spending] for s in (old, new)] == [[2, 3], [3]]


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        (mc.Cost("flagged", 3.5), "Each review costs 3.50"),
        (mc.Cost("fn", 25, 1), "A missed fraud costs its amount plus 25"),
        (mc.Cost("tp", 2, -0.3), "A caught fraud costs 2 and gains 30% of its amount"),
        (mc.Cost("fp"), "A false alarm costs nothing"),
    ],
)
def test_cost_lines_read_as_sentences(line, sentence):
    assert cost_lines.sentence(line, mc.Words(positive="fraud", action="review")) == sentence


def test_numbers_as_people_write_them():
    assert [formats.percent(x) for x in (0.91195, 0.0177, 0.99999, 0.00001, 1, 0, None)] == [
        "91%", "1.8%", "99.999%", "0.001%", "100%", "0%", "–",
    ]  # fmt: skip
    assert [formats.money(12784.42), formats.money(-3.5, "£"), formats.money(2, "hours")] == [
        "12,784", "-£3.50", "2 hours",
    ]  # fmt: skip
    assert [formats.about(41786.79), formats.about(0.0123), formats.about(4.44)] == [
        "42,000",
        "0.012",
        "4.40",
    ]
    assert [formats.plain(1e-7), formats.plain(700.0), formats.count(2.6)] == [
        "0.0000001",
        "700",
        "3",
    ]
