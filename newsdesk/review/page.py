"""A review as one HTML page that needs no network."""

import base64
import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from newsdesk.cells import Names
from newsdesk.review import figures, wording
from newsdesk.review.assessment import Review, VariantReview
from newsdesk.review.comparison.movement import Example, Move

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_ROWS = 1500  # for each variant, which keeps the page quick on a phone
# Control characters, and those that turn the direction of the text after them.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Row:
    outcome: Move
    groups: Names  # the classes, tags or targets to filter by
    example: Example


@dataclass(frozen=True)
class Section:
    """What the page shows of one variant, beyond its review."""

    variant: VariantReview
    drawings: list[figures.Drawing]
    confused: list[tuple[str, str, int, int]]
    rows: list[Row]
    left_out: int

    def groups(self) -> dict[str, int]:
        counts = Counter(group for row in self.rows for group in row.groups)
        return dict(sorted(counts.items(), key=lambda item: item[0].casefold()))

    def outcomes(self) -> Counter[Move]:
        return Counter(row.outcome for row in self.rows)


def to_html(review: Review) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    environment.globals.update(words=wording)
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("page.css", "page.js"))
    evidence = (each.comparison.judged.evidence for each in review.variants)
    ends = [abs(end) for each in evidence if each and each.interval for end in each.interval]
    return environment.get_template("page.html.jinja").render(
        review=review,
        sections=[_section(review, variant) for variant in wording.ranked(review)],
        reach=max(ends, default=0) or 1,
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _section(review: Review, variant: VariantReview) -> Section:
    answers, pair = variant.answers, variant.comparison.judged.pair
    before = pair.before if pair and pair.moved().any() else None
    drawings, confused = list(figures.curve_drawings(*variant.curves)), []
    if answers:
        drawings += figures.answer_drawings(answers, before, variant.comparison.part)
        confused = figures.most_confused(answers, before)
    rows = _rows(review, variant)
    left_out = sum(map(len, variant.examples.values())) - len(rows)
    return Section(variant, drawings, confused, rows, left_out)


def _rows(review: Review, variant: VariantReview) -> list[Row]:
    """Where there are too many, each class and outcome keeps its first few."""
    task = variant.comparison.judged.task
    seen: Counter[tuple[Move, Names]] = Counter()
    turns: list[tuple[int, int, Move, Names, Example]] = []
    for outcome, found in variant.examples.items():
        for example in found:
            said = (each for each in (example.before, example.after) if each is not None)
            groups = task.subjects(example.target, example.actual, *said)
            seen[outcome, groups[:1]] += 1
            turns.append((seen[outcome, groups[:1]], len(turns), outcome, groups, example))
    kept = sorted(sorted(turns)[:_MOST_ROWS], key=lambda turn: turn[1])
    return [Row(outcome, group, *review.with_text([each])) for *_, outcome, group, each in kept]


def _visible(value: object) -> object:
    if type(value) is not str:  # Markup has been through here already
        return value
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], value)
