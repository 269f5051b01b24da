"""The manual's examples run, and its tables name every parameter."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import terracast
from airports import copy_example
from dems import HILLS, write
from slides import write_example

ROOT = Path(__file__).parents[2]
PAGES = [path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
MANUAL = "\n".join(PAGES)


@pytest.fixture(autouse=True)
def beside_a_demo_dem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("demo").mkdir()
    copy_example(tmp_path)
    write_example(tmp_path)
    shutil.copytree(ROOT / "resources" / "wind_farm", tmp_path, dirs_exist_ok=True)
    write("demo/dem.tif", HILLS, crs="EPSG:4326", transform=(-84.3, 0.001, 0, 36.6, 0, -0.001))


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
@pytest.mark.filterwarnings("ignore:.*illustrative")
def test_python_examples(code):
    names = {}
    exec(code, names)
    summary = names["summary"]
    assert any(
        summary.get(figure)
        for figure in ("seen_cells", "mean_kwh_m2", "expected_deaths", "reached_m2")
    )


@pytest.mark.parametrize("line", re.findall(r"^terracast .*", MANUAL, re.MULTILINE))
def test_shell_examples(line):
    words = shlex.split(line)
    printed = subprocess.check_output(words, text=True)
    assert terracast.tools()[words[1].replace("-", "_")].figures[0].label in printed


def test_every_parameter_is_in_the_manual():
    for tool in terracast.tools().values():
        assert [key for key in tool.parameters if f"`{key}`" not in MANUAL] == []
