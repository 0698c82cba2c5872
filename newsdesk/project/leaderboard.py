"""The comparison of a project's variants."""

from collections.abc import Sequence
from pathlib import Path

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import write_sheet
from newsdesk.evaluation.report import Report
from newsdesk.settings.paths import MODELS, PLOTS, RESUME, metrics_file


def read_report(variants: Sequence[str], root: Path = Path()) -> Report:
    """Of those variants that have been evaluated."""
    paths = {name: root / metrics_file(name) for name in variants}
    if found := {name: files.read_json(path) for name, path in paths.items() if path.exists()}:
        return Report(found)
    raise NewsdeskError("No variant has been evaluated yet. Run dvc repro.")


def write_report(report: Report) -> None:
    from newsdesk.evaluation.charts.overview import draw_comparison

    write_sheet(PLOTS / "comparison.csv", report.header(), report.rows())
    part = report.parts[-1]
    scores = {name: metrics[part] for name, metrics in report.variants.items()}
    draw_comparison(
        PLOTS / "comparison.png", f"Variants on the {part} rows", scores, report.metrics
    )


def forget_others(variants: Sequence[str]) -> None:
    """Delete the results of variants that left params.yaml, which DVC would leave behind."""
    evaluated = {path.parent.name for path in PLOTS.glob("*/predictions.csv")}
    for name in evaluated - set(variants):
        generated = ("predictions.csv", "breakdown.csv", "curves.csv", "charts")
        for path in (
            metrics_file(name),
            MODELS / name,
            *(PLOTS / name / each for each in generated),
        ):
            files.remove(path)
        if not any((PLOTS / name).iterdir()):
            (PLOTS / name).rmdir()
    for folder in RESUME.glob("*"):
        if folder.name not in variants:
            files.remove(folder)
