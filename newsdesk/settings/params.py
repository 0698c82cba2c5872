"""All of params.yaml, with every mistake in it listed at once."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_type_hints

from newsdesk.errors import NewsdeskError
from newsdesk.settings.audit import Audit
from newsdesk.settings.benchmark import Benchmark
from newsdesk.settings.check import not_a_setting, raise_any, typed
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.decision import DecisionSettings
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.report import ReportPlan
from newsdesk.settings.review import ReviewSettings
from newsdesk.settings.rules import conflicts
from newsdesk.settings.sources import SourceSettings
from newsdesk.settings.splitting import Split
from newsdesk.settings.sweep import Range
from newsdesk.settings.training import Training, Variant


@dataclass(frozen=True)
class Params:
    library: str
    corpus: Corpus
    split: Split
    vectors: SourceSettings
    encoder: SourceSettings
    features: dict[str, FeatureSet]
    train: Training
    models: dict[str, Variant]
    decision: DecisionSettings
    benchmark: Benchmark
    audit: Audit
    review: ReviewSettings
    sweep: dict[str, dict[str, Range | tuple[object, ...]]]

    @property
    def report(self) -> ReportPlan:
        return ReportPlan(tuple(self.models), self.corpus.task, tuple(self.corpus.classes))


_REQUIRED_BY_DVC = ("library", "corpus", "vectors", "encoder", "features", "models", "benchmark")


def read_params(path: Path = Path("params.yaml")) -> Params:
    return check_params(read_yaml(path), path.name)


def check_params(
    data: Any, name: str = "params.yaml", more: Callable[[Params], Iterable[str]] = lambda _: ()
) -> Params:
    """`more` names further mistakes, as `rules.conflicts` does."""
    if not isinstance(data, dict):
        raise NewsdeskError(f"{name} must hold sections such as corpus, features and models.")
    kinds = get_type_hints(Params)
    mistakes = [not_a_setting((key,), list(kinds)) for key in data if key not in kinds]
    absent = [key for key in _REQUIRED_BY_DVC if data.get(key) is None]
    mistakes += [f"{key} is missing. To leave it empty, write `{key}: {{}}`." for key in absent]

    sections: dict[str, Any] = {}
    for key in (key for key in kinds if key not in ("features", "models", "sweep")):
        given = {} if data.get(key) is None else data[key]
        sections[key] = None if key in absent else typed(kinds[key], given, (key,), mistakes)
    shared = asdict(sections["train"] or Training())
    sections["features"] = {
        key: typed(FeatureSet, entry, ("features", key), mistakes)
        for key, entry in _entries(data, "features", mistakes).items()
    }
    sections["models"] = {
        key: typed(Variant, shared | entry, ("models", key), mistakes)
        for key, entry in _entries(data, "models", mistakes).items()
    }
    sections["sweep"] = {
        key: _space(entry, ("sweep", key), mistakes)
        for key, entry in _entries(data, "sweep", mistakes).items()
    }

    params = Params(**sections)
    mistakes += [*conflicts(params), *more(params)]
    raise_any(mistakes, name)
    return params


def _entries(data: dict[str, Any], section: str, mistakes: list[str]) -> dict[str, dict[str, Any]]:
    return typed(dict[str, dict[str, Any]], data.get(section) or {}, (section,), mistakes) or {}


def _space(entry: dict[str, Any], path: tuple[str, ...], mistakes: list[str]) -> dict[str, Any]:
    """A sweep's space. Each choice, and each end of a range, must be a valid setting."""

    def setting(key: str, value: Any) -> Any:
        return getattr(typed(Training, {key: value}, path, mistakes), key, None)

    space: dict[str, Any] = {}
    for key, values in entry.items():
        if isinstance(values, list) and values:
            space[key] = tuple(setting(key, value) for value in values)
        elif interval := typed(Range, values, (*path, key), mistakes):
            space[key] = Range(
                setting(key, interval.low), setting(key, interval.high), interval.log
            )
            if interval.low >= interval.high or (interval.log and interval.low <= 0):
                where = ".".join((*path, key))
                mistakes.append(f"{where} needs low below high, and above 0 where log is true.")
    return space
