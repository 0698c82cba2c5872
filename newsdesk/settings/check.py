"""Checking params.yaml, and listing every mistake in it at once."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError

from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.settings import rules
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.schema import FeatureSet, Params, Range, Training, Variant

_LISTS = {"text", "label", "numeric", "categorical", "hidden", "characters", "models"}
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
    mistakes = [_unknown((key,), list(kinds)) for key in data if key not in kinds]
    absent = [key for key in _REQUIRED_BY_DVC if data.get(key) is None]
    mistakes += [f"{key} is missing. To leave it empty, write `{key}: {{}}`." for key in absent]

    sections: dict[str, Any] = {}
    for key in ("library", "corpus", "split", "vectors", "encoder", "train", "benchmark", "audit"):
        given = {} if data.get(key) is None else data[key]
        sections[key] = None if key in absent else _parse(kinds[key], given, (key,), mistakes)
    shared = asdict(sections["train"] or Training())
    sections["features"] = {
        key: _parse(FeatureSet, entry, ("features", key), mistakes)
        for key, entry in _entries(data, "features", mistakes).items()
    }
    sections["models"] = {
        key: _parse(Variant, shared | entry, ("models", key), mistakes)
        for key, entry in _entries(data, "models", mistakes).items()
    }
    sections["sweep"] = {
        key: _space(entry, ("sweep", key), mistakes)
        for key, entry in _entries(data, "sweep", mistakes).items()
    }

    params = Params(**sections)
    mistakes += [*rules.conflicts(params), *more(params)]
    _raise_any(mistakes, name)
    return params


def check_section(kind: Any, data: Any, name: str) -> Any:
    """One dataclass of the schema from values that did not come from params.yaml."""
    mistakes: list[str] = []
    section = _parse(kind, data, (), mistakes)
    if isinstance(section, Training):
        mistakes += rules.training_conflicts(section)
    _raise_any(mistakes, name)
    return section


def _raise_any(mistakes: list[str], name: str) -> None:
    mistakes = list(dict.fromkeys(mistakes))
    if len(mistakes) == 1:
        raise NewsdeskError(f"{name}: {mistakes[0]}")
    if mistakes:
        raise NewsdeskError("\n  - ".join([f"{name} has {len(mistakes)} mistakes:", *mistakes]))


def _entries(data: dict[str, Any], section: str, mistakes: list[str]) -> dict[str, dict[str, Any]]:
    return _parse(dict[str, dict[str, Any]], data.get(section) or {}, (section,), mistakes) or {}


def _space(entry: dict[str, Any], path: tuple[str, ...], mistakes: list[str]) -> dict[str, Any]:
    """A sweep's space. Each choice, and each end of a range, must be a valid setting."""

    def setting(key: str, value: Any) -> Any:
        return getattr(_parse(Training, {key: value}, path, mistakes), key, None)

    space: dict[str, Any] = {}
    for key, values in entry.items():
        if isinstance(values, list) and values:
            space[key] = tuple(setting(key, value) for value in values)
        elif interval := _parse(Range, values, (*path, key), mistakes):
            space[key] = Range(
                setting(key, interval.low), setting(key, interval.high), interval.log
            )
            if interval.low >= interval.high or (interval.log and interval.low <= 0):
                where = ".".join((*path, key))
                mistakes.append(f"{where} needs low below high, and above 0 where log is true.")
    return space


def _parse(kind: Any, data: Any, path: tuple[str, ...], mistakes: list[str]) -> Any:
    """The typed value; or None, with the reasons added to `mistakes`."""
    try:
        return _adapter(kind).validate_python(_with_lists(data))
    except ValidationError as error:
        reasons: dict[tuple[str, ...], tuple[str, list[str]]] = {}
        for problem in error.errors():
            owner, keys = _locate(kind, problem["loc"])
            where = (*path, *keys)
            if problem["type"] == "unexpected_keyword_argument":
                mistakes.append(_unknown(where, [field.name for field in fields(owner)]))
            elif problem["type"] == "missing":
                mistakes.append(f"{'.'.join(where)} is missing.")
            elif problem["type"] != "too_short" or not problem["input"]:
                shown = _shown(problem["input"])
                reasons.setdefault(where, (shown, []))[1].append(_wanted(problem))
        for where, (shown, wanted) in reasons.items():
            mistakes.append(f"{'.'.join(where)} is {shown}, but should be {' or '.join(wanted)}.")
        return None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _with_lists(data: Any) -> Any:
    """Let one value stand where a list of them is allowed."""
    if not isinstance(data, dict):
        return data

    def listed(value: Any) -> Any:
        return [] if value is None else [value] if isinstance(value, str | int) else value

    data = {key: listed(value) if key in _LISTS else value for key, value in data.items()}
    if isinstance(data.get("keep"), dict):
        data["keep"] = {column: listed(values) for column, values in data["keep"].items()}
    if "ngrams" in data:
        data["ngrams"] = _with_lists(data["ngrams"])
    return data


def _locate(kind: Any, location: tuple[Any, ...]) -> tuple[Any, list[str]]:
    """The innermost section on an error's path, and the keys that lead to the faulty value."""
    owner, keys = kind, []
    for key in location:
        section = next((each for each in (kind, *get_args(kind)) if is_dataclass(each)), None)
        if section is None and get_origin(kind) is not dict:
            break  # the rest names a list's item or a union's member
        keys.append(str(key))
        owner, kind = section, section and get_type_hints(section).get(key)
    return owner, keys


def _shown(value: Any) -> str:
    text = "empty" if value is None else str(value)
    return "a URL" if "://" in text else text[:60]  # a URL may hold a secret


def _wanted(problem: Any) -> str:
    plain = {
        "int_parsing": "a whole number",
        "int_from_float": "a whole number",
        "float_parsing": "a number",
        "bool_parsing": "true or false",
        "tuple_type": "a list",
        "too_short": "a list of at least one",
        "dataclass_type": "a mapping",
        "dict_type": "a mapping",
    }
    return plain.get(problem["type"]) or problem["msg"].removeprefix("Input should be ")


def _unknown(path: tuple[str, ...], known: list[str]) -> str:
    prefix = "".join(f"{key}." for key in path[:-1])
    hint = did_you_mean(path[-1], known, prefix) or f" The settings are: {', '.join(known)}."
    return f"{'.'.join(path)} is not a setting.{hint}"
