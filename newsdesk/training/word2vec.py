"""Word vectors trained on the training rows."""

from collections.abc import Sequence

from newsdesk.downloads.descriptors import Word2VecSettings
from newsdesk.errors import NewsdeskError
from newsdesk.features import tokens
from newsdesk.features.keys import hash_strings
from newsdesk.features.scaling import fit_scaling
from newsdesk.features.vectors.lookup import split_chunk
from newsdesk.features.vectors.store import WordVectors, in_memory


def train_vectors(texts: Sequence[str], tokenizer: str, settings: Word2VecSettings) -> WordVectors:
    from gensim.models import Word2Vec

    cut = tokens.chunks(texts)
    words = [[word.lower() for word in split_chunk(chunk, tokenizer)] for chunk in cut.strings()]
    sentences = [
        [word for chunk in cut.ids[start:end].tolist() for word in words[chunk]]
        for start, end in zip(cut.starts[:-1], cut.starts[1:], strict=True)
    ]
    model = Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        seed=settings.seed,
        sg=1,
        workers=1,  # several would race, and give other vectors on each run
    )
    model.build_vocab(sentences)
    if not len(model.wv):
        raise NewsdeskError(
            f"No word occurs {settings.min_count} times, so no vector can be trained."
        )
    model.train(sentences, total_examples=len(sentences), epochs=settings.epochs)
    # On a small corpus all vectors share one large component, which would swamp the rest.
    values = fit_scaling(model.wv.vectors, length=3).apply(model.wv.vectors)
    return in_memory(hash_strings(model.wv.index_to_key), values)
