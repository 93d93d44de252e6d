"""Who may import whom, and that all that is imported exists and is declared."""

import ast
import importlib
import importlib.metadata
import re
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# From the bottom up. A part may import those on earlier lines, and none beside it or after it.
LAYERS = {
    "trackers": """
        geometry snapshot tables
        explanations
        interface
        cues imaging weights devices graphs
        runtime settings external
        base ridge features
        jssc tcnn
        wsjssc plus
        sam
        registry
        video
    """,
    "vot_wrappers": """
        errors scratch workers entries targets
        datasets
        scoring
        results
        server workspaces
        wsjssc tcnn benchmark evaluate reports submission
        commands
        cli
    """,
}
FILES = sorted(file.relative_to(ROOT) for package in LAYERS for file in (ROOT / package).rglob("*.py"))


def imports_of(file):
    """Each dotted name, also from inside functions."""
    for node in ast.walk(ast.parse((ROOT / file).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", LAYERS)
def test_imports_go_down_the_layers(package):
    level = {part: number for number, line in enumerate(LAYERS[package].splitlines()) for part in line.split()}
    parts = {file: file.with_suffix("").parts[1] for file in FILES if file.parts[0] == package}
    assert set(parts.values()) - {"__init__"} == level.keys()
    upward = [
        f"{file} imports {name}"
        for file, part in parts.items()
        for name in imports_of(file)
        if part in level and name.startswith(f"{package}.")
        if (other := name.split(".")[1]) != part and level.get(other, 0) >= level[part]
    ]
    assert not upward


def test_the_trackers_know_nothing_of_the_toolkit():
    imported = {name.split(".")[0] for file in FILES if file.parts[0] == "trackers" for name in imports_of(file)}
    assert not imported & {"vot_wrappers", "vot", "trax"}


def test_every_name_that_we_import_from_ourselves_exists():
    """mypy is told to pass over missing modules, and commands import theirs only when they run."""
    pytest.importorskip("tkinter")
    files = [*FILES, *(file.relative_to(ROOT) for file in ROOT.glob("benchmarks/*.py"))]
    for name in sorted({name for file in files for name in imports_of(file) if name.split(".")[0] in LAYERS}):
        module, _, member = name.rpartition(".")
        assert (module and hasattr(importlib.import_module(module), member)) or importlib.import_module(name)


def test_every_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for extra, listed in project["optional-dependencies"].items() if extra != "dev" for each in listed]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"] + extras}
    providers = importlib.metadata.packages_distributions() | {"cv2": ["opencv-python"]}  # or any other build
    libraries = {name.split(".")[0] for file in FILES for name in imports_of(file)}
    undeclared = [
        library
        for library in libraries - LAYERS.keys() - sys.stdlib_module_names
        if not declared & {name.lower().replace("_", "-") for name in providers.get(library, [library])}
    ]
    assert not undeclared
