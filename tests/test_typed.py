"""Typed numbers. tests/browser/test_typing.py holds the panel's script to the same readings."""

import pytest

from metrics_core.typed import decimal_mark, for_box, read_as, typed_number

# What was typed, the box's unit, and what it means in English and in German.
READINGS = [
    ("12,50", "", 12.5, 12.5),
    ("12.50", "", 12.5, 12.5),
    ("2.500 €", "", 2.5, 2500),
    ("2.000", "", 2, 2000),
    ("100.000", "", 100, 100_000),
    ("1,200", "", 1200, 1.2),
    ("0,125", "", 0.125, 0.125),
    ("0.017", "", 0.017, 0.017),
    ("1234.567", "", 1234.567, 1234.567),
    ("1.234.567", "", 1_234_567, 1_234_567),
    ("1,234,567.5", "", 1_234_567.5, 1_234_567.5),
    ("1.234,5", "", 1234.5, 1234.5),
    ("1\u202f234,567", "", 1234.567, 1234.567),
    ("1'234.50", "", 1234.5, 1234.5),
    ("12,34,567", "", 1_234_567, 1_234_567),
    ("-£3.5", "£", -3.5, -3.5),
    ("£ −3,5", "", -3.5, -3.5),
    ("12 eur", "EUR", 12, 12),
    ("0.5%", "%", 0.5, 0.5),
    ("0,5 %", "%", 0.5, 0.5),
    (",5", "", 0.5, 0.5),
    ("12,", "", 12, 12),
    ("1e-3", "", 0.001, 0.001),
    ("１２", "", 12, 12),
    *((text, "", None, None) for text in ("", ".", "-", "5%", "2k", "1 2", "1,2,3", "1.2.3,4")),
    *((text, "", None, None) for text in ("nan", "inf", "1e999", "1_000", "3€50", "--1", "e5")),
    ("€5", "%", None, None),
]


@pytest.mark.parametrize(("text", "unit", "english", "german"), READINGS)
def test_a_number_means_what_its_typist_meant(text, unit, english, german):
    marks = decimal_mark("en-GB"), decimal_mark("de-DE")
    assert [typed_number(text, mark, unit) for mark in marks] == [english, german]


def test_the_mark_follows_the_region_and_an_unknown_language_gets_a_point():
    languages = ["de", "de-CH", "es-ES", "es-MX", "fr-XX", "pt-BR", "tlh", "", None, "../x"]
    assert "".join(map(decimal_mark, languages)) == ",.,.,,...."


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("value", [1.125, 1125, 0.1 + 0.2, -2.5, 1e-9, 123456.789])
def test_what_a_box_shows_is_read_back_unchanged(value, mark):
    assert typed_number(for_box(value, mark), mark) == value
    assert typed_number(read_as(value, mark).removeprefix("Read as ")[:-1], mark) == value
