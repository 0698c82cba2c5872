"""The README's picture, drawn from the tables of docs/benchmarks.md."""

import re

from benchmarks.measure import ROOT
from newsdesk.evaluation.charts.style import BLUE, GREY, INK, ORANGE, PALETTE, chart

PAGE, PICTURE = ROOT / "docs/benchmarks.md", ROOT / "docs/images/accuracy.png"
SECTIONS = ("labels", "tuning")
LOWEST = {"News": 0.7, "Banking77": 0.35}  # the foot of each panel
LINES = {  # a column of those tables: its colour and its style
    "`tuned`": (ORANGE, "o-"),
    "`encoder`": (BLUE, "o-"),
    "`ngrams`": (PALETTE[2], "o-"),
    "SetFit": (INK, "x"),
    "SVM": (INK, ".--"),
    "fastText": (GREY, ".:"),
}


def draw() -> None:
    points = _points(PAGE.read_text("utf-8"))
    with chart(
        PICTURE, "Test accuracy by number of labels", (9.6, 4.2), 2, 0.6, gap=0.16
    ) as panels:
        for axes, (corpus, lowest) in zip(panels, LOWEST.items(), strict=True):
            for name, (color, style) in LINES.items():
                if found := points.get((corpus, name)):
                    label, is_ours = name.strip("`"), name.startswith("`")
                    axes.semilogx(
                        *zip(*found.items(), strict=True),
                        style,
                        color=color,
                        label=f"newsdesk {label}" if is_ours else label,
                        linewidth=2 if is_ours else 1,
                    )
            sizes = list(points[corpus, "`encoder`"])
            axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
            axes.minorticks_off()
            axes.set(title=corpus, xlabel="labels", ylim=(lowest, 0.975))
            axes.grid(axis="y")
        panels[0].legend(loc="lower right")


def _points(page: str) -> dict[tuple[str, str], dict[int, float]]:
    """For a corpus and a classifier, the accuracy by labels. The first table to give one counts."""
    points: dict[tuple[str, str], dict[int, float]] = {}
    for section in SECTIONS:
        text = page.partition(f"<!-- {section} -->")[2].partition(f"<!-- /{section} -->")[0]
        for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
            header, _, *rows = (line[2:-2].split(" | ") for line in table.splitlines())
            for row in rows:
                cells = dict(zip(header, row, strict=True))
                # A table with no such column is headed "300 labels".
                size = int(cells.get("Labels", header[0]).split()[0].replace(",", ""))
                for name in LINES.keys() & cells.keys():
                    found = points.setdefault((row[0], name), {})
                    found.setdefault(size, float(cells[name].split()[0]))
    return points


if __name__ == "__main__":
    draw()
