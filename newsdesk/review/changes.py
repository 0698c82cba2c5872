"""What changed in the parameters, the data and the code."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from newsdesk.errors import NewsdeskError
from newsdesk.review.lock import Entry, Lock
from newsdesk.settings.params import Params, check_params
from newsdesk.settings.paths import CORPUS, EMBEDDED, SETTINGS, SPLIT, VECTORS

_DATA = {
    CORPUS: "The corpus changed.",
    SPLIT: "The split changed.",
    VECTORS: "The word vectors changed.",
    EMBEDDED: "The sentence embeddings changed.",
}


@dataclass(frozen=True)
class Settings:
    params: Params
    overrides: dict[str, frozenset[str]]  # the keys that each variant writes itself


@dataclass(frozen=True)
class Change:
    key: str
    before: Any  # None where it was not set
    after: Any


def settings_of(document: Any) -> Settings:
    params = check_params(document)
    return Settings(params, {name: frozenset(each) for name, each in document["models"].items()})


def try_settings(document: Any) -> Settings | None:
    try:
        return settings_of(document)
    except NewsdeskError:
        return None


def parameter_changes(before: Settings | None, after: Settings | None, name: str) -> list[Change]:
    """Those that reach this variant. A default that it overrides does not."""
    if not (before and after and name in before.overrides and name in after.overrides):
        return []
    own = before.overrides[name] | after.overrides[name]
    features = after.params.models[name].features

    def spelled(section: str, key: str, *rest: str) -> str:
        owner = f"models.{name}" if key in own else "train"
        sections = {"model": owner, "features": f"features.{features}"}
        return ".".join([sections.get(section, section), key, *rest])

    old, new = _effective(before.params, name), _effective(after.params, name)
    return [Change(spelled(*path), a, b) for path, a, b in _differences(old, new, ())]


def input_changes(before: Lock, after: Lock) -> list[str]:
    """Sentences about the data and the code, from the hashes that DVC recorded."""
    old, new = (
        {path: entry for stage in lock.stages.values() for path, entry in stage.outs.items()}
        for lock in (before, after)
    )
    found = [
        sentence
        for path, sentence in _DATA.items()
        if path in old and path in new and old[path] != new[path]
    ]
    code: list[list[Entry]] = [
        list(each.stage("configure").deps.values()) for each in (before, after)
    ]
    if SETTINGS in old and SETTINGS in new and code[0] != code[1]:
        found.append("The pipeline's code changed.")
    return found


def _effective(params: Params, name: str) -> dict[str, Any]:
    features = params.features[params.models[name].features]
    return {
        "corpus": asdict(params.corpus),
        "split": asdict(params.split),
        "vectors": {"source": params.vectors.source if features.vectors else None},
        "encoder": {"source": params.encoder.source if features.embeddings else None},
        "features": asdict(features),
        "model": asdict(params.models[name]),
        "decision": asdict(params.decision),
    }


def _differences(
    old: Any, new: Any, path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif old != new:
        yield path, old, new
