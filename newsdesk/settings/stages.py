"""Each stage's own settings and a hash of its own code, and nothing else.

DVC then re-runs a stage exactly when its file of those, or its data, changes.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from newsdesk.cells import Columns
from newsdesk.fingerprint import code_hash
from newsdesk.records import flatten
from newsdesk.settings.audit import AuditPlan
from newsdesk.settings.benchmark import BenchmarkPlan
from newsdesk.settings.decision import EvaluatePlan
from newsdesk.settings.features import FeaturePlan
from newsdesk.settings.params import Params
from newsdesk.settings.paths import STAGES, settings_file
from newsdesk.settings.sources import EmbedPlan, TeachPlan
from newsdesk.settings.splitting import SplitPlan


def settings_files(params: Params, root: Path) -> dict[Path, object]:
    documents: dict[Path, object] = {}
    hashes: dict[str, str] = {}
    for script, name, settings in _plans(params):
        if script not in hashes:
            hashes[script] = code_hash(root / STAGES / f"{script}.py")
        documents[settings_file(script, name)] = {
            "code": hashes[script],
            "settings": flatten(settings, {}),
        }
    return documents


def _plans(params: Params) -> Iterator[tuple[str, str | None, object]]:
    corpus, columns = params.corpus, params.corpus.input_columns()
    yield "download_corpus", None, corpus.source
    yield "split", None, SplitPlan(replace(corpus, source=""), params.split)
    if params.vectors.source:
        yield "download_vectors", None, params.vectors.source
        yield "vectors", None, params.vectors.source
        used = dict.fromkeys(variant.features for variant in params.models.values())
        yield "audit_words", None, [name for name in used if params.features[name].vectors]
    if params.encoder.source:
        yield (
            "embed",
            None,
            EmbedPlan(params.encoder.source, Columns(columns.text), params.train.device),
        )
        has_student = any(each.needs == "teacher" for each in params.features.values())
        yield "teach", None, TeachPlan(has_student, columns, params.train.device)
    for name, features in params.features.items():
        yield "featurize", name, FeaturePlan(features, features.reads(columns))
    for name, variant in params.models.items():
        yield "train", name, variant
        yield "evaluate", name, EvaluatePlan(variant.features, params.decision)
    yield "report", None, params.report

    networks = {name: params.models[name].network_only() for name in params.benchmark.models}
    yield "benchmark", None, BenchmarkPlan(params.benchmark, networks)
    audit = replace(params.audit, group=params.audit.group or params.split.group)
    yield "audit", None, AuditPlan(columns, audit, corpus.naming, bool(params.encoder.source))
