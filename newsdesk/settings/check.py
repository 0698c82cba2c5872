"""From YAML values to a section's dataclass, or else to a list of mistakes in plain words.

Sections are plain dataclasses, so that only this module pays for importing pydantic.
"""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from newsdesk.errors import NewsdeskError, did_you_mean

_LISTS = {"id", "text", "label", "numeric", "categorical", "hidden", "characters", "models"}


def check_section(
    kind: Any, data: Any, name: str, conflicts: Callable[[Any], Iterable[str]] = lambda _: ()
) -> Any:
    """One section from values that did not come from params.yaml."""
    mistakes: list[str] = []
    section = typed(kind, data, (), mistakes)
    if section:
        mistakes += conflicts(section)
    raise_any(mistakes, name)
    return section


def raise_any(mistakes: list[str], name: str) -> None:
    mistakes = list(dict.fromkeys(mistakes))
    if len(mistakes) == 1:
        raise NewsdeskError(f"{name}: {mistakes[0]}")
    if mistakes:
        raise NewsdeskError("\n  - ".join([f"{name} has {len(mistakes)} mistakes:", *mistakes]))


def typed(kind: Any, data: Any, path: tuple[str, ...], mistakes: list[str]) -> Any:
    """The typed value; or None, with the reasons added to `mistakes`."""
    try:
        return _adapter(kind).validate_python([_with_lists(data)])[0]
    except ValidationError as error:
        reasons: dict[tuple[str, ...], tuple[str, list[str]]] = {}
        for problem in error.errors():
            owner, keys = _locate(kind, problem["loc"][1:])
            where = (*path, *keys)
            if problem["type"] == "unexpected_keyword_argument":
                mistakes.append(not_a_setting(where, [field.name for field in fields(owner)]))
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
    """For a list of them, since a dataclass takes its configuration from what holds it."""
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid", allow_inf_nan=False))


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


def not_a_setting(path: tuple[str, ...], known: list[str]) -> str:
    prefix = "".join(f"{key}." for key in path[:-1])
    hint = did_you_mean(path[-1], known, prefix) or f" The settings are: {', '.join(known)}."
    return f"{'.'.join(path)} is not a setting.{hint}"
