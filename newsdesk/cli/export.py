"""`newsdesk export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def export(
    variant: Annotated[str, Argument(help="A variant of this project.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder, or an earlier export.")],
    vector_megabytes: Annotated[
        float | None,
        Option(min=0, help="Room for word vectors; the commonest are kept. [default: 90]"),
    ] = None,
    package: Annotated[
        bool, Option("--package", help="Add the code that runs it, for pip install DIR.")
    ] = False,
) -> None:
    """Write a model that needs no project and no vectors file.

    \b
    Examples:
      newsdesk export ngrams ../headline-model
      newsdesk export ngrams ../headline-package --package
    """
    from newsdesk.kernels.prebuilt import can_prebuild
    from newsdesk.model.export import VECTOR_MEGABYTES, save
    from newsdesk.project.models import exported
    from newsdesk.project.package.assemble import write_package
    from newsdesk.review.staleness import warn_if_stale
    from newsdesk.tasks.metrics import spelled_out

    room = VECTOR_MEGABYTES if vector_megabytes is None else vector_megabytes
    model = exported(variant, room)
    (write_package if package else save)(model, folder)
    about = model.about
    warn_if_stale(variant)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"Exported {variant} to {folder} ({size / 1e6:.1f} MB).")
    if package and not can_prebuild():
        print("It needs Numba. One that is exported on Linux x86-64 with a C compiler does not.")
    if vectors := about.get("vectors"):
        print("It has {kept:,} of the {of:,} word vectors.".format(**vectors))
    if (abstention := model.decision.abstention) and abstention.shortfall:
        print(abstention.shortfall)
    for part, scores in about["scores"].items():
        print(f"  {part}: {spelled_out(scores)}")
