"""The evaluate stage."""

from dataclasses import replace

from newsdesk import limits
from newsdesk.corpus.parts import load_targets
from newsdesk.evaluation.results import Results, write_results
from newsdesk.model.abstention import choose
from newsdesk.model.folder import load
from newsdesk.model.threshold import read_log, write_threshold
from newsdesk.settings.decision import EvaluatePlan
from newsdesk.settings.paths import FEATURES, MODELS, PLOTS, metrics_file
from newsdesk.training.data import inputs_under, load_data, load_test

ENCODER_SHARE = "encoder_share"


def evaluate(name: str, plan: EvaluatePlan) -> str:
    log = read_log(MODELS / name)
    held_out, curves = log.held_out, log.curves
    abstention = choose(held_out, plan.decision.precision, plan.decision.coverage)
    write_threshold(MODELS / name, abstention)

    folder, model = FEATURES / plan.features, load(MODELS / name)
    data, targets = load_data(folder), load_targets(folder)
    test = load_test(folder)
    watched = data.train.used[
        :: -(-len(data.train.used) * len(model.task.outputs) // limits.TRAIN_SCORES)
    ].copy()
    targets = targets.narrowed("train", watched).narrowed("valid", held_out.rows)
    predicted = {
        "train": model.apply(
            inputs_under(model.featurizer, replace(data.train, rows=watched)), watched
        ),
        "valid": held_out.predicted,
        "test": model.apply(inputs_under(model.featurizer, test)),
    }
    predicted = {part: each for part, each in predicted.items() if len(each.known)}
    costs = {}
    if model.cascade:
        held = {"valid": data.valid.inputs, "test": test.inputs}
        costs = {
            part: {ENCODER_SHARE: model.needs_encoder(inputs).mean()}
            for part, inputs in held.items()
            if part in predicted
        }
        if data.folds:  # the weights have seen valid's rows
            costs["valid"] = {ENCODER_SHARE: model.cascade.share}
    results = Results(name, targets, predicted, curves, model.about["epoch"], costs, abstention)
    return write_results(results, metrics_file(name), PLOTS / name)
