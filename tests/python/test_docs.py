import re
import tomllib
from pathlib import Path

import pytest

import omicsub

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore::omicsub.OmicsubWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), names)
    assert names["model"].assignments_.shape == (92, 5)


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_r_and_python_declare_the_same_version_and_requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert re.findall(r'"([^"]+)"', (ROOT / "R" / "requirements.R").read_text()) == project["dependencies"]
    assert f"Version: {project['version']}\n" in (ROOT / "DESCRIPTION").read_text()
    assert omicsub.__version__ == project["version"]
