"""The tasks of Label Studio's full export, as rows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from newsdesk.cells import folded

Record = dict[str, Any]


def is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def name_questions(tasks: Iterable[list[Record]], wanted: Sequence[str]) -> dict[str, str]:
    """Each question's column. A lone question is `label`, unless it is wanted by its own name."""
    questions = {question for block in tasks for task in block for question in _answers(task)}
    is_lone = len(questions) == 1 and not set(map(folded, wanted)) & set(map(folded, questions))
    return {question: "label" if is_lone else question for question in sorted(questions)}


def as_rows(tasks: Iterable[list[Record]], names: dict[str, str]) -> Iterator[list[Record]]:
    """Each task's ID, its data and its answers. Data named as a question would give it away."""

    def row(task: Record) -> Record:
        data, answers = task["data"] if is_task(task) else {}, _answers(task)
        inputs = {key: value for key, value in data.items() if key not in names}
        labels = {name: answers.get(question) for question, name in names.items()}
        return {"id": task.get("id")} | inputs | labels

    return (list(map(row, block)) for block in tasks)


def _answers(task: Record) -> Record:
    """Where annotators differ, ground truth counts, then the commonest answer, then the latest."""
    annotations = [
        each for each in _objects(task.get("annotations")) if not each.get("was_cancelled")
    ]
    given: dict[str, list[Any]] = {}
    for annotation in [each for each in annotations if each.get("ground_truth")] or annotations:
        for result in _objects(annotation.get("result")):
            if (answer := _answer(result.get("value"))) is not None:
                given.setdefault(str(result.get("from_name", "label")), []).insert(0, answer)
    return {question: max(answers, key=answers.count) for question, answers in given.items()}


def _objects(value: Any) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _answer(value: Any) -> Any:
    """What was said of the whole text. An answer about a span has a start."""
    if not isinstance(value, dict) or "start" in value:
        return None
    if isinstance(paths := value.get("taxonomy"), list):
        return ["/".join(map(str, path)) for path in paths if isinstance(path, list)]
    if isinstance(choices := value.get("choices"), list):
        return sorted(choices, key=str)
    return value.get("rating", value.get("number"))
