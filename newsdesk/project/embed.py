"""The embed stage."""

from pathlib import Path

import numpy as np

from newsdesk.corpus.parts import PARTS, load_part, load_targets
from newsdesk.downloads.descriptors import describe
from newsdesk.features.embeddings import Embedded
from newsdesk.features.encoder import hub
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.names import embed_names
from newsdesk.messages import plural
from newsdesk.records import save_record
from newsdesk.settings.paths import EMBEDDED, SPLIT
from newsdesk.settings.sources import EmbedPlan
from newsdesk.training.embedding import embed_rows


def embed(plan: EmbedPlan) -> str:
    """Returns a line that sums it up."""
    encoder = Encoder(folder=str(Path(plan.source).expanduser()))
    if descriptor := describe(plan.source, "encoder"):
        assert descriptor.hub
        encoder = Encoder(descriptor.hub, hub.snapshot(descriptor.hub, descriptor.revision).name)
    parts = [plan.columns.texts(load_part(SPLIT, part, plan.columns.text)) for part in PARTS]
    values, cut = embed_rows(encoder, [text for texts in parts for text in texts], plan.device)
    arrays = np.split(values, np.cumsum([len(texts) for texts in parts[:-1]]))
    names = embed_names(encoder, load_targets(SPLIT).task.meanings)
    save_record(EMBEDDED, Embedded(encoder, dict(zip(PARTS, arrays, strict=True)), names))

    reading = encoder.reading()
    prompt = f" after the prompt {reading.prompt!r}" if reading.prompt else ""
    return (
        f"Embedded {plural(len(values), 'text')}{prompt}, with {' and '.join(reading.pooling)} "
        f"pooling. {cut:,} had to be cut to the model's {reading.most_tokens:,} tokens."
    )
