"""A column reads the same way in a file and in a DataFrame."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gdcore import read_table
from gdcore.tables.vocabulary import CODE, DATE, NUMBER, TEXT, YES_NO, reading_of
from gdcore.tables.vocabulary.numbers import CLOCK, NIGHT

pytestmark = pytest.mark.filterwarnings("error")
nan = np.nan
JANUARY_31, MARCH_5 = ((date(2024, *day) - date(1970, 1, 1)).days for day in [(1, 31), (3, 5)])


def both_ways(cells):
    frame = pd.DataFrame({"x": cells.split("|"), "other": "a"})
    return frame, read_table(frame.to_csv(index=False).encode())


@pytest.mark.parametrize(
    "cells, kind, expected",
    [
        ("$1,200|-$5|$-2|7", NUMBER, [1200, -5, -2, 7]),
        ("(US$4.50)|US$3", NUMBER, [-4.5, 3]),
        ("40%|0|12.5 %", NUMBER, [0.4, 0, 0.125]),
        ("45,000 kms|1,000 km", NUMBER, [45_000, 1000]),
        ("1,234.5|2", NUMBER, [1234.5, 2]),
        ("1.234,5 €|0,5 €", NUMBER, [1234.5, 0.5]),
        ("45,000|12,500", NUMBER, [45_000, 12_500]),
        ("31/12/65|1/1/70", DATE, [-1462, 0]),
        ("01|12", NUMBER, [1, 12]),
        ("1|#SPILL!|#NV|#WERT!|#¡VALOR!|#ДЕЛ/0!|#N/D|Err:502|####", NUMBER, [1, *[nan] * 8]),
        (
            "|".join(["1,050", *map(str, range(100, 120)), "tbc", "ask", "lost", "sold"]),
            NUMBER,
            [1050, *range(100, 120), nan, nan, nan, nan],
        ),
        ("31/01/2024|05/03/2024", DATE, [JANUARY_31, MARCH_5]),
        ("3/5/2024|1/31/2024", DATE, [MARCH_5, JANUARY_31]),
        ("5/3/24|31/1/24", DATE, [MARCH_5, JANUARY_31]),
        ("05.03.2024|", DATE, [MARCH_5, nan]),
        ("5 Mar 2024|January 31, 2024|05-Mar-24", DATE, [MARCH_5, JANUARY_31, MARCH_5]),
        ("2024-03-05T13:00+01:00|2024/01/31", DATE, [MARCH_5 + 0.5, JANUARY_31]),
        (
            "2024/03/05 12:00:00 PM EST|2024/01/31 12:00:00 AM EST",
            DATE,
            [MARCH_5 + 0.5, JANUARY_31],
        ),
        (
            "2024/03/05 1:00:00 PM GMT+1|2024/01/31 5:30:00 AM UTC+5:30",
            DATE,
            [MARCH_5 + 0.5, JANUARY_31],
        ),
        ("2024/03/05 7:00:00 AM GMT-5|2024-01-31 00:00:00 UTC", DATE, [MARCH_5 + 0.5, JANUARY_31]),
        ("1970Q1|1970-Q2|1970 Q3|Q4 1970|Q1-71", DATE, [0, 90, 181, 273, 365]),
        ("Y|N|", YES_NO, [1, 0, nan]),
        ("19M|8.7M|201k|1.25B|3 million|12", NUMBER, [19e6, 8.7e6, 201e3, 1.25e9, 3e6, 12]),
        ("5m|1.5m", NUMBER, [5, 1.5]),
        ("1.2L|2.0L", NUMBER, [1.2, 2]),
        ("10,000+|500+|0", NUMBER, [10_000, 500, 0]),
        ("12[3]|13*|14 (est.)|15 ± 2|88+2", NUMBER, [12, 13, 14, 15, 88]),
        ("76kg / 168lbs|80kg / 176lbs", NUMBER, [76, 80]),
        ("59:30|1:02:03|1:23.5|-", CLOCK, [3570, 3723, 83.5, nan]),
        ("12:15 AM|9:05 am|12:15 PM|2:30 p.m.", CLOCK, [15, 545, 735, 870]),
        ("2h 50m|19h|45m|1 hr 5 mins", "a time in minutes", [170, 1140, 45, 65]),
        ("2 hrs and 20 mins|54 mins", "a time in minutes", [140, 54]),
        ("23:30|0:45|22:00|02:15", NIGHT, [-0.5, 0.75, -2, 2.25]),
        ("11:30:00 PM|12:45:00 AM|9:00:00 PM", NIGHT, [-0.5, 0.75, -3]),
        ("10pm|2AM|11:30 pm|9 pm", NIGHT, [-2, 2, -0.5, -3]),
        ("19:30|21:45|23:00|24:10|28:05", CLOCK, [1170, 1305, 1380, 1450, 1685]),
        ("19:30|21:45|23:59", CLOCK, [1170, 1305, 1439]),
        ("3:00|4:30|" * 6 + "20:15", CLOCK, [*[180, 270] * 6, 1215]),
        ("7 / 14|18/20|4.5 out of 5 stars|4.1 /5", "a score (4/5 is 0.8)", [0.5, 0.9, 0.9, 0.82]),
        ("5'7|6' 1\"|6'|5 ft 11 in", "a height in inches", [67, 73, 72, 71]),
    ],
)
def test_cells_become_numbers(cells, kind, expected):
    for table in both_ways(cells):
        reading = reading_of(table, "x")
        assert reading.kind == kind
        assert_allclose(reading.numbers(table["x"]), expected, rtol=1e-12)


@pytest.mark.parametrize(
    "cells, kind",
    [
        ("01234|90210", CODE),
        ("12A|14A|3C", TEXT),
        ("1st|2nd|3rd", TEXT),
        ("info|inform", TEXT),
        ("18-24|25-34", TEXT),
        ("2B|4B|12B", TEXT),
        ("2-1|10-6|12-4|3+1", TEXT),
        ("3:1|2:2", TEXT),
        ("53 pm|31 pm|87 pm", TEXT),
        ("3/14|4/2|3/10|12/25", TEXT),
        ("120/80|150/100|110/72", TEXT),
        ("120 / 80|150 / 100|110 / 72", TEXT),
        ("1 High St|2 Mill Lane|9 The Row", TEXT),
    ],
)
def test_labels_stay_as_typed(cells, kind):
    for table in both_ways(cells):
        assert reading_of(table, "x").kind == kind
        assert list(table["x"]) == cells.split("|")


def test_further_cells_are_read_in_the_files_way():
    table = read_table(b"day;price;ok\n31/01/2024;1,5 kg;Y\n01/02/2024;2 kg;N\n")
    day, price, ok = (reading_of(table, name) for name in table)
    assert day.numbers(pd.Series(["05/03/2024"])) == [MARCH_5]
    assert_allclose(price.numbers(pd.Series(["1,250 kg", 1.25, "3 lb"])), [1.25, 1.25, nan])
    assert list(ok.numbers(pd.Series([True, "no", "y"]))) == [1, 0, 1]
    assert price.description == "a number in kg, with a decimal comma"
