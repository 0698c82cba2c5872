"""`newsdesk init`, `newsdesk add` and `newsdesk pin`"""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from newsdesk.errors import NewsdeskError

PRESETS = "news, sample, languages, xor, random-regression, diabetes, breast-cancer or iris."
VARIANTS = "encoder, tuned, cascade, student, ngrams, hybrid or bow; with no text, linear or mlp."
Columns = list[str] | None


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder for the project.")],
    preset: Annotated[str | None, Option(metavar="NAME", help=PRESETS)] = None,
    data: Annotated[
        Path | None, Option(metavar="FILE", help="Your table, or a folder of classes.")
    ] = None,
    text: Annotated[Columns, Option(metavar="COLUMN", help="A column of text.")] = None,
    label: Annotated[Columns, Option(metavar="COLUMN", help="A column to predict.")] = None,
    numeric: Annotated[Columns, Option(metavar="COLUMN", help="A column of numbers.")] = None,
    categorical: Annotated[
        Columns, Option(metavar="COLUMN", help="A column of categories.")
    ] = None,
    identity: Annotated[
        Columns, Option("--id", metavar="COLUMN", help="A column that says which row this is.")
    ] = None,
    task: Annotated[
        str | None, Option(metavar="KIND", help="classification, multilabel or regression.")
    ] = None,
    classes: Annotated[
        Path | None, Option(metavar="FILE", help="The names of the labels 0, 1, ..., one a line.")
    ] = None,
    valid: Annotated[Path | None, Option(metavar="FILE", help="Ready-made valid rows.")] = None,
    test: Annotated[Path | None, Option(metavar="FILE", help="Ready-made test rows.")] = None,
    unlabelled: Annotated[
        Path | None, Option(metavar="FILE", help="More rows, with no label.")
    ] = None,
    variants: Annotated[
        list[str] | None, Option("--variant", metavar="NAME", help="Just these variants.")
    ] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting of params.yaml.")
    ] = None,
) -> None:
    """Make a project, with Git, DVC and a first commit.

    The column options, --variant and --set may be repeated. A file with no header has the columns
    1, 2 and so on.

    With no input column named, all are used but IDs, dates, personal data and copies of
    the label.

    \b
    Examples:
      newsdesk init tickets --data tickets.csv --text body --label team
      newsdesk init spam --data sms.tsv --text 2 --label 1
      newsdesk init news --preset news --set train.epochs=20
    """
    from newsdesk.project.init.blueprint import numbered_names, parse_overrides
    from newsdesk.project.init.bundled import from_preset
    from newsdesk.project.init.create import create
    from newsdesk.project.init.own_data import from_data
    from newsdesk.project.init.survey import Roles

    overrides = parse_overrides(assignments or []) | ({"corpus.task": task} if task else {})
    if unlabelled:
        overrides["corpus.unlabelled"] = str(unlabelled.absolute())
    if classes:
        overrides["corpus.classes"] = numbered_names(classes)
    roles = Roles(*(tuple(names or ()) for names in (label, text, numeric, categorical, identity)))
    if data and not preset:
        given = {"train": data, "valid": valid, "test": test}
        blueprint = from_data(
            {part: path for part, path in given.items() if path}, roles, overrides
        )
        overrides.pop("corpus.unlabelled", None)  # the project has its own copy
    elif data or roles != Roles() or valid or test:
        raise NewsdeskError("Give either --preset, or --data with its columns.")
    else:
        blueprint = from_preset(preset or "news")
    notes = create(folder, blueprint, overrides, variants or ())
    print(*blueprint.notes, *notes, f"Next: cd {shlex.quote(str(folder))} && dvc repro", sep="\n")


def add(
    variants: Annotated[list[str], Argument(metavar="VARIANT...", help=VARIANTS)],
) -> None:
    """Write a recommended variant into params.yaml.

    \b
    Example:
      newsdesk add encoder && dvc repro
    """
    from newsdesk.project.add import add_variants
    from newsdesk.settings.paths import root

    print(*add_variants(root(), variants), "Next: dvc repro", sep="\n")


def pin() -> None:
    """Bring the project up to the installed newsdesk, and say what changed.

    The next dvc repro re-runs the stages whose code has changed.

    \b
    Example:
      newsdesk pin && dvc repro
    """
    from newsdesk.project.upgrade import upgrade
    from newsdesk.settings.paths import root

    for line in upgrade(root()):
        print(line)
