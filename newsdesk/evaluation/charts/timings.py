"""The chart of the benchmark stage."""

from collections.abc import Sequence
from pathlib import Path

from newsdesk.evaluation.charts.style import chart, short
from newsdesk.training.timing import Timing


def draw_benchmark(path: Path, timings: Sequence[Timing]) -> None:
    models = list(dict.fromkeys(timing.model for timing in timings))
    sizes = sorted({timing.batch_size for timing in timings})
    seconds = [timing.seconds_per_epoch for timing in timings]
    with chart(path, "Seconds per epoch", (1.2 + 4 * len(models), 4), len(models)) as panels:
        for axes, model, name in zip(panels, models, short(models)[0], strict=True):
            lines: dict[str, list[Timing]] = {}
            for timing in timings:
                if timing.model == model:
                    lines.setdefault(f"{timing.engine}, {timing.device}", []).append(timing)
            for label, line in lines.items():
                points = [(timing.batch_size, timing.seconds_per_epoch) for timing in line]
                axes.loglog(*zip(*points, strict=True), "o-", label=label, ms=4)
            axes.set_xticks(sizes, [str(size) for size in sizes])
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
            axes.set(title=name, xlabel="batch size", ylim=(min(seconds) / 4, max(seconds) * 4))
            axes.grid(axis="y")
        panels[0].legend(loc="upper right")
