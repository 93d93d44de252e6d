"""The Python modules that a tracker is made of, found and digested without running any of them."""

import ast
import hashlib
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

import trackers

_OUR_FOLDER = Path(trackers.__file__).parents[1]
_OUR_PACKAGES = ("trackers", "vot_wrappers")
# They list or show all trackers, and decide no run. The weights count by their revisions.
_OUR_CATALOGUES = ("trackers", "trackers.registry", "trackers.weights", "trackers.explanations")
_MODULE_NAME = re.compile(r"\w{1,200}(\.\w{1,200})*")
_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_IMPORTING_BY_NAME = {"import_module", "__import__", "spec_from_file_location", "run_path", "resolve_name"}


@dataclass(frozen=True)
class Code:
    """A module's content. What is not Python, such as a compiled extension, is known only by its bytes."""

    content: bytes

    @cached_property
    def nodes(self) -> list[ast.AST]:
        try:
            return list(ast.walk(_WithoutProse().visit(ast.parse(self.content))))
        except (SyntaxError, ValueError):
            return []

    @cached_property
    def digest(self) -> str:
        """The same for any comments, docstrings and layout, and under any version of Python."""
        return hashlib.sha256(ascii(_plain(self.nodes[0])).encode() if self.nodes else self.content).hexdigest()

    @cached_property
    def texts(self) -> set[str]:
        return {node.value for node in self.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}

    @cached_property
    def words(self) -> set[str]:
        return {getattr(node, "id", None) or getattr(node, "attr", "") for node in self.nodes}

    def imports(self, package: str) -> Iterator[str]:
        """Each name that may be a module, also from inside functions."""
        for node in self.nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):  # a relative import outside a package, which fails when it is run
                    base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{base}.{alias.name}" for alias in node.names)


@dataclass(frozen=True)
class Module:
    file: Path
    code: Code

    @property
    def is_ours(self) -> bool:
        return any(self.file.is_relative_to(_OUR_FOLDER / package) for package in _OUR_PACKAGES)


def modules_of(roots: Iterable[str], folders: list[Path], hints: Iterable[str] = ()) -> dict[str, Module]:
    """The modules `roots` and all that they import, less installed libraries. `hints` are texts that may name more."""
    roots, folders, hints = list(roots), list(folders), set(hints)
    own_packages = {root.partition(".")[0] for root in roots}
    waiting, tried, modules = roots, set(_OUR_CATALOGUES), {}
    while waiting:
        if not (name := waiting.pop()) or name in tried:
            continue
        tried.add(name)
        waiting.append(name.rpartition(".")[0])
        top = name.partition(".")[0]
        places = [_OUR_FOLDER] if top in _OUR_PACKAGES else [*folders, *_installed(top, top in own_packages)]
        if (file := _find(name, places)) is None:
            continue
        module = modules[name] = Module(file, _code(file.read_bytes()))
        package = name if file.stem == "__init__" else name.rpartition(".")[0]
        if not module.is_ours:
            if {"sys", "path"} <= module.code.words:  # it may add its own folder, or any that it names
                folders += _named_folders(module)
                tried = set(_OUR_CATALOGUES) | modules.keys()
            if _IMPORTING_BY_NAME & module.code.words:
                guesses = _named_modules(module.code.texts | hints, package, places)
                waiting += [guess for guess in guesses if guess.startswith(f"{top}.") or _find(guess, folders)]
        waiting += module.code.imports(package)
    return modules


def _find(name: str, folders: list[Path]) -> Path | None:
    endings = ["/__init__.py", *EXTENSION_SUFFIXES, ".py"] if _MODULE_NAME.fullmatch(name) else []
    files = (Path(f"{folder.joinpath(*name.split('.'))}{ending}") for folder in folders for ending in endings)
    return next(filter(Path.is_file, files), None)


def _installed(top: str, is_tracker: bool) -> list[Path]:
    """The folder that Python imports this from, if it is the tracker's own package or an editable install."""
    if top in sys.stdlib_module_names or top == "__main__" or not top.isidentifier():
        return []
    spec = importlib.util.find_spec(top)
    places = map(Path, spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [place.parent for place in places if is_tracker or place.parent.name not in _LIBRARY_FOLDERS]


def _named_folders(module: Module) -> list[Path]:
    places = (base / text for base in module.file.parents[:2] for text in ["", *sorted(module.code.texts)])
    return [place for place in places if os.path.isdir(place) and place.name not in _LIBRARY_FOLDERS]  # noqa: PTH112


def _named_modules(texts: set[str], package: str, folders: list[Path]) -> Iterator[str]:
    """What a module may import by name: its texts, and all that is under a prefix such as "models."."""
    for text in sorted(texts):
        name = text.removesuffix(".py").partition(":")[0].replace("/", ".")
        for whole in (name.strip("."), f"{package}.{name.strip('.')}".strip(".")):
            yield whole
            if name.endswith(".") and _MODULE_NAME.fullmatch(whole):
                for folder in folders:
                    files = sorted(folder.joinpath(*whole.split(".")).rglob("*.py"))
                    yield from (".".join(file.relative_to(folder).with_suffix("").parts) for file in files)


_code = cache(Code)


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """Python 3.12 parses empty texts into some f-strings."""
        node.values = [part for part in node.values if not (isinstance(part, ast.Constant) and part.value == "")]
        return self.generic_visit(node)


def _plain(node: Any) -> Any:
    """A syntax tree less its empty fields, since each version of Python adds some."""
    if isinstance(node, ast.Constant):
        return "Constant", node.value
    if isinstance(node, ast.AST):
        return type(node).__name__, {key: _plain(part) for key, part in ast.iter_fields(node) if part not in (None, [])}
    return list(map(_plain, node)) if isinstance(node, list) else node
