"""`newsdesk scores`"""


def scores() -> None:
    """Compare the project's variants in one table.

    \b
    Example:
      newsdesk scores
    """
    from newsdesk.settings.check import read_params
    from newsdesk.workflows import project
    from newsdesk.workflows.report import read_report
    from newsdesk.workflows.review.staleness import warn_if_stale

    root = project.root()
    print(read_report(list(read_params(root / project.PARAMS).models), root))
    warn_if_stale()
