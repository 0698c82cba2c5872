import csv
import io

import pytest

from newsdesk.escapes import for_terminal, sheet


@pytest.mark.parametrize("cell", ["=1+1", "+cmd", "-a", "@SUM(A1)", " =1", "\t=1"])
def test_a_formula_stays_text_in_a_spreadsheet(cell):
    assert next(csv.reader([sheet([[cell]])])) == [f"'{cell}"]


def test_numbers_are_left_as_they_are():
    assert sheet([["-1", "+2.5", "-1e-3", -4.5, None]]) == "-1,+2.5,-1e-3,-4.5,\n"


def test_a_line_break_of_any_kind_stays_inside_its_cell():
    assert list(csv.reader(io.StringIO(sheet([["a\r=1", "b"]]), newline=""))) == [["a\n=1", "b"]]


def test_control_characters_do_not_reach_the_terminal():
    assert for_terminal("a\x1b[2Jb\nc\u202e日本") == r"a\x1b[2Jb c\u202e日本"
