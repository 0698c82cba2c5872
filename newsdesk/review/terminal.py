"""A review as plain text."""

import textwrap
from collections.abc import Iterator

from newsdesk.escapes import aligned, for_terminal
from newsdesk.review import wording
from newsdesk.review.assessment import Review, VariantReview
from newsdesk.review.comparison.movement import Example


def to_terminal(review: Review, examples: int) -> str:
    revision = review.revision
    blocks = []
    if review.stale:
        blocks.append(_lines(f"STALE: {wording.STALE}", *(f"  {each}" for each in review.stale)))
    blocks += [
        _lines(f"Against {revision.name} ({revision.short}): {wording.tally(review)}"),
        aligned(wording.summary(review), left=2),
        aligned(routing) if (routing := wording.routing(review)) else "",
        _lines(*wording.shared_notes(review)),
    ]
    changes = [
        f"{each.key}: {each.before} → {each.after}"
        + (f"  ({', '.join(each.variants)})" if each.variants else "")
        for each in wording.parameter_changes(review)
    ]
    if changes := changes + review.inputs:
        blocks.append(_lines("What changed", *(f"  {each}" for each in changes)))
    for variant in wording.ranked(review):
        if details := "\n\n".join(filter(None, _details(review, variant, examples))):
            title = _lines(f"{variant.name}: {wording.verdict(variant.comparison)}")
            blocks.append(f"{title}\n{textwrap.indent(details, '  ')}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _details(review: Review, variant: VariantReview, most: int) -> Iterator[str]:
    yield _lines(wording.evidence(variant.comparison), *wording.own_notes(review, variant))
    moves = [move for move in variant.classes if move.change][: wording.MOST_CLASSES]
    if moves:
        rows = [
            [
                move.name,
                f"{move.rows:,}",
                wording.movement(move.before, move.after),
                wording.number(move.change, "+"),
            ]
            for move in moves
        ]
        yield aligned([["moved most", "rows", wording.class_metric(variant), "change"], *rows])
    for outcome in ("broken", "fixed"):
        if shown := review.with_text(variant.examples.get(outcome, []), most):
            lines = (line for example in shown for line in _example(example))
            yield _lines(wording.heading(variant, outcome), *lines)


def _example(example: Example) -> tuple[str, str]:
    target = example.target and f"{example.target} "
    return f"  {wording.text(example)}", f"    {target}{wording.story(example)}"


def _lines(*lines: str) -> str:
    return "\n".join(for_terminal(line) for line in lines if line)
