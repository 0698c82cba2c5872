"""Typing rows into a project's table, and cloning it with a remote."""

from tests.projects import Project

TABLE = "data/headlines.csv"
STAGE = "download_corpus"


def type_row(project, text, table=TABLE):
    """As an editor saves: a new file under the old name."""
    path = project.root / table
    content = path.read_text()
    path.unlink()
    path.write_text(f"{content}{text},b\n")


def has(project, text, table=TABLE):
    return f"\n{text},b\n" in (project.root / table).read_text()


def recorded(project, text):
    return has(project, text, "data/download/corpus/all/headlines.csv")


def clone_of(project, root):
    project.run("dvc", "remote", "add", "--default", "store", root.parent / "store")
    project.commit()
    project.dvc("push")
    project.run("git", "clone", "--quiet", ".", root)
    return Project(root)
