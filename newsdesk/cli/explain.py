"""`newsdesk explain`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from newsdesk.cli.options import Checkpoint, ModelName
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import aligned, for_terminal

if TYPE_CHECKING:
    from newsdesk.model.model import Model


def explain(
    name: ModelName,
    text: Annotated[
        list[str] | None, Argument(help="A text, or COLUMN=VALUE for each column of the model.")
    ] = None,
    word: Annotated[str | None, Option(help="Show this word's weight for each class.")] = None,
    top: Annotated[int, Option(min=1, metavar="K", help="How many words to show.")] = 12,
    checkpoint: Checkpoint = None,
) -> None:
    """Show which words push a text toward which class.

    With neither a text nor --word, show each class's strongest words.

    \b
    Examples:
      newsdesk explain ngrams "Shares slide as the vaccine trial fails"
      newsdesk explain ngrams --word vaccine
      newsdesk explain ngrams
    """
    from newsdesk.project.models import open_model

    if text and word is not None:
        raise NewsdeskError("Give a text or --word, not both.")
    model = open_model(name, checkpoint)
    if word is not None:
        _show_word(model, word)
    elif text:
        _show_text(model, text, top)
    else:
        _show_strongest(model, top)


def _show_text(model: "Model", arguments: list[str], top: int) -> None:
    from newsdesk.cli.streams import argument_rows
    from newsdesk.model.explain import explain as explain_row

    row = argument_rows(
        [" ".join(arguments)] if model.featurizer.reads.is_one_text else arguments,
        model.featurizer.reads,
    )
    predicted = model.run(row)
    outputs = predicted.outputs
    if not predicted.known[0]:
        print("The model knows nothing in this input, so it has no prediction to explain.")
        return
    found, names = (
        explain_row(model, {name: cells[0] for name, cells in row.columns.items()}),
        model.task.shown,
    )
    columns = model.task.leading(outputs[0], predicted.decided[0])
    order = (-abs(found.contributions[:, columns]).max(axis=1)).argsort(kind="stable")

    def line(title: str, values: object, form: str = "+.3f") -> list[str]:
        return [title, *(format(values[at], form) for at in columns)]  # type: ignore[index]

    lines = [["", *(names[at] for at in columns)]]
    lines += [line(found.parts[at][:40], found.contributions[at]) for at in order[:top]]
    if len(rest := order[top:]):
        lines.append(line(f"({len(rest):,} more)", found.contributions[rest].sum(axis=0)))
    lines += [line("(baseline)", found.baseline), line("= score", found.scores)]
    if (probabilities := model.task.probabilities(outputs[0])) is not None:
        lines.append(line("probability", probabilities, ".3f"))
    if len(thresholds := model.decision.least_probabilities(model.task)):
        lines.append(line("given above", thresholds, ".3f"))
    print(aligned(lines))
    if not found.additive:
        print(
            "\nEach line is what the score loses without that part. With hidden layers, they "
            "need not add up."
        )


def _show_word(model: "Model", word: str) -> None:
    from newsdesk.model.explain import word_weights

    [weights], [known] = word_weights(model, [word])
    if not known:
        print(f'The model does not know "{for_terminal(word)}".')
        return
    order = (-weights).argsort(kind="stable")
    print(aligned([["", word], *([model.task.shown[at], f"{weights[at]:+.3f}"] for at in order)]))


def _show_strongest(model: "Model", top: int) -> None:
    from newsdesk.model.explain import strongest_words

    strongest = strongest_words(model, top).values()
    lines = [
        [name, ", ".join(word for word, _ in words)]
        for name, words in zip(model.task.shown, strongest, strict=True)
    ]
    print(aligned(lines, left=2))
