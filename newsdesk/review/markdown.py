"""A review as GitHub's Markdown, for a pull request or a job's summary."""

import re
from collections.abc import Iterator, Sequence

from newsdesk.escapes import for_terminal
from newsdesk.review import wording
from newsdesk.review.assessment import Review, VariantReview
from newsdesk.review.comparison.movement import Example

_PLAIN_WORD = re.compile(r"(?:[A-Za-z]+(?:['-][A-Za-z]+\d?)*|[-+]?\d[\d.,]*(?:e-\d+)?%?)?")
_WORD = re.compile(r"(\(?)(.*?)(\)?[.,:;]?)")


def code(text: str) -> str:
    """A code span. Unlike backslashes, it also stops GitHub's @mentions, #links and :emoji:."""
    text = for_terminal(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if not text.strip() or "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def prose(sentence: str) -> str:
    """A sentence that may hold names. Whatever is not an ordinary word or number becomes code."""
    words = (_WORD.fullmatch(word) for word in for_terminal(sentence).split())
    return " ".join(
        each[0] if _PLAIN_WORD.fullmatch(each[2]) else f"{each[1]}{code(each[2])}{each[3]}"
        for each in filter(None, words)
    )


def to_markdown(review: Review, examples: int) -> str:
    revision = review.revision
    blocks = []
    if review.stale:
        reasons = (f"> - {prose(each)}" for each in review.stale)
        blocks.append("\n".join(["> [!WARNING]", f"> **{wording.STALE}**", *reasons]))
    header, *lines = wording.summary(review)
    rows = [[code(name), _stressed(verdict), *figures] for name, verdict, *figures in lines]
    blocks += [
        f"## Model review: {wording.tally(review)}",
        f"The workspace against {code(revision.name)} ({revision.short}).",
        _table(header, rows, left=2),
    ]
    if routing := wording.routing(review):
        rows = [[code(name), *figures] for name, *figures in routing[1:]]
        blocks.append(_table(routing[0], rows, left=1))
    blocks += map(prose, wording.shared_notes(review))
    changes = [
        f"{code(each.key)}: {code(each.before)} → {code(each.after)}"
        + (f" for {', '.join(map(code, each.variants))}" if each.variants else "")
        for each in wording.parameter_changes(review)
    ]
    if changes := changes + review.inputs:
        blocks += ["### What changed", "\n".join(f"- {each}" for each in changes)]
    for variant in wording.ranked(review):
        if details := list(filter(None, _details(review, variant, examples))):
            blocks += [f"### {code(variant.name)}: {wording.verdict(variant.comparison)}", *details]
    return "\n\n".join(blocks) + "\n"


def _details(review: Review, variant: VariantReview, most: int) -> Iterator[str]:
    yield wording.evidence(variant.comparison)
    yield from map(prose, wording.own_notes(review, variant))
    moves = [
        [
            code(move.name),
            f"{move.rows:,}",
            wording.movement(move.before, move.after),
            wording.number(move.change, "+"),
        ]
        for move in variant.classes[: wording.MOST_CLASSES]
        if move.change
    ]
    if moves:
        yield _table(["moved most", "rows", wording.class_metric(variant), "change"], moves, left=1)
    rows = [
        [wording.heading(variant, outcome).lower(), *_example(example)]
        for outcome in ("broken", "fixed")
        for example in review.with_text(variant.examples.get(outcome, []), most)
    ]
    if rows:
        is_relative = variant.answers and variant.answers.relative
        answers = ["error before", "error now"] if is_relative else ["before", "now"]
        yield _table(["", "text", "actual", *answers], rows, left=5)


def _example(example: Example) -> list[str]:
    answers = (example.actual, example.before, example.after)
    actual, before, after = (code(wording.answer(each)) for each in answers)
    target = example.target and f"{code(example.target)}: "
    return [code(wording.text(example)), target + actual, before, after]


def _stressed(verdict: str) -> str:
    return f"**{verdict}**" if verdict in ("better", "worse") else verdict


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], left: int) -> str:
    rule = [":--" if at < left else "--:" for at in range(len(header))]
    lines = ([cell.replace("|", r"\|") for cell in row] for row in (header, rule, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
