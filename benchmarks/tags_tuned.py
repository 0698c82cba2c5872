"""`tuned` on GoEmotions. It is a section of its own since it takes long."""

from benchmarks.measure import table
from benchmarks.tags import HEADER, emotions_project, scores


def run() -> str:
    root = emotions_project("tags-tuned", "--variant=tuned")
    return table(HEADER, [["`tuned`", *scores(root, "tuned")]])
