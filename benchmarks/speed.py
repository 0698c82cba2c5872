"""Fitting and predicting from raw strings in Python. Each cell has a process of its own."""

import json
import sys
from collections.abc import Callable

from benchmarks import corpora
from benchmarks.measure import command, duration, seconds, table, times
from benchmarks.peers import CLASSIFIERS

WORKLOADS: dict[str, Callable[[], corpora.Texts]] = {
    "200 headlines, 4 classes*": lambda: corpora.generated(200, 4, 10),
    "News: 10,684 headlines, 4 classes": corpora.news,
    "SMS: 4,459 messages, 2 classes": corpora.sms,
    "Banking77: 10,003 queries, 77 classes": corpora.banking,
    "15,000 headlines, 150 classes*": lambda: corpora.generated(15_000, 150, 10),
    "2,000 documents of 500 words, 4 classes*": lambda: corpora.generated(2000, 4, 500),
    "2,000 documents of 500 words, 77 classes*": lambda: corpora.generated(2000, 77, 500),
    "133,560 headlines, 4 classes*": lambda: corpora.generated(133_560, 4, 10),
    "1,000,000 headlines, 4 classes*": lambda: corpora.generated(1_000_000, 4, 10),
}
TOO_SLOW = {("1,000,000 headlines, 4 classes*", "SVM")}


def run() -> str:
    fits, rates, peaks = [], [], []
    for workload in WORKLOADS:
        found = [
            None if (workload, name) in TOO_SLOW else _measure(workload, name)
            for name in CLASSIFIERS
        ]
        ours, tuned, defaults, _ = found
        assert ours and tuned and defaults  # noqa: PT018
        fits.append([workload, *(duration(each["fit"]) if each else "not run" for each in found)])
        fits[-1] += [times(tuned["fit"] / ours["fit"]), times(defaults["fit"] / ours["fit"])]
        rates.append([workload, *(f"{each['rate']:,.0f}" if each else "not run" for each in found)])
        rates[-1] += [times(ours["rate"] / tuned["rate"]), times(ours["rate"] / defaults["rate"])]
        peaks.append([workload, *(f"{each['peak']:,.0f}" if each else "not run" for each in found)])
    ratios = ["vs tuned", "vs defaults"]
    return "\n\n".join(
        [
            table(["Time to fit", *CLASSIFIERS, *ratios], fits),
            table(["Unseen texts predicted a second", *CLASSIFIERS, *ratios], rates),
            table(["Peak MB, with imports and the data", *CLASSIFIERS], peaks),
        ]
    )


def _measure(workload: str, name: str) -> dict[str, float]:
    done = command(sys.executable, "-m", "benchmarks.speed", workload, name)
    return json.loads(done.output) | {"peak": done.megabytes}


def _main(workload: str, name: str) -> None:
    texts, model = WORKLOADS[workload](), CLASSIFIERS[name]()
    few = corpora.generated(200, 4, 10)
    model.fit(few.train, few.labels).predict(few.test)  # imports and compiles
    fit = seconds(lambda: model.fit(texts.train, texts.labels), budget=2, most=7)
    rate = len(texts.test) / seconds(lambda: model.predict(texts.test))
    print(json.dumps({"fit": fit, "rate": rate}))


if __name__ == "__main__":
    _main(*sys.argv[1:])
