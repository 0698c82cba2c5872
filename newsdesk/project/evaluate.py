"""The evaluate stage."""

from dataclasses import replace

from newsdesk import files, limits
from newsdesk.corpus.parts import load_targets
from newsdesk.evaluation.results import Results, write_results
from newsdesk.model.folder import load
from newsdesk.records import load_record
from newsdesk.settings.paths import CURVES, FEATURES, MODELS, OUT_OF_FOLD, PLOTS, metrics_file
from newsdesk.tasks.task import Predicted
from newsdesk.training.data import load_data, load_test

ENCODER_SHARE = "encoder_share"


def evaluate(name: str, features: str) -> str:
    folder, model = FEATURES / features, load(MODELS / name)
    data, targets = load_data(folder), load_targets(folder)
    test = load_test(folder)
    watched = data.train.used[
        :: -(-len(data.train.used) * len(model.task.outputs) // limits.TRAIN_SCORES)
    ].copy()
    targets = replace(
        targets, parts=targets.parts | {"train": targets.parts["train"].take(watched)}
    )
    predicted = {
        "train": model.apply(data.train.inputs, watched),
        "valid": load_record(MODELS / name / OUT_OF_FOLD, Predicted)
        if data.folds or model.decision.thresholds
        else model.apply(data.valid.inputs),
        "test": model.apply(test),
    }
    predicted = {part: each for part, each in predicted.items() if len(each.known)}
    costs = {}
    if model.cascade:
        held = {"valid": data.valid.inputs, "test": test}
        costs = {
            part: {ENCODER_SHARE: model.needs_encoder(inputs).mean()}
            for part, inputs in held.items()
            if part in predicted
        }
        if data.folds:  # the weights have seen valid's rows
            costs["valid"] = {ENCODER_SHARE: model.cascade.share}
    curves = files.read_json(MODELS / name / CURVES)
    results = Results(name, targets, predicted, curves, model.about["epoch"], costs)
    return write_results(results, metrics_file(name), PLOTS / name)
