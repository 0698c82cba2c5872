import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from newsdesk.training.head import discriminant
from newsdesk.training.head.discriminant import discriminants


def test_the_directions_are_scikit_learns_at_unit_variance(monkeypatch):
    monkeypatch.setattr(discriminant, "SHRINKAGE", 0)
    monkeypatch.setattr(discriminant, "SHRINKAGE_ROWS", 0)
    random = np.random.default_rng(0)
    labels = random.choice(3, 200, p=[0.6, 0.3, 0.1])
    values = random.standard_normal((200, 5)) @ random.standard_normal((5, 5)) + np.eye(5)[labels]
    values -= values.mean(axis=0)

    found, turned = discriminants(values, np.eye(3)[labels], None)
    peer = LinearDiscriminantAnalysis("lsqr").fit(values, labels)
    spread = np.sqrt(np.diag(peer.coef_ @ peer.covariance_ @ peer.coef_.T))
    np.testing.assert_allclose(found, peer.coef_ / spread[:, None], rtol=1e-4)
    assert not turned.any()
