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
) -> None:
    """Write a model that needs no project and no vectors file.

    \b
    Example:
      newsdesk export ngrams ../headline-model
    """
    from newsdesk.model.export import VECTOR_MEGABYTES
    from newsdesk.project.models import export_variant
    from newsdesk.review.staleness import warn_if_stale
    from newsdesk.tasks.metrics import spelled_out

    room = VECTOR_MEGABYTES if vector_megabytes is None else vector_megabytes
    model = export_variant(variant, folder, room)
    about = model.about
    warn_if_stale(variant)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"Exported {variant} to {folder} ({size / 1e6:.1f} MB).")
    if vectors := about.get("vectors"):
        print("It has {kept:,} of the {of:,} word vectors.".format(**vectors))
    if (abstention := model.decision.abstention) and abstention.shortfall:
        print(abstention.shortfall)
    for part, scores in about["scores"].items():
        print(f"  {part}: {spelled_out(scores)}")
