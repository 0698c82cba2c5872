"""Several labels in one cell: a list, or tags joined by a separator."""

import ast
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from newsdesk.cells import Names, Table, folded
from newsdesk.errors import NewsdeskError
from newsdesk.tasks.labels import Labelling, Labels, check_classes, merge_spellings
from newsdesk.tasks.tag_sets import targets_of

SEPARATORS = "|;,#"
RARE_SEPARATORS = " +/&"  # these are usually part of a class's name
# NumPy prints no commas.
_NUMBERS = re.compile(r"\[[\d.\s]+]")
_BETWEEN_ITEMS = re.compile(r"(?<=')\s+(?=')")


@dataclass(frozen=True)
class Joining:
    """How a column's cells look once they are cut at `separator`."""

    separator: str
    cells: Names  # those that it cuts, the commonest first
    # Shares of the rows that it cuts:
    recurring: float  # every piece is in some other label too
    free: float  # every piece also stands alone, or at another place in some label


def listed(cells: Iterable[str]) -> dict[str, Names]:
    """The labels in each cell that is a list. Vectors of 0s and 1s give the places of their 1s."""
    parsed = ((cell, _parse(cell.strip())) for cell in set(cells))
    lists = {cell: labels for cell, labels in parsed if labels is not None}
    sizes = set(map(len, lists.values()))
    values = {label.removesuffix(".0") for labels in lists.values() for label in labels}
    if values == {"0", "1"} and len(sizes) == 1 and sizes != {1}:
        return {
            cell: tuple(str(at) for at, label in enumerate(labels) if float(label))
            for cell, labels in lists.items()
        }
    return lists


def is_joined(table: Table, labelling: Labelling) -> bool:
    """Whether one column holds all the tags, and not a yes or a no."""
    column, *others = labelling.columns
    return not others and bool(labelling.tag_separator or listed(table[column]))


def tags_in(cells: list[str], separator: str | None) -> dict[str, Names]:
    lists = listed(cells)
    return {cell: lists.get(cell, _cut(cell, separator)) for cell in set(cells)}


def read_joined(table: Table, labelling: Labelling) -> Labels:
    """An empty list is a row with no tag."""
    column = table.find(labelling.columns[0])
    cells, tags = table[column], tags_in(table[column], labelling.tag_separator)
    notes: list[str] = []
    every = [tag for cell in cells for tag in tags[cell]]
    labels, index = merge_spellings(every, labelling.classes, False, notes)
    if len(labels) < 2:
        raise NewsdeskError(f'Column "{column}" has fewer than two different tags.')
    check_classes(column, labels, max(len(every), len(cells)))

    places = {cell: sorted({index[tag] for tag in each}) for cell, each in tags.items()}
    clean = {
        cell: json.dumps([labels[at] for at in each], ensure_ascii=False)
        for cell, each in places.items()
    }
    joined = {column: [clean[cell] for cell in cells]}
    return Labels(labels, targets_of([places[cell] for cell in cells]), (), tuple(notes), joined)


def typed_tags(cell: str, labelling: Labelling, knows: Callable[[str], bool]) -> Names:
    """From a sheet, where they may be a list, or joined as in the table, or by commas."""
    if (tags := _parse(cell.strip())) is not None:
        return tags
    tags = _cut(cell, None)
    for separator in filter(None, (labelling.tag_separator, *"|;,")):
        tags = tuple(each for tag in tags for each in _cut(tag, None if knows(tag) else separator))
    return tags


def joinings(cells: Iterable[str]) -> list[Joining]:
    """One for each separator that cuts a cell, the likeliest first."""
    counts = Counter(cells)
    found = [_joining(counts, separator) for separator in SEPARATORS + RARE_SEPARATORS]
    return sorted(filter(None, found), key=lambda each: (-each.free, -each.recurring))


def _joining(counts: Counter[str], separator: str) -> Joining | None:
    cuts = {cell: _cut(folded(cell), separator) for cell, _ in counts.most_common()}
    joined = [cell for cell, pieces in cuts.items() if len(pieces) > 1]
    if not joined:
        return None
    places = defaultdict(list)
    for pieces in set(cuts.values()):
        for place, piece in enumerate(pieces):
            places[piece].append(place if len(pieces) > 1 else None)
    recurring = {piece for piece, each in places.items() if len(each) > 1}
    free = {piece for piece, each in places.items() if len(set(each)) > 1}

    def share(pieces: set[str]) -> float:
        rows = sum(counts[cell] for cell in joined if pieces.issuperset(cuts[cell]))
        return rows / sum(map(counts.__getitem__, joined))

    return Joining(separator, tuple(joined), share(recurring), share(free))


def _cut(cell: str, separator: str | None) -> Names:
    return tuple(filter(None, map(str.strip, cell.split(separator) if separator else [cell])))


def _parse(cell: str) -> Names | None:
    """A list as JSON, Python or NumPy writes it, or as Label Studio wraps it."""
    if not cell.startswith(("[", '{"choices"')):
        return None
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        value = _literal(cell)
    value = value.get("choices") if isinstance(value, dict) else value
    if isinstance(value, list) and all(isinstance(each, str | int | float) for each in value):
        return tuple(filter(None, (str(each).strip() for each in value)))
    return None


def _literal(cell: str) -> object:
    if _NUMBERS.fullmatch(cell):
        return cell[1:-1].split()
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(_BETWEEN_ITEMS.sub(", ", cell))
    return None
