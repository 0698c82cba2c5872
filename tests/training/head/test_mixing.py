import numpy as np
from scipy.special import softmax

from newsdesk.training.head.mixing import fit_weights


def test_the_weights_that_made_the_labels_are_found_and_none_is_negative():
    random = np.random.default_rng(0)
    scores = random.standard_normal((3, 5000, 4), np.float32)
    chances = softmax(np.tensordot([2.0, 0.5, -0.2], scores, 1), axis=1)
    targets = random.multinomial(1, chances).argmax(axis=1)[:, None].astype(np.float32)
    arguments = "cross_entropy", scores, targets, np.ones(5000, np.float32)
    np.testing.assert_allclose(fit_weights(*arguments), [2, 0.5, 0], atol=0.08)
    np.testing.assert_allclose(fit_weights(*arguments, constants=1), [2, 0.5, -0.2], atol=0.08)
