"""Made-up tickets with tags."""

import numpy as np

CUES = {"billing": ("refund", "invoice"), "bugs": ("crash", "freeze"), "shipping": ("parcel",)}
TAGS = list(CUES)
_FILLER = ("hello", "there", "a", "the", "after", "my", "today", "please", "again", "thanks")


def tagged(rows, seed=0, noise=0.0):
    """Texts and their tags. A share `noise` of the rows have tags that were drawn anew."""
    random, texts, lists = np.random.default_rng(seed), [], []

    def drawn():
        return [tag for tag in TAGS if random.random() < 0.35]

    for _ in range(rows):
        tags = drawn()
        words = [*(random.choice(CUES[tag]) for tag in tags), *random.choice(_FILLER, 4)]
        texts.append(" ".join(random.permutation(words)))
        lists.append(drawn() if random.random() < noise else tags)
    return texts, lists
