"""The settings of the stages that need parts of several sections of params.yaml."""

from dataclasses import dataclass

from newsdesk.settings.schema import Audit, Benchmark, Columns, Corpus, FeatureSet, Split, Training


@dataclass(frozen=True)
class SplitPlan:
    corpus: Corpus
    split: Split


@dataclass(frozen=True)
class EmbedPlan:
    source: str
    columns: Columns


@dataclass(frozen=True)
class FeaturePlan:
    features: FeatureSet
    columns: Columns


@dataclass(frozen=True)
class BenchmarkPlan:
    settings: Benchmark
    networks: dict[str, Training]


@dataclass(frozen=True)
class AuditPlan:
    columns: Columns
    settings: Audit
