"""From a table of labelled text to a classifier, as a reproducible DVC pipeline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from newsdesk.errors import NewsdeskError
    from newsdesk.estimator import TextClassifier
    from newsdesk.model.folder import load

__version__ = "0.2.0.dev0"
__all__ = ["NewsdeskError", "TextClassifier", "load"]

# Imported on first use, so that loading a model does not pay for scikit-learn.
_HOMES = {
    "NewsdeskError": "newsdesk.errors",
    "TextClassifier": "newsdesk.estimator",
    "load": "newsdesk.model.folder",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'newsdesk' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
