"""The train stage."""

import hashlib
import math
import sys
from dataclasses import replace

from newsdesk import files
from newsdesk.corpus.parts import load_targets
from newsdesk.model.abstention import HeldOut, choose
from newsdesk.model.folder import write_model
from newsdesk.model.threshold import TrainingLog, write_log, write_threshold
from newsdesk.progress import progress
from newsdesk.project.stage import read_settings
from newsdesk.settings.decision import EvaluatePlan
from newsdesk.settings.paths import FEATURES, MODELS, RESUME, settings_file
from newsdesk.settings.training import Variant
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.data import features_checksum, load_data
from newsdesk.training.fit import fit
from newsdesk.training.loop import Epoch


def train_variant(name: str, variant: Variant) -> str:
    """Train, or go on from an interrupted run. Returns a line that sums it up."""
    data = load_data(FEATURES / variant.features)
    key = hashlib.sha256(settings_file("train", name).read_bytes())  # which has the code's hash
    key.update(features_checksum(FEATURES / variant.features))
    checkpoints = Checkpoints(RESUME / name, key.hexdigest()[:16], variant.checkpoints)
    if checkpoints.epochs:
        print(f"Resuming {name} after epoch {checkpoints.epochs[-1]}.", file=sys.stderr)

    with progress(f"training {name}", variant.epochs) as report:

        def show(number: int, epoch: Epoch) -> None:
            report(number, f"epoch {number}/{variant.epochs}, loss {epoch.train_loss:.4f}")

        model, run, valid = fit(data, variant, checkpoints, show)

    curves: dict[str, list[float]] = {"epoch": list(range(1, len(run.curves) + 1))}
    for field, values in zip(Epoch._fields, zip(*run.curves, strict=True), strict=True):
        if not math.isnan(values[0]):
            column = field.replace("accuracy", data.task.headline.key)
            curves[column] = [float(f"{value:.5g}") for value in values]
    part = load_targets(FEATURES / variant.features).parts["valid"]
    held = HeldOut.of(data.task, valid, part.targets, part.groups, run.rows)
    with files.atomic(MODELS / name) as scratch:
        checksum = write_log(scratch, TrainingLog(held, curves))
        write_model(replace(model, about=model.about | {"held_out_crc32": checksum}), scratch)
        if len(held.right):  # evaluate's output, so that the new weights do not answer without it
            wanted = read_settings(EvaluatePlan, "evaluate", name).decision
            write_threshold(scratch, choose(held, wanted.precision, wanted.coverage))
        checkpoints.publish(scratch / "checkpoints")
    checkpoints.discard()
    return f"{name}: kept epoch {run.chosen} of {len(run.curves)}."
