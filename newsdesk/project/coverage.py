"""The audit of the word vectors: how much of the corpus they know, and what they lack."""

from collections.abc import Sequence

from newsdesk import files
from newsdesk.escapes import write_sheet
from newsdesk.settings.paths import AUDIT, COVERAGE, FEATURES, METRICS


def write_coverage(feature_sets: Sequence[str]) -> None:
    found = {name: files.read_json(FEATURES / name / COVERAGE) for name in feature_sets}
    words = (
        (name, *pair) for name, each in found.items() for pair in each["unknown_words"].items()
    )
    write_sheet(AUDIT / "unknown_words.csv", ["features", "word", "count"], words)
    counts = {
        name: {
            "known_tokens": round(each["known_tokens"] / max(each["tokens"], 1), 5),
            "texts_with_no_known_word": each["texts_with_no_known_word"],
        }
        for name, each in found.items()
    }
    files.write_json(METRICS / "coverage.json", counts)
