import numpy as np
import openpyxl
import pytest

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.labelling.choice import choose_rows
from newsdesk.labelling.sheet import check_output, new_sheet, save_sheet
from newsdesk.tables.reader import read_table
from tests.labelling.corpora import CORPUS, Loop

AWKWARD = ["=1+1", "-x", "two\nlines", "bell\x07", "çğ 日本", "1e5"]


@pytest.fixture
def loop(tmp_path):
    loop = Loop(tmp_path)
    loop.append(id=[f"00{row}9" for row in range(len(AWKWARD))], text=AWKWARD)
    return loop


def sheet_of(loop):
    rows = loop.split().pool.table.take(range(-len(AWKWARD), 0))
    return new_sheet(rows, CORPUS.naming, np.full((len(rows), 1), "bugs", object))


def test_a_workbook_holds_only_text_and_comes_back(loop, tmp_path):
    save_sheet(sheet_of(loop), path := tmp_path / "sheet.xlsx")
    assert read_table(path).columns == sheet_of(loop).columns
    page = (book := openpyxl.load_workbook(path)).active
    assert [cell.value for cell in page[1]] == ["row_key", "id", "text", "suggested", "label"]
    assert {cell.data_type for row in page for cell in row if cell.value} == {"s"}

    check_output(path, CORPUS.naming)
    page["E2"], page["B2"] = "billing", 9
    book.save(path)
    with pytest.raises(NewsdeskError, match="has answers"):
        check_output(path, CORPUS.naming)
    loop.label(read_table(path))
    assert loop.labels()["0009"] == "billing"


def test_a_csv_file_runs_no_formula_and_comes_back_without_its_handles(loop, tmp_path):
    save_sheet(sheet_of(loop), path := tmp_path / "sheet.csv")
    sheet = read_table(path)
    assert sheet["text"][:2] == ["'=1+1", "'-x"]
    intake = loop.label(Table({"text": sheet["text"], "label": sheet["suggested"]}))
    assert len(intake.batch.entries) == len(AWKWARD)


def test_another_file_is_never_replaced(loop):
    with pytest.raises(NewsdeskError, match="no sheet"):
        check_output(loop.sources["all"], CORPUS.naming)


def test_the_choice_is_unsure_varied_and_reaches_a_new_class():
    random, clusters = np.random.default_rng(0), np.repeat(np.arange(8), [600, *[100] * 6, 30])
    places = (np.eye(16)[clusters] + random.normal(0, 0.05, (len(clusters), 16))).astype(np.float32)
    indecision = np.where(
        (clusters > 0) & (clusters < 7), random.uniform(0.5, 0.6, len(clusters)), 0.01
    )
    known = np.vstack([places[:100], places[600:1200:100] + np.eye(16, dtype=np.float32)[10:]])
    chosen = choose_rows(places, known, indecision, 7)
    assert sorted(clusters[chosen]) == [1, 2, 3, 4, 5, 6, 7]
    assert sorted(choose_rows(places[:5], known, indecision[:5], 9)) == [0, 1, 2, 3, 4]
