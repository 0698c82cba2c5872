"""The evaluate stage."""

from newsdesk import files
from newsdesk.corpus.parts import load_truth
from newsdesk.evaluation.results import Results, write_results
from newsdesk.features.storage import load_inputs
from newsdesk.model.folder import load
from newsdesk.settings.paths import CURVES, FEATURES, MODELS, PLOTS, metrics_file


def evaluate(name: str, features: str) -> str:
    model, truth = load(MODELS / name), load_truth(FEATURES / features)
    outputs = {
        part: model.outputs(load_inputs(FEATURES / features, part))
        for part, rows in truth.parts.items()
        if len(rows.targets)
    }
    curves = files.read_json(MODELS / name / CURVES)
    results = Results(name, truth, outputs, curves, model.about["epoch"])
    return write_results(results, metrics_file(name), PLOTS / name)
