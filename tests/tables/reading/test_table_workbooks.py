"""Excel workbooks, old and new."""

import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt
from openpyxl.styles import Font
from pandas.testing import assert_frame_equal

from gdcore import read_table

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [["año", "x", "ok", "note"], [2020, 1.234, True, "None"], [2021, None, False, "b"]]
CSV = "año,x,ok,note\n2020,1.234,yes,None\n2021,,no,b\n".encode()


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()  # it starts with an empty sheet
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def xlsx(**sheets):
    return saved(workbook(**sheets))


def xls(**sheets):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell)
    return saved(book)


both = pytest.mark.parametrize("write", [xlsx, xls])


@both
@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [[], [None, "Title"], [], *([None, *row] for row in ROWS[:2]), [], [None, *ROWS[2]]],
        [[" año ", "x", "ok", "note"], ["2020", 1.234, "Yes", "None "], [2021, "n/a", False, "b"]],
    ],
)
def test_a_workbook_gives_the_same_table_as_a_csv_file(write, rows, tmp_path):
    path = tmp_path / "misnamed.csv"
    path.write_bytes(write(data=rows))
    for source in path, memoryview(path.read_bytes()):
        assert_frame_equal(read_table(source), read_table(CSV))


def test_a_libreoffice_file():
    def cell(value):
        return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'

    rows = "".join(f"<table:table-row>{cell(value)}</table:table-row>" for value in ("x", 1, 5))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="data">{rows}</table:table>')
    assert read_table(file.getvalue()).to_dict("list") == {"x": [1, 5]}


@both
def test_true_numbers_ignore_the_decimal_mark(write):
    assert list(read_table(write(data=[["x"], [1.234], ["2,5"]]))["x"]) == [1.234, 2.5]


@both
def test_several_sheets(write):
    data = write(first=ROWS, second=[["y"], [7]])
    with pytest.raises(ValueError, match="(?s)sheet='first'.*sheet='second'"):
        read_table(data)
    with pytest.raises(ValueError, match="no sheet 'third'"):
        read_table(data, sheet="third")
    assert list(read_table(data, sheet="second")["y"]) == [7]


@both
def test_faults_are_named(write):
    with pytest.raises(ValueError, match="'ten' in row 5"):
        read_table(write(data=[[], ["x"], [1], [2], ["ten"]]))
    with pytest.raises(ValueError, match="header_row=0"):
        read_table(write(data=[[1, 2], [3, 4]]))
    with pytest.raises(ValueError, match="no rows"):
        read_table(write(data=ROWS[:1]))
    with pytest.raises(ValueError, match="empty"):
        read_table(write())
    with pytest.raises(ValueError, match="damaged"):
        read_table(write(data=ROWS)[:300])


def test_hidden_sheets_are_passed_over_and_dates_are_dates():
    book = workbook(data=[["day", "x"], [datetime.date(2024, 1, 31), "#DIV/0!"]], lists=ROWS)
    book["lists"].sheet_state = "hidden"
    table = read_table(saved(book))
    assert list(table["day"]) == [datetime.datetime(2024, 1, 31)]
    assert table["x"].isna().all()


def test_a_far_off_cell_counts_only_if_it_has_a_value():
    book = workbook(data=ROWS)
    book["data"]["XFD1048576"].font = Font(bold=True)
    assert_frame_equal(read_table(saved(book)), read_table(CSV))
    book["data"]["CA1048576"] = "x"
    with pytest.raises(ValueError, match="stray cells"):
        read_table(saved(book))


def test_a_cell_merged_downwards_names_each_of_its_rows():
    book = workbook(data=[["Sales"], ["group", "x"], ["a", 1], [None, 5], ["b", 2], [None, 9]])
    for cells in "A1:B1", "A3:A4", "A5:A6":
        book["data"].merge_cells(cells)
    assert read_table(saved(book)).to_dict("list") == {"group": list("aabb"), "x": [1, 5, 2, 9]}
