"""The recommended variants, and writing one into params.yaml."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ruamel.yaml.comments import CommentedMap

from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.features.ngrams import NgramSettings
from newsdesk.project.init.blueprint import editable, inline
from newsdesk.records import flatten
from newsdesk.settings import recommended
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.training import Training

MOST_STEPS = 3_000_000  # a larger corpus gets fewer epochs of the slow learners
_THE_PROJECTS_OWN = ("seed", "device", "checkpoints", "class_weights", "calibrate")


@dataclass(frozen=True)
class Proposal:
    feature_set: str
    blocks: dict[str, Any]
    training: Training
    about: str
    is_taught: bool = False

    @property
    def needs(self) -> str:
        if self.is_taught:
            return "teacher"
        return next((kind for kind in ("embeddings", "vectors") if kind in self.blocks), "split")


def proposals(corpus: Corpus, rows: int) -> dict[str, Proposal]:
    """Those that suit the corpus's columns."""
    task, measured = corpus.task_type, len(corpus.numeric + corpus.categorical)
    columns = {"columns": {"standardize": True}} if measured else {}
    found: dict[str, Proposal] = {}
    if corpus.text:
        ngrams = {key: value for key, value in asdict(NgramSettings()).items() if value}
        tfidf = {"ngrams": ngrams} | columns
        counts = {"ngrams": {"words": 1, "characters": [], "weighting": "counts"}}
        hybrid = tfidf | {"vectors": {"length": recommended.VECTOR_LENGTH}}
        embedded = tfidf | {"embeddings": {"length": recommended.EMBEDDING_LENGTH}}
        plain, mixed = recommended.ngram_training(task), recommended.encoder_training(task)
        tuned = recommended.tuned_training(task)
        baseline = _shortened(recommended.baseline_training(task), rows, 3)
        found |= {
            "ngrams": Proposal("tfidf", tfidf, plain, "the fastest, and downloads nothing"),
            "bow": Proposal("counts", counts, baseline, "the baseline: word counts alone"),
            "hybrid": Proposal("hybrid", hybrid, plain, "n-grams and the mean word vector"),
            "encoder": Proposal("encoder", embedded, mixed, "n-grams and sentence embeddings"),
            "tuned": Proposal("encoder", embedded, tuned, "the encoder, fine-tuned"),
            "student": Proposal("taught", tfidf, plain, "n-grams, taught by the encoder", True),
        }
        if task.has_confidence:
            staged = recommended.encoder_training(task, cascade=True)
            about = "the encoder only where n-grams are unsure"
            found["cascade"] = Proposal("encoder", embedded, staged, about)
    if measured:
        linear = _shortened(recommended.column_training(task, measured), rows, 5)
        found |= {
            "linear": Proposal("columns", columns, linear, "a weight for each column"),
            "mlp": Proposal("columns", columns, replace(linear, hidden=(64,)), "a hidden layer"),
        }
    return found


def propose(name: str, corpus: Corpus, rows: int) -> Proposal:
    if name not in (known := proposals(corpus, rows)):
        raise NewsdeskError(
            f"There is no recommended variant {name} for these columns.{did_you_mean(name, known)} "
            f"There are: {', '.join(known)}."
        )
    return known[name]


def write_variant(params: Any, name: str, proposal: Proposal) -> None:
    """Its entry has the keys in which it differs from `train`, so that `train` still rules it."""
    feature_set, entry = proposal.feature_set, {"needs": proposal.needs} | proposal.blocks
    while not _is_like(params["features"].get(feature_set, entry), entry):
        feature_set += "_2"
    if feature_set not in params["features"]:
        _put_first(params["features"], feature_set, entry)

    default, wanted = flatten(Training(), {}), flatten(proposal.training, {})
    shared = default | dict(params.get("train") or {})
    own = {
        key: value
        for key, value in wanted.items()
        if value != shared[key] and not (key in _THE_PROJECTS_OWN and value == default[key])
    }
    _put_first(params["models"], name, {"features": feature_set} | own)
    params["models"].yaml_add_eol_comment(proposal.about, name, column=len(name) + 5)


def keep_variants(params: Any, names: list[str]) -> None:
    """Drop the other variants, and what only they use."""
    models, features, benchmark = params["models"], params["features"], params["benchmark"]
    for name in set(models) - set(names):
        del models[name]
    for name in set(features) - {model["features"] for model in models.values()}:
        del features[name]
    if not any("vectors" in entry for entry in features.values()):
        params["vectors"].pop("source", None)
    if not (set(benchmark["models"]) <= set(models) and benchmark["features"] in features):
        benchmark["models"][:] = names[:1]
        benchmark["features"] = models[names[0]]["features"]


def _is_like(found: dict[str, Any], wanted: dict[str, Any]) -> bool:
    return found.keys() == wanted.keys() and found["needs"] == wanted["needs"]


def _put_first(section: CommentedMap, name: str, entry: dict[str, Any]) -> None:
    """At the end, it would part the next section from the comment above it."""
    if not section:
        section.fa.set_block_style()
    lines = (f"{key}: {inline(flatten(value, {}))}" for key, value in entry.items())
    section.insert(0, name, editable("\n".join(lines)))


def _shortened(training: Training, rows: int, fewest: int) -> Training:
    return replace(training, epochs=min(max(MOST_STEPS // max(rows, 1), fewest), training.epochs))
