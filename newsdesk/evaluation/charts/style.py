"""The look that all charts share."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler

from newsdesk import files
from newsdesk.messages import excerpt

BLUE, ORANGE, GREEN, RED = "#2563a8", "#d9722a", "#17714b", "#b92d3b"
INK, GREY, LINE, PAPER = "#1d2430", "#8a93a0", "#e6e9ee", "#ffffff"
PALETTE = [BLUE, ORANGE, GREEN, "#9156b0", RED, GREY]
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Arial Unicode MS")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label with two dollar signs is not a formula
    "font.size": 10,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # a fixed place spares a pass over every tick
    "axes.axisbelow": True,
    "grid.color": LINE,
    "legend.frameon": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


@contextmanager
def canvas(
    size: tuple[float, float], left: float, bottom: float, top: float, **more: Any
) -> Iterator[Figure]:
    """A figure in the shared style, which holds until exit. Sizes and margins are in inches."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *[name for name in _OTHER_SCRIPTS if name in installed][:1]]
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        matplotlib.rcdefaults()  # a user's matplotlibrc would change the bytes
        matplotlib.rcParams.update(_STYLE | {"font.family": fonts})
        (width, height), figure = size, Figure(size, dpi=130)
        figure.subplots_adjust(
            left / width, bottom / height, 1 - 0.2 / width, 1 - top / height, **more
        )
        yield figure


@contextmanager
def chart(
    path: Path,
    title: str,
    size: tuple[float, float],
    columns: int = 1,
    left: float = 0.8,
    bottom: float = 0.6,
    gap: float = 0.25,
) -> Iterator[list[Any]]:
    """Axes side by side under a title, saved as a PNG on exit."""
    with canvas(size, left, bottom, 0.75, wspace=gap) as figure:
        figure.text(0.2 / size[0], 1 - 0.33 / size[1], excerpt(title, 100), size=12, weight="bold")
        yield list(figure.subplots(1, columns, squeeze=False)[0])
        with files.atomic(path) as scratch:
            options = {"pil_kwargs": {"compress_level": 3}, "metadata": {"Software": None}}
            FigureCanvasAgg(figure).print_png(scratch, **options)


def short(names: list[str]) -> tuple[list[str], float]:
    """Names that fit beside an axis, and the inches that the longest takes."""
    shown = [excerpt(name, 34) for name in names]
    widths = (sum(0.085 if ord(c) < 0x1100 else 0.145 for c in name) for name in shown)
    return shown, max(widths) + 0.15
