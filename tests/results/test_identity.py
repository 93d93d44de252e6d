"""Which changes give an entry another fingerprint, and which do not."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from vot.tracker import Tracker

import trackers
from trackers.weights import SOURCES
from vot_wrappers.results import modules
from vot_wrappers.results.identity import identity_of
from vot_wrappers.results.provenance import fingerprint_of

FILES = {
    "mine.py": "import numpy\nfrom kit import steps\n\nclass Mine:\n    def f(self):\n        import late\n",
    "late.py": "import importlib\nname = 'small'\nimportlib.import_module(f'zoo.{name}')\nopen('head.pth')\n",
    "kit/__init__.py": "SIZE = 1\n",
    "kit/steps.py": "from . import deep\nfrom .space.inner import x\n",
    "kit/deep.py": "import sys, os\nsys.path.insert(0, os.path.join(HERE, 'vendor'))\nimport lent\n",
    "kit/space/inner.py": "x = 1\n",
    "kit/vendor/lent.py": "y = 1\n",
    "zoo/small.py": "z = 1\n",
    "head.pth": "1",
    "model.dat": "1",
    "hub/model.safetensors": "1",
    "hub/notes.txt": "1",
    "out.log": "1",
    "unrelated.py": "u = 1\n",
}
INERT = ["hub/notes.txt", "out.log", "unrelated.py"]
SERVED = {"env_tracker": "mine:Mine", "env_tracker_settings": "a=~/model.dat b=~/hub c=~/out.log"}
GIVEN = {"env_a": "~/model.dat", "arg_b": "~/hub", "env_c": "~/out.log"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "a" / name).write_text(text)
    monkeypatch.setenv("HOME", str(tmp_path / "a"))
    return tmp_path / "a"


def entry(folder, command="vot_wrappers.server", protocol="traxpython", **keys):
    return Tracker("T", str(folder / "trackers.ini"), command, protocol, **keys)


def append(file, text):
    file.write_text(file.read_text() + text)


@pytest.mark.parametrize(
    "keys",
    [
        SERVED,
        GIVEN | {"command": "mine"},
        GIVEN | {"command": "from mine import Mine; Mine()"},
        GIVEN | {"command": "python3 -u ~/mine.py", "protocol": "trax"},
    ],
    ids=["class", "module", "code", "program"],
)
def test_every_file_that_decides_a_run_counts_and_no_other(folder, keys):
    changing = []
    for name in FILES:
        before = fingerprint_of(entry(folder, **keys))
        append(folder / name, "more = 2\n")
        changing += [name] * (fingerprint_of(entry(folder, **keys)) != before)
    assert changing == [name for name in FILES if name not in INERT]


def test_prose_layout_and_the_place_of_the_files_do_not_count(folder, monkeypatch):
    before = fingerprint_of(entry(folder, **SERVED))
    moved = folder.rename(folder.with_name("b"))
    monkeypatch.setenv("HOME", str(moved))
    (moved / "kit/__init__.py").write_bytes(b'\xef\xbb\xbf"""New words."""\r\n\r\nSIZE = (\r\n  1  # why\r\n)\r\n')
    assert fingerprint_of(entry(moved, **SERVED, timeout="5", env_CUDA_VISIBLE_DEVICES="1")) == before


def test_a_class_in_the_current_folder_counts(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    assert "kit.steps" in identity_of(entry(tmp_path, **SERVED))["code"]


def test_a_variable_counts_but_is_not_written_down(folder):
    first, second = (identity_of(entry(folder, **SERVED, env_KEY=key)) for key in ("made-up-1", "made-up-2"))
    assert first != second
    assert "made-up" not in str(first)


def test_a_digest_is_the_same_under_each_version_of_python():
    code = (
        b"class A(B, x=1):\n  def f(s, *, a, b=None) -> int:\n    return f'{a!r:>{b}}' 'c', {**s}, u'\\U0001fae8'[1:]\n"
    )
    assert modules.Code(code).digest[:12] == "9601561b5dc6"


@pytest.fixture
def our_copy(tmp_path, monkeypatch):
    for package in ("trackers", "vot_wrappers"):
        ours = Path(trackers.__file__).parents[1] / package
        shutil.copytree(ours, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(modules, "_OUR_FOLDER", tmp_path)
    return tmp_path


def test_a_change_to_our_code_reaches_only_the_trackers_that_run_it(our_copy):
    (our_copy / "wrap.py").write_text("import trackers\ninner = trackers.create('TCNN')\n")

    def reached(file, text="more = 2\n"):
        entries = {name: entry(our_copy, env_tracker=name) for name in ("JSSC", "WSJSSC", "TCNN", "wrap:Wrap")}
        before = {name: fingerprint_of(each) for name, each in entries.items()}
        append(our_copy / "trackers" / file, text)
        return [name for name, each in entries.items() if fingerprint_of(each) != before[name]]

    assert reached("jssc/filter.py") == ["JSSC", "WSJSSC"]
    assert reached("wsjssc/tracker.py") == ["WSJSSC"]
    assert reached("tcnn/tree.py") == ["TCNN", "wrap:Wrap"]
    assert reached("base.py", "# A comment.\n") == []
    assert [reached(file) for file in ("video/images.py", "plus/tracker.py", "registry.py", "__init__.py")] == [[]] * 4


def test_weights_count_by_their_revision_or_content(folder, monkeypatch):
    def of(settings=""):
        return fingerprint_of(entry(folder, env_tracker="WSJSSC", env_tracker_settings=settings))

    assert of() == of("weights=none") != of("weights=~/head.pth") == of(f"weights={folder}/model.dat")
    before = of()
    monkeypatch.setitem(SOURCES, "resnet18", replace(SOURCES["resnet18"], revision="other"))
    assert of() != before


def test_every_download_from_the_hub_is_pinned():
    assert {len(source.revision or "") for source in SOURCES.values() if source.repository} == {40}
