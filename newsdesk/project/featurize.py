"""The embed and featurize stages."""

from dataclasses import asdict
from pathlib import Path

from newsdesk import files
from newsdesk.corpus.parts import PARTS, load_part, load_truth, save_truth
from newsdesk.downloads.descriptors import describe
from newsdesk.features import hub
from newsdesk.features.embeddings import Embedded, Encoder
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.storage import save_features
from newsdesk.project.vectors import vectors_for
from newsdesk.records import load_record, save_record
from newsdesk.settings.features import FeaturePlan
from newsdesk.settings.paths import COVERAGE, EMBEDDINGS, SPLIT, VECTORS
from newsdesk.settings.sources import EmbedPlan

_EMBEDDED = EMBEDDINGS / "embeddings.safetensors"


def embed(plan: EmbedPlan) -> None:
    encoder = Encoder(folder=plan.source)
    if descriptor := describe(plan.source, "encoder"):
        assert descriptor.hub
        encoder = Encoder(descriptor.hub, hub.snapshot(descriptor.hub, descriptor.revision).name)
    tables = {part: load_part(SPLIT, part, plan.columns.text) for part in PARTS}
    parts = {part: encoder.embed(plan.columns.texts(table)) for part, table in tables.items()}
    save_record(_EMBEDDED, Embedded(encoder, parts))


def featurize(plan: FeaturePlan, folder: Path) -> str:
    """Fit on train and transform all parts. Returns a line that sums it up."""
    settings, columns = plan.features, plan.columns
    tables = {part: load_part(SPLIT, part, columns.inputs) for part in PARTS}
    texts = columns.texts(tables["train"])
    vectors = vectors_for(VECTORS, texts, settings.vectors.tokenizer) if settings.vectors else None
    embedded = load_record(_EMBEDDED, Embedded) if settings.embeddings else None

    truth = load_truth(SPLIT)
    outputs = len(truth.task.outputs)
    sentences = (embedded.encoder, embedded.parts["train"]) if embedded else None
    featurizer, train = fit_featurizer(
        tables["train"], columns, settings, outputs, vectors, sentences
    )
    parts = {"train": train} | {
        part: featurizer.transform(tables[part], embedded.parts[part] if embedded else None)
        for part in PARTS[1:]
    }

    summary = f"{featurizer.sparse_width + featurizer.dense_width:,} features"
    with files.atomic(folder) as scratch:
        save_truth(scratch, truth)  # so that later stages need this folder alone
        save_features(scratch, featurizer, parts)
        if featurizer.mean:
            everything = [text for table in tables.values() for text in columns.texts(table)]
            coverage = featurizer.mean.coverage(everything)
            files.write_json(scratch / COVERAGE, asdict(coverage))
            summary += (
                f"; the vectors know {coverage.known_tokens / max(coverage.tokens, 1):.1%} of the "
                f"tokens, and {coverage.texts_with_no_known_word:,} texts have no known word"
            )
    return summary + "."
