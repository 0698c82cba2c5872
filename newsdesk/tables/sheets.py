"""Excel and OpenDocument workbooks."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from newsdesk.cells import Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing
from newsdesk.tables.grid import Grid, to_tables
from newsdesk.tables.header import TITLE_ROWS, best_match
from newsdesk.tables.layout import BLOCK_CHARACTERS, BLOCK_ROWS
from newsdesk.tables.members import MemberError
from newsdesk.tables.raw import RawFile
from newsdesk.tables.titles import Cells

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def read(raw: RawFile, wanted: Sequence[str]) -> Iterator[Table]:
    from python_calamine import CalamineWorkbook

    with raw.seekable() as file, _reporting_damage(raw.name):
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), raw, wanted)
    return to_tables(_rows(sheet, raw.name), raw, wanted, unit="row")


def _choose_sheet(book: "CalamineWorkbook", raw: RawFile, wanted: Sequence[str]) -> "CalamineSheet":
    """The stated sheet, else the only one with cells, else the only one with the wanted names."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    member = raw.layout.member
    if member is not None:
        problem = f'has no sheet "{member}"'
        names = [name for name in book.sheet_names if folded(name) == folded(member)]
    else:
        problem = "has several sheets"
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    sheets = [sheet for sheet in sheets if sheet.height]
    if names and not sheets:
        raise NewsdeskError(f"{raw.name}: sheet {listing(names)} is empty.")
    if len(sheets) > 1:
        heads = [[_row(row) for row in islice(s.iter_rows(), TITLE_ROWS)] for s in sheets]
        counts = [best_match(head, wanted)[1] for head in heads]
        sheets = [sheet for sheet, n in zip(sheets, counts, strict=True) if n == max(counts)]
    if len(sheets) != 1:
        raise MemberError(f"{raw.name} {problem}", "sheets", book.sheet_names, raw.layout)
    return sheets[0]


def _rows(sheet: "CalamineSheet", name: str) -> Iterator[Grid]:
    cells, size, start = [], 0, 1
    with _reporting_damage(name):
        for values in sheet.iter_rows():
            cells.append(row := _row(values))
            size += len(row) + sum(map(len, row))
            if len(cells) == BLOCK_ROWS or size > BLOCK_CHARACTERS:
                yield Grid(cells, range(start, start + len(cells)))
                cells, size, start = [], 0, start + len(cells)
    if cells:
        yield Grid(cells, range(start, start + len(cells)))


def _row(values: Sequence[object]) -> Cells:
    return tuple([value if isinstance(value, str) else _shown(value) for value in values])


def _shown(value: object) -> str:
    """A cell as it was typed, as far as a workbook remembers that."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except (NewsdeskError, KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except PasswordError:
        raise NewsdeskError(f"{name} is protected by a password. Save it without one.") from None
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise NewsdeskError(
            f"{name} is damaged, or is not a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
