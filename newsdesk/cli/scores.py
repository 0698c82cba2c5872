"""`newsdesk scores`"""


def scores() -> None:
    """Compare the project's variants in one table.

    \b
    Example:
      newsdesk scores
    """
    from newsdesk.project.leaderboard import read_leaderboard
    from newsdesk.review.staleness import warn_if_stale
    from newsdesk.settings import paths
    from newsdesk.settings.params import read_params

    root = paths.root()
    print(read_leaderboard(read_params(root / paths.PARAMS).report, root))
    warn_if_stale()
