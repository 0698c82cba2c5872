"""A review: everything that its four formats show."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing
from newsdesk.review.changes import Change, input_changes, parameter_changes
from newsdesk.review.comparison.answers import Answers
from newsdesk.review.comparison.caveats import caveats
from newsdesk.review.comparison.movement import (
    ClassMove,
    Example,
    Move,
    class_moves,
    examples,
)
from newsdesk.review.comparison.verdicts import Comparison, compare
from newsdesk.review.private import read_texts, revealed, targets_hash
from newsdesk.review.revisions import Revision, resolve
from newsdesk.review.snapshots import Curves, Snapshot, read_revision, read_workspace
from newsdesk.review.staleness import stale_reasons, unreproduced
from newsdesk.settings.paths import PARAMS, SPLIT


@dataclass(frozen=True)
class VariantReview:
    name: str
    comparison: Comparison
    notes: list[str]
    parameters: list[Change]
    classes: list[ClassMove]
    answers: Answers | None  # the workspace's, on the part that is judged
    examples: dict[Move, list[Example]]  # on the same part, with no text yet
    curves: tuple[Curves, Curves]  # before and after


@dataclass(frozen=True)
class Review:
    project: str
    revision: Revision
    stale: list[str]  # why the workspace's results cannot be trusted
    notes: list[str]
    inputs: list[str]  # what changed in the data and the code
    variants: list[VariantReview]
    texts: dict[str, str]  # by row key

    @property
    def worse(self) -> list[str]:
        return [each.name for each in self.variants if each.comparison.verdict == "worse"]

    @property
    def obstacles(self) -> list[str]:
        """Why the review cannot rule out a loss."""
        if all(each.comparison.status != "compared" for each in self.variants):
            return ["no variant has results in both revisions"]
        names: dict[str, list[str]] = {}
        for each in self.variants:
            if obstacle := each.comparison.obstacle:
                names.setdefault(obstacle, []).append(each.name)
        return [f"{obstacle} (for {listing(each)})" for obstacle, each in names.items()]

    def with_text(self, found: list[Example], most: int | None = None) -> list[Example]:
        return [replace(each, text=self.texts.get(each.row)) for each in islice(found, most)]


def review(root: Path, name: str = "HEAD", text: bool = True) -> Review:
    revision = resolve(name, root)
    before, after = read_revision(revision, root), read_workspace(root)
    if not after.predictions:
        raise NewsdeskError("The workspace has no results to review. Run dvc repro.")
    assert after.settings

    new = revealed(after, root)
    old = {
        variant: parts
        for variant, parts in revealed(before, root).items()
        # One that is still listed but has lost its results is stale, rather than removed.
        if variant in after.predictions or variant not in after.settings.params.models
    }
    with ThreadPoolExecutor(1) as pool:  # files are hashed meanwhile
        stale = pool.submit(stale_reasons, after, before, root)
        comparisons = compare(old, new, after.settings.params.review.metric)
    variants = [
        _variant(key, each, before, replace(after, predictions=new), text)
        for key, each in comparisons.items()
    ]

    texts: dict[str, str] = {}
    notes = _notes(before, after)
    for part in {each.comparison.part for each in variants if text and each.answers}:
        texts |= read_texts(root, part, after.settings.params.corpus)
    moved = (each.examples.get(outcome) for each in variants for outcome in ("broken", "fixed"))
    if text and not texts and any(moved):
        notes.append(f"Examples have no text, as {SPLIT} is not here. Run dvc pull or dvc repro.")
    inputs = input_changes(before.lock, after.lock)
    return Review(root.name, revision, stale.result(), notes, inputs, variants, texts)


def _variant(
    name: str, comparison: Comparison, before: Snapshot, after: Snapshot, text: bool
) -> VariantReview:
    pair = comparison.judged.pair
    answers = pair.after if pair else after.predictions.get(name, {}).get(comparison.part)
    earlier, notes = pair.before if pair else None, caveats(comparison)
    if (
        pair
        and pair.after.relative
        and targets_hash(before.lock, name) != targets_hash(after.lock, name)
    ):
        notes.append(
            "Each model is judged against its own revision's targets, which DVC's cache lacks. To "
            "allow for corrected ones, run dvc fetch --all-commits."
        )
    if not text:
        answers, earlier = (each and each.concealed() for each in (answers, earlier))
    return VariantReview(
        name,
        comparison,
        notes,
        parameter_changes(before.settings, after.settings, name),
        class_moves(pair) if pair else [],
        answers,
        examples(answers, earlier) if answers else {},
        (before.curves.get(name, {}), after.curves.get(name, {})),
    )


def _notes(before: Snapshot, after: Snapshot) -> list[str]:
    assert after.settings
    notes = []
    if not before.predictions:
        notes.append("That revision has no results, so there is nothing to compare with yet.")
    elif not before.settings:
        notes.append(f"That revision's {PARAMS} cannot be read, so no parameters are compared.")
    if keys := unreproduced(before):
        notes.append(f"That revision's results are older than its values of {listing(keys, 5)}.")
    if idle := [name for name in after.settings.params.models if name not in after.predictions]:
        notes.append(f"Not evaluated in the workspace: {listing(idle)}.")
    return notes
