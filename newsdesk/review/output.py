"""Choosing a review's format, and where it goes."""

from pathlib import Path
from typing import Literal

from newsdesk.git import try_git
from newsdesk.review.assessment import Review
from newsdesk.review.document import to_json
from newsdesk.review.markdown import to_markdown
from newsdesk.review.terminal import to_terminal

Format = Literal["terminal", "markdown", "json", "html"]
PAGE = Path("data/review.html")  # under data/, which Git ignores
_BY_SUFFIX: dict[str, Format] = {
    ".md": "markdown",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
}


def format_of(output: Path | None) -> Format:
    return _BY_SUFFIX.get(output.suffix.lower() if output else "", "terminal")


def render(review: Review, form: Format, examples: int) -> str:
    if form == "html":
        from newsdesk.review.page import to_html

        return to_html(review)
    renderers = {"terminal": to_terminal, "markdown": to_markdown, "json": to_json}
    return renderers[form](review, examples)


def git_would_take(path: Path) -> bool:
    """Whether `git add --all` would put this file into a repository."""
    asked = ("ls-files", "--cached", "--others", "--exclude-standard", "--", path.name)
    return bool(try_git("--literal-pathspecs", *asked, root=path.parent))
