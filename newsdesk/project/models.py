"""Finding a model by its variant's name, and exporting it."""

from dataclasses import replace
from pathlib import Path

from newsdesk import __version__, files
from newsdesk.corpus.parts import load_part, load_targets
from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.evaluation.intervals import scores_with_intervals
from newsdesk.git import try_git
from newsdesk.model import export
from newsdesk.model.folder import DESCRIPTION, INSTALLED, checkpoint_name, load
from newsdesk.model.model import Model
from newsdesk.model.threshold import read_held_out
from newsdesk.settings import paths


def open_model(name: str, epoch: int | None = None) -> Model:
    """`name` is a variant of the current project, a model's folder, or a checkpoint."""
    path = Path(name)
    if root := _project_of(name):
        trained = sorted(
            each.parent.name for each in (root / paths.MODELS).glob(f"[!.]*/{DESCRIPTION}")
        )
        if name in trained:
            path = root / paths.MODELS / name
        elif not (path / DESCRIPTION).exists():
            known = f"{did_you_mean(name, trained)} The trained variants are: {', '.join(trained)}."
            raise NewsdeskError(
                f"There is no trained variant {name}.{known if trained else ''} "
                "Run dvc repro or dvc pull to get the variants of params.yaml."
            )
    if epoch is not None:
        path = path / "checkpoints" / checkpoint_name(epoch)
        if not path.exists():
            raise NewsdeskError(
                f"{name} kept no checkpoint of epoch {epoch}. Set train.checkpoints to all."
            )
    return load(path)


def open_scored(name: str) -> Model:
    """`open_model`, with a variant's scores where an export has its own."""
    model, root = open_model(name), _project_of(name)
    is_variant = root and (root / paths.MODELS / name).is_dir()
    if not (root and is_variant and (file := root / paths.metrics_file(name)).exists()):
        return model
    scores = {part: each for part, each in files.read_json(file).items() if part != "train"}
    return replace(model, about=model.about | {"scores": scores})


def exported(name: str, megabytes: float) -> Model:
    """A variant that stands alone. Its scores are on the raw rows, but for out-of-fold ones."""
    root = paths.root()
    model, targets = (
        export.standalone(open_model(name), megabytes),
        load_targets(root / paths.SPLIT),
    )
    if model.task != targets.task:
        raise NewsdeskError(
            f"{name} was trained on another split than the present one. Run dvc repro."
        )
    scores = {}
    parts = targets.as_used().parts
    for part in [part for part in ("valid", "test") if len(parts[part].targets)] or ["train"]:
        if part == "valid" and (targets.folds is not None or model.decision.thresholds):
            held = read_held_out(root / paths.MODELS / name)
            predicted, parts = held.predicted, targets.as_used().narrowed(part, held.rows).parts
        else:
            predicted = model.run(
                load_part(root / paths.SPLIT, part, model.featurizer.reads.inputs)
            )
        scores[part] = scores_with_intervals(
            model.task, predicted, parts[part], model.decision.abstention
        )
    about = {
        "variant": name,
        "newsdesk": __version__,
        "commit": try_git("rev-parse", "HEAD", root=root),
        "uncommitted_changes": bool(
            try_git("status", "--porcelain", "--", "dvc.lock", "params.yaml", root=root)
        ),
        "scores": scores,
    }
    return replace(model, about=about | model.about)


def _project_of(name: str) -> Path | None:
    """The current project, if `name` may be a variant of it. A package's own model comes first."""
    is_bare = Path(name).name == name and not Path(name).is_file()
    return paths.find_root() if is_bare and not (INSTALLED / name).exists() else None
