"""Gather the site's pages in a folder: the manual as it is, and a reference from the docstrings and man/."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import omicsub

ROOT = Path(__file__).parents[2]
PAGE_BREAK = "PAGEBREAK"
MARKDOWN_LINK = re.compile(r"\]\((?!http)([^)#]+)")


def write(page: Path, text: str) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text, encoding="utf-8")


def toctree(entries: list[str], *options: str) -> str:
    return "\n".join(["", "```{toctree}", ":maxdepth: 1", *options, "", *entries, "```", ""])


def manual(site: Path) -> list[str]:
    """Copy the README and all that it links to, in their places, so that the links hold. Return the pages in order."""
    files = [ROOT / "README.md"]
    for file in files:
        linked = MARKDOWN_LINK.findall(file.read_text(encoding="utf-8")) if file.suffix == ".md" else []
        files += [
            path for path in dict.fromkeys((file.parent / link).resolve() for link in linked) if path not in files
        ]
    files += sorted({*ROOT.glob("docs/*.*"), ROOT / "CHANGELOG.md"} - set(files))
    for file in files:
        (copy := site / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return [file.relative_to(ROOT).as_posix() for file in files[1:] if file.suffix == ".md"]


def own_members(estimator: type) -> list[str]:
    """The methods that omicsub defines, without those that scikit-learn adds."""
    methods = inspect.getmembers(estimator, inspect.isfunction)
    own = [(name, method.__doc__ or "") for name, method in methods if method.__module__.startswith("omicsub")]
    return [name for name, docstring in own if not name.startswith("_") and ":meta private:" not in docstring]


def python_reference(folder: Path) -> None:
    groups: dict[str, list[str]] = {"Estimators": [], "Functions": [], "Figures": [], "Errors and warnings": []}
    public = {name: getattr(omicsub, name) for name in omicsub.__all__ if name != "figures"}
    public |= {f"figures.{name}": getattr(omicsub.figures, name) for name in omicsub.figures.__all__}
    for name, target in public.items():
        if inspect.isfunction(target):
            group, directive = "Figures" if "." in name else "Functions", f"autofunction:: omicsub.{name}"
        elif issubclass(target, Exception):
            group, directive = "Errors and warnings", f"autoexception:: omicsub.{name}"
        else:
            group, directive = (
                "Estimators",
                f"autoclass:: omicsub.{name}\n   :members: {', '.join(own_members(target))}",
            )
        write(folder / f"{name}.rst", f"{name}\n{'=' * len(name)}\n\n.. {directive}\n")
        groups[group].append(name)
    sections = "".join(f"\n## {group}\n{toctree(names)}" for group, names in groups.items())
    write(folder / "index.md", f"# Python\n{sections}")


def help_body(topic: Path) -> str:
    """Headed by the topic's name, with R's title under it."""
    html = topic.read_text(encoding="utf-8")
    return re.sub(r"(?s).*?<h2[^>]*>(.*?)</h2>(.*)</main>.*", rf"<h2>{topic.stem}</h2><p>\1</p>\2", html)


def r_reference(folder: Path) -> None:
    """R turns each help page into HTML, and pandoc that into Markdown."""
    folder.mkdir(parents=True)
    convert = "for (rd in dir('man', full.names = TRUE)) tools::Rd2HTML(rd, file.path(commandArgs(TRUE), basename(rd)))"
    subprocess.run(["Rscript", "-e", convert, folder], cwd=ROOT, check=True)
    topics = sorted(folder.glob("*.Rd"))
    # Starting pandoc takes longer than converting a page, so it gets them all at once.
    html = f"<p>{PAGE_BREAK}</p>".join(map(help_body, topics))
    pandoc = ["pandoc", "--from=html-native_divs-auto_identifiers", "--to=gfm", "--shift-heading-level-by=-1"]
    run = subprocess.run([*pandoc, "--wrap=none"], input=html, capture_output=True, encoding="utf-8", check=True)
    for topic, markdown in zip(topics, run.stdout.split(f"\n{PAGE_BREAK}\n\n"), strict=True):
        write(topic.with_suffix(".md"), markdown)
        topic.unlink()
    write(folder / "index.md", "# R\n" + toctree([topic.stem for topic in topics]))


if __name__ == "__main__":
    site = Path(sys.argv[1]).resolve()
    pages = manual(site)
    python_reference(site / "reference" / "python")
    r_reference(site / "reference" / "r")
    chapters = [page for page in pages if page.startswith("docs/")]
    contents = {
        "Manual": chapters,
        "Reference": ["reference/python/index", "reference/r/index"],
        "About": [page for page in pages if page not in chapters],
    }
    menus = "".join(toctree(entries, ":hidden:", f":caption: {caption}") for caption, entries in contents.items())
    readme = site / "README.md"
    write(site / "index.md", readme.read_text(encoding="utf-8") + menus)
    readme.unlink()
    for page in site.rglob("*.md"):
        write(page, page.read_text(encoding="utf-8").replace("](../README.md", "](/index.md"))
