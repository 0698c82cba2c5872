"""`newsdesk scores`"""


def scores() -> None:
    """Compare the project's variants in one table.

    \b
    Example:
      newsdesk scores
    """
    from newsdesk.project.leaderboard import read_report
    from newsdesk.review.staleness import warn_if_stale
    from newsdesk.settings import paths
    from newsdesk.settings.params import read_params

    root = paths.root()
    print(read_report(list(read_params(root / paths.PARAMS).models), root))
    warn_if_stale()
