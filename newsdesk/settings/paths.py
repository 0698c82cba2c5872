"""Where things are in a project. dvc.yaml names the same paths."""

from pathlib import Path

from newsdesk.errors import NewsdeskError

PARAMS = Path("params.yaml")
PIN = Path("newsdesk.lock")
LEDGER = Path("split.lock")
STAGES = Path("stages")
METRICS = Path("metrics")
PLOTS = Path("plots")

SETTINGS = Path("data/settings")
CONFIGURED = Path("data/.configured")
CORPUS = Path("data/download/corpus")
VECTORS_RECEIPT = Path("data/download/vectors.json")
OWN_CORPUS = Path("data/corpus")  # where `init` puts a corpus of several files
BATCHES = Path("data/labels")
SPLIT = Path("data/split")
VECTORS = Path("data/vectors")
EMBEDDINGS = Path("data/embeddings")
EMBEDDED = EMBEDDINGS / "embeddings.safetensors"
TEACHER = Path("data/teacher")
LESSONS = TEACHER / "lessons.safetensors"
FEATURES = Path("data/features")
MODELS = Path("data/models")
AUDIT = Path("data/audit")
SUSPECTS = AUDIT / "suspects.csv"
RESUME = Path("data/.resume")  # not an output, since DVC deletes those before it runs a stage

COVERAGE = "coverage.json"  # in a feature set's folder


def find_root() -> Path | None:
    """The project that the current folder is in."""
    here = Path.cwd()
    candidates = (here, *here.parents)
    return next(
        (each for each in candidates if (each / PARAMS).is_file() and (each / STAGES).is_dir()),
        None,
    )


def root() -> Path:
    if found := find_root():
        return found
    raise NewsdeskError(
        "This is not a newsdesk project. Go to one, or make one with newsdesk init."
    )


def metrics_file(variant: str) -> Path:
    return METRICS / f"{variant}.json"


def settings_file(script: str, name: str | None = None) -> Path:
    has_items = script in ("featurize", "train", "evaluate")
    return SETTINGS / script / f"{name}.json" if has_items else SETTINGS / f"{script}.json"
