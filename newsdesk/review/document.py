"""A review as JSON. docs/review.md describes the keys."""

import json
from dataclasses import asdict
from typing import Any

from newsdesk.review.assessment import Review, VariantReview
from newsdesk.review.comparison.differences import PartComparison
from newsdesk.tasks.metrics import Metric


def to_json(review: Review, examples: int) -> str:
    document = {
        "stale": bool(review.stale),
        "stale_reasons": review.stale,
        "revision": asdict(review.revision),
        "notes": review.notes,
        "changes": review.inputs,
        "variants": {each.name: _variant(review, each, examples) for each in review.variants},
    }
    # ASCII, so that no control character of any kind reaches a terminal.
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _variant(review: Review, variant: VariantReview, most: int) -> dict[str, Any]:
    comparison = variant.comparison
    judged = _part(comparison.judged, comparison.metric)
    return {
        "verdict": comparison.verdict,
        "status": comparison.status,
        "judged_on": comparison.part,
        "metric": comparison.metric.key,
        "difference": judged["difference"],
        "interval": judged["interval"],
        "obstacle": comparison.obstacle,
        "collapsed": comparison.judged.collapsed,
        "p_by_metric": {metric.key: p for metric, p in comparison.corrected.items()},
        "p": comparison.p,
        "corrected_for": comparison.tested,
        "notes": variant.notes,
        "parts": {name: _part(part, comparison.metric) for name, part in comparison.parts.items()},
        "parameters": {
            each.key: {"before": each.before, "after": each.after} for each in variant.parameters
        },
        "classes": [asdict(move) for move in variant.classes],
        "examples": {
            outcome: list(map(asdict, review.with_text(variant.examples.get(outcome, []), most)))
            for outcome in ("broken", "fixed")
        },
    }


def _part(part: PartComparison, metric: Metric) -> dict[str, Any]:
    evidence = part.tests.get(metric)
    return {
        "rows": asdict(part.overlap),
        "paired": part.pair is not None,
        "before": part.before or None,
        "after": part.after or None,
        "difference": part.difference(metric),
        "interval": evidence and evidence.interval,
        "method": evidence and evidence.method,
        "units": evidence and evidence.units,
        "uncorrected_p": evidence and evidence.p,
        "fixed": part.fixed,
        "broken": part.broken,
    }
