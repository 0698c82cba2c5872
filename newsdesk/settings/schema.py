"""The sections of params.yaml. docs/parameters.md explains each key.

These are plain dataclasses, so that only `check` pays for importing pydantic.
"""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from annotated_types import Ge, Gt, Interval, MinLen

Count = Annotated[int, Ge(1)]
Seed = Annotated[int, Interval(ge=0, lt=2**32)]
Share = Annotated[float, Interval(ge=0, lt=1)]
Positive = Annotated[float, Gt(0)]
NonNegative = Annotated[float, Ge(0)]
Gram = Annotated[int, Interval(ge=1, le=8)]
Names = tuple[str, ...]

TaskKind = Literal["classification", "multilabel", "regression"]
Activation = Literal["none", "relu", "tanh", "sigmoid"]
Loss = Literal[
    "cross_entropy", "hinge", "binary_cross_entropy", "mse", "sum_squared_error", "huber"
]
LOSSES: dict[TaskKind, tuple[Loss, ...]] = {  # the first is the task's default
    "classification": ("cross_entropy", "hinge", "binary_cross_entropy"),
    "multilabel": ("binary_cross_entropy",),
    "regression": ("mse", "sum_squared_error", "huber"),
}


class Section:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class Columns(Section):
    """The columns that a model reads."""

    text: Names = ()
    numeric: Names = ()
    categorical: Names = ()
    decimal: Literal[".", ","] | None = None

    @property
    def inputs(self) -> Names:
        return self.text + self.numeric + self.categorical

    @property
    def is_one_text(self) -> bool:
        return len(self.text) == len(self.inputs) == 1

    def read_by(self, features: "FeatureSet") -> "Columns":
        text = self.text if features.reads_text else ()
        if not features.columns:
            return Columns(text)
        return Columns(text, self.numeric, self.categorical, self.decimal)


@dataclass(frozen=True, kw_only=True)
class Corpus(Columns):
    source: str
    label: Annotated[Names, MinLen(1)]
    task: TaskKind
    keep: dict[str, Names] = field(default_factory=dict)
    classes: dict[str, str] = field(default_factory=dict)
    columns: Names | None = None
    header: bool | None = None
    separator: str | None = None
    quoting: bool | None = None
    encoding: str | None = None
    member: str | None = None

    def input_columns(self) -> Columns:
        return Columns(self.text, self.numeric, self.categorical, self.decimal)


@dataclass(frozen=True)
class Split(Section):
    valid: Share = 0.1
    test: Share = 0.1
    seed: Seed = 0
    group: str | None = None
    duplicates: Literal["together", "anywhere"] = "together"


@dataclass(frozen=True)
class Source(Section):
    """The `vectors` and `encoder` sections. Empty, they remove their stages."""

    source: str | None = None


@dataclass(frozen=True)
class NgramSettings(Section):
    words: Gram = 2
    characters: tuple[Gram, ...] = (3, 4, 5)
    weighting: Literal["tfidf", "counts"] = "tfidf"
    max_features: Count | None = None


@dataclass(frozen=True)
class VectorSettings(Section):
    tokenizer: Literal["recipe", "vocabulary"] = "vocabulary"
    length: Positive | None = None


@dataclass(frozen=True)
class EmbeddingSettings(Section):
    length: Positive = 0.4


@dataclass(frozen=True)
class ColumnSettings(Section):
    standardize: bool = True


@dataclass(frozen=True)
class FeatureSet(Section):
    needs: Literal["split", "vectors", "embeddings"]
    ngrams: NgramSettings | None = None
    vectors: VectorSettings | None = None
    embeddings: EmbeddingSettings | None = None
    columns: ColumnSettings | None = None

    @property
    def reads_text(self) -> bool:
        return bool(self.ngrams or self.vectors or self.embeddings)


@dataclass(frozen=True)
class Training(Section):
    hidden: tuple[Annotated[int, Interval(ge=1, le=65_536)], ...] = ()
    activation: Activation = "relu"
    bias: bool = True
    init: Literal["uniform", "normal", "zeros"] = "uniform"
    loss: Loss | None = None
    optimizer: Literal["sgd", "adam"] = "sgd"
    lr: Positive = 0.01
    bias_rate: Positive = 1.0
    schedule: Literal["constant", "linear", "cosine"] = "constant"
    momentum: Share = 0.0
    weight_decay: NonNegative = 0.0
    class_weights: Literal["none", "balanced"] | dict[str, Positive] = "none"
    rare_lift: NonNegative = 0.0
    epochs: Annotated[int, Interval(ge=1, le=1_000_000)] = 100
    patience: Count | None = None
    batch_size: Count = 1
    seed: Seed = 0
    select: Literal["best", "last"] = "best"
    checkpoints: Annotated[int, Ge(0)] | Literal["all"] = 1
    calibrate: bool = True
    engine: Literal["auto", "fused", "torch"] = "auto"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"

    def network_only(self) -> "Training":
        """What decides the cost of an epoch of plain SGD. The learning rate does not."""
        return Training(self.hidden, self.activation, self.bias, loss=self.loss)


@dataclass(frozen=True, kw_only=True)
class Variant(Training):
    """One entry of `models`, with the keys of `train` filled in."""

    features: str


@dataclass(frozen=True)
class Benchmark(Section):
    features: str
    models: Annotated[Names, MinLen(1)]
    engines: Annotated[tuple[Literal["fused", "torch"], ...], MinLen(1)] = ("fused", "torch")
    batch_sizes: Annotated[tuple[Count, ...], MinLen(1)] = (1, 2, 4, 8, 16, 32, 64, 128)


@dataclass(frozen=True)
class Audit(Section):
    group: str | None = None
    folds: Annotated[int, Interval(ge=2, le=20)] = 10
    suspects: Count = 1000


@dataclass(frozen=True)
class Range(Section):
    """An interval for a sweep to search. A list in its place gives the choices."""

    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class Params:
    library: str
    corpus: Corpus
    split: Split
    vectors: Source
    encoder: Source
    features: dict[str, FeatureSet]
    train: Training
    models: dict[str, Variant]
    benchmark: Benchmark
    audit: Audit
    sweep: dict[str, dict[str, Range | tuple[object, ...]]]
