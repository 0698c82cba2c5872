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
from PIL import Image

from newsdesk import files
from newsdesk.messages import excerpt

BLUE, ORANGE, GREY, INK = "#2563a8", "#d9722a", "#8a93a0", "#1d2430"
PALETTE = [BLUE, ORANGE, "#2f8f6b", "#9156b0", "#c2434f", GREY]
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Arial Unicode MS")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label with two dollar signs is not a formula
    "font.size": 10,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # a fixed place spares a pass over every tick
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "legend.frameon": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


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
    """Axes side by side, saved on exit. Sizes and margins are in inches."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *[name for name in _OTHER_SCRIPTS if name in installed][:1]]
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        matplotlib.rcdefaults()  # a user's matplotlibrc would change the bytes
        matplotlib.rcParams.update(_STYLE | {"font.family": fonts})
        width, height = size
        figure = Figure(size, dpi=130)
        figure.subplots_adjust(
            left / width, bottom / height, 1 - 0.3 / width, 1 - 0.75 / height, gap
        )
        figure.text(0.2 / width, 1 - 0.33 / height, excerpt(title, 100), size=12, weight="bold")
        yield list(figure.subplots(1, columns, squeeze=False)[0])

        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
        with files.atomic(path) as scratch:
            pixels.convert("RGB").save(scratch, "png", compress_level=3)


def short(names: list[str]) -> tuple[list[str], float]:
    """Names that fit beside an axis, and the inches that the longest takes."""
    shown = [excerpt(name, 34) for name in names]
    widths = (sum(0.085 if ord(c) < 0x1100 else 0.145 for c in name) for name in shown)
    return shown, max(widths) + 0.15
