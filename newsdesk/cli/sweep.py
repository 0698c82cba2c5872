"""`newsdesk sweep`"""

from typing import Annotated

from typer import Argument, Option


def sweep(
    variant: Annotated[str, Argument(help="A variant of this project.")],
    trials: Annotated[
        int, Option(min=1, metavar="N", help="The total, with those of an earlier run.")
    ] = 100,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler whose workers run the trials.")
    ] = None,
    jobs: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Local trials at once. [default: the cores, up to 8]"),
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="Of the search, not of training.")] = 0,
) -> None:
    """Search for better training settings, judged on the valid rows.

    The space is sweep.VARIANT in params.yaml, or else one around the variant's own settings. An
    interrupted sweep resumes. The last line is the command that reproduces the winner.

    \b
    Example:
      newsdesk sweep ngrams --trials 200
      newsdesk sweep mlp --cluster tcp://scheduler:8786
    """
    from newsdesk.settings import paths
    from newsdesk.sweep import run

    print(run.sweep(paths.root(), variant, trials, cluster, jobs, seed))
