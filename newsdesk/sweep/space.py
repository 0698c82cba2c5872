"""The settings that a sweep may try, and the points by which Optuna knows them."""

from dataclasses import dataclass, replace
from typing import Any, get_args, get_type_hints

from newsdesk.settings.sweep import Range
from newsdesk.settings.training import Training, Variant

Dimensions = dict[str, Range | tuple[object, ...]]
Point = dict[str, float]
"""A number in each range, and an index into each list of choices. Empty for the variant itself."""

SIGNIFICANT_DIGITS = 3
_FEW_EPOCHS = 20
_PENALTIES = (0.01, 0.03, 0.1, 0.3, 1, 3)  # times 1 / rows, like the 1 / C of a linear SVM


@dataclass(frozen=True)
class Space:
    variant: Variant
    dimensions: Dimensions

    def settings(self, point: Point) -> Variant:
        """Rounded here, before a trial runs, so that a short command can repeat it exactly."""
        values = {key: _value(self.dimensions[key], number) for key, number in point.items()}
        return replace(self.variant, **values)

    def values(self, point: Point) -> dict[str, Any]:
        """The searched settings alone."""
        settings = self.settings(point)
        return {key: getattr(settings, key) for key in self.dimensions}

    def changes(self, point: Point) -> dict[str, Any]:
        """The settings that differ from the variant's own."""
        own = self.values({})
        return {key: value for key, value in self.values(point).items() if value != own[key]}

    def origin(self) -> Point | None:
        """Where the variant's own settings lie, if they are in the space."""
        point: Point = {}
        for key, value in self.values({}).items():
            dimension = self.dimensions[key]
            if isinstance(dimension, Range):
                if not isinstance(value, int | float):
                    return None
                if not dimension.low <= value <= dimension.high:
                    return None
                point[key] = value
            elif value in dimension:
                point[key] = dimension.index(value)
            else:
                return None
        return point


def default_dimensions(variant: Variant, rows: int) -> Dimensions:
    """Around the variant's own settings. The optimizer stays, and so the engine does too."""
    lengths = (0.5, 1, 2, 3) if variant.epochs <= _FEW_EPOCHS else (0.25, 0.5, 1)
    decays = {0.0, variant.weight_decay, *(_rounded(each / rows, 1) for each in _PENALTIES)}
    dimensions: Dimensions = {
        "lr": Range(_rounded(variant.lr / 10), _rounded(variant.lr * 30), log=True),
        "weight_decay": tuple(sorted(decays)),
        "schedule": get_args(get_type_hints(Training)["schedule"]),
        "epochs": tuple(sorted({max(1, round(variant.epochs * each)) for each in lengths})),
    }
    if variant.hidden:
        widths = {
            tuple(min(max(1, round(units * each)), 65_536) for units in variant.hidden)
            for each in (0.5, 1, 2)
        }
        dimensions["hidden"] = tuple(sorted(widths))
    return dimensions


def _value(dimension: Range | tuple[object, ...], number: float) -> Any:
    if not isinstance(dimension, Range):
        return dimension[int(number)]
    if isinstance(dimension.low, int):
        return type(dimension.low)(number)
    return min(max(_rounded(number), dimension.low), dimension.high)


def _rounded(number: float, digits: int = SIGNIFICANT_DIGITS) -> float:
    return float(f"{number:.{digits}g}")
