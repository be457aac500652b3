from datetime import date, datetime, time

import openpyxl
import pytest

from foreshock_worker.errors import UsageError
from tests.worker.formats.samples import AT, read


@pytest.fixture
def workbook(tmp_path):
    def save(*sheets):
        book = openpyxl.Workbook(write_only=True)
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def test_every_sheet_with_the_columns_is_read(workbook):
    first = [
        ["Alarms"],
        [],
        ["Time", "Key", "Type"],
        [datetime(2026, 3, 1, 10), "k", 153.0, "note"],
    ]
    second = [["type", "key", "time"], [], ["007", "k", AT]]
    found = read(workbook([["Cover"]], first, second))
    assert found == [("k", "153", AT), ("k", "007", AT)]


def test_a_date_cell_and_a_time_cell_can_be_joined(workbook):
    path = workbook([["date", "time", "type"], [date(2026, 3, 1), time(11), "a"]])
    assert read(path, "--time-field", "date+time", "--timezone", "CET") == [("all", "a", AT)]


def test_a_bad_row_is_named_by_its_sheet_and_number(workbook, capsys):
    read(
        workbook([["time", "type"], [AT, "a"]], [["time", "type"], ["soon", "a"]]),
        "--skip-bad-rows",
    )
    assert "a.xlsx, row 2: in Sheet1, 'soon'" in capsys.readouterr().err


def test_a_workbook_without_the_columns_lists_those_that_it_has(workbook):
    with pytest.raises(UsageError, match="are When, What"):
        read(workbook([["When", "What"], [AT, "a"]]))
