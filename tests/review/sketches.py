"""Projects whose predictions are made up, for tests that need no training."""

import shutil
from dataclasses import dataclass

import numpy as np
import yaml

from newsdesk.cells import Table
from newsdesk.corpus.identity import digests
from newsdesk.corpus.parts import Part, Targets, save_split
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.model.abstention import Abstention
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.numbers import Numbers
from tests.models import predicted
from tests.projects import ROOT, Project

HOSTILE = (
    "<script>document.title = 'ran'</script>",
    "</title></svg><img src=x onerror=alert(1)>",
    "a | b \\| c",
    "`one` and ``two`",
    "@name #12 :smile: [link](//localhost) **bold**",
    "\x1b[31mred\x9b0m\u202e\n# heading",
    "=1+1",
)
ROWS = 154


@dataclass(frozen=True)
class Sketch(Project):
    """Row `n` has the class `n % len(classes)`, or with no classes the number `n`."""

    classes: tuple[str, ...] = ("cat", "dog")
    texts: tuple[str, ...] = ("text",)

    def start(self, repository=None):
        shutil.copytree(ROOT / "stages", self.root / "stages")
        shutil.copy(ROOT / ".gitignore", self.root)
        task = "classification" if self.classes else "regression"
        params = {
            "library": "newsdesk.lock",
            "corpus": {"source": "data/rows.csv", "text": "body", "label": "team", "task": task},
            "vectors": {},
            "encoder": {},
            "features": {"words": {"needs": "split", "ngrams": {}}},
            "train": {"lr": 0.5},
            "models": {"first": {"features": "words"}},
            "benchmark": {"features": "words", "models": ["first"]},
        }
        (self.root / "params.yaml").write_text(yaml.safe_dump(params))
        self.run("git", "init", "--quiet", "--initial-branch=main", repository or self.root)
        return self

    def text(self, row):
        return f"{self.texts[row % len(self.texts)]} {row}"

    def predict(self, wrong, variant="first", names=(), handed_off=None):
        """The first `wrong` rows get the next class, or a number that is off.

        The first `handed_off` rows are not answered.
        """
        rows = np.arange(ROWS)
        if count := len(self.classes):
            actual = rows % count
            task = Classes.of_indices("team", self.classes, actual, names)
            outputs = np.eye(count)[(actual + (rows < wrong)) % count]
        else:
            actual, task = rows, Numbers(("team",), (0.0,), spread=(1.0,))
            outputs = (rows + 0.5 + np.sqrt(rows) * (rows < wrong))[:, None]
        table = Table({"body": list(map(self.text, rows)), "team": list(map(str, actual))})
        part = Part(actual[:, None].astype(float), digests(table, ("body",)), rows)
        targets = Targets(task, {"valid": part})
        save_split(self.root / "data/split", {"valid": table}, targets)
        folder = self.root / "plots" / variant
        said = predicted(task, outputs)._replace(sureness=rows / ROWS)
        abstention = handed_off and Abstention(0.9, None, handed_off / ROWS)
        write_predictions(folder / "predictions.csv", targets, {"valid": said}, abstention)
        (folder / "curves.csv").write_text(f"epoch,train_loss,valid_loss\n1,2,3\n2,1,{wrong}\n")
        return self

    def worsened(self, wrong=35):
        self.start().predict(0).commit()
        return self.predict(wrong)
