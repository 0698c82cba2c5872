"""`newsdesk review`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from newsdesk.errors import NewsdeskError


def review(
    revision: Annotated[str, Argument(help="A commit, branch, tag or DVC experiment.")] = "HEAD",
    form: Annotated[
        Literal["terminal", "markdown", "json", "html"] | None,
        Option("--format", help="[default: by the ending of --output, or terminal]"),
    ] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write the review here.")] = None,
    examples: Annotated[
        int,
        Option(min=0, metavar="N", help="Fixed and broken rows to show. HTML has its own list."),
    ] = 3,
    text: Annotated[bool, Option(help="Whether to show the text of rows.")] = True,
    fail_on_regression: Annotated[
        bool,
        Option(
            "--fail-on-regression",
            help="Exit with 1 if a variant is worse, stale or not comparable.",
        ),
    ] = False,
    accept_new_split: Annotated[
        bool, Option("--accept-new-split", help="Let that gate pass what cannot be compared.")
    ] = False,
) -> None:
    """Say whether each variant is really better or worse than in a revision.

    The verdict rests on a paired test over the valid rows. Nothing is trained, and no data needs
    to be pulled. An HTML page that would go to a terminal is written to data/review.html.

    \b
    Examples:
      newsdesk review
      newsdesk review main --format markdown --fail-on-regression
      newsdesk review HEAD~3 --format html
    """
    from newsdesk.messages import listing
    from newsdesk.review import assessment
    from newsdesk.review.output import PAGE, format_of, git_would_take, render
    from newsdesk.settings import paths

    if accept_new_split and not fail_on_regression:
        raise NewsdeskError("--accept-new-split does nothing without --fail-on-regression.")
    root, form = paths.root(), form or format_of(output)
    found = assessment.review(root, revision, text)
    if form == "html" and not output and sys.stdout.isatty():
        output = root / PAGE
    rendered = render(found, form, examples)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(rendered, "utf-8", errors="backslashreplace")
        print(f"Wrote {output}.", file=sys.stderr)
        if found.texts and (examples or form == "html") and git_would_take(output):
            print(
                "It may hold text of the corpus, and Git does not ignore it. Move it to data/, or "
                "use --no-text.",
                file=sys.stderr,
            )
    else:
        sys.stdout.write(rendered)
    if fail_on_regression and found.stale:
        sys.exit("Failed: the results are stale. Run dvc repro.")
    if fail_on_regression and found.worse:
        sys.exit(f"Failed: worse than before: {listing(found.worse)}.")
    if fail_on_regression and found.obstacles and not accept_new_split:
        sys.exit(
            f"Failed: cannot compare, as {'; '.join(found.obstacles)}. If that is deliberate, as "
            "with a new split, add --accept-new-split; on GitHub, the label new-split does."
        )
