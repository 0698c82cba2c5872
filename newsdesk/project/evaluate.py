"""The evaluate stage."""

from newsdesk import files
from newsdesk.corpus.parts import load_targets
from newsdesk.evaluation.results import Results, write_results
from newsdesk.model.folder import load
from newsdesk.records import load_record
from newsdesk.settings.paths import CURVES, FEATURES, MODELS, OUT_OF_FOLD, PLOTS, metrics_file
from newsdesk.tasks.task import Predicted
from newsdesk.training.data import load_data, load_test


def evaluate(name: str, features: str) -> str:
    folder, model = FEATURES / features, load(MODELS / name)
    data, targets = load_data(folder), load_targets(folder)
    predicted = {
        "train": model.apply(data.train.inputs),
        "valid": load_record(MODELS / name / OUT_OF_FOLD, Predicted)
        if data.folds
        else model.apply(data.valid.inputs),
        "test": model.apply(load_test(folder)),
    }
    predicted = {part: each for part, each in predicted.items() if len(each.known)}
    curves = files.read_json(MODELS / name / CURVES)
    results = Results(name, targets, predicted, curves, model.about["epoch"])
    return write_results(results, metrics_file(name), PLOTS / name)
