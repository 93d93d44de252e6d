"""The benchmarks. A row says how one's folder is read, which protocol it runs, and how it is scored and submitted."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vot_wrappers.datasets import layouts, otb, synthetic
from vot_wrappers.datasets.challenges import year_of
from vot_wrappers.datasets.sequences import Sequence


@dataclass(frozen=True)
class Benchmark:
    name: str  # as `workspace --stack` takes it, and as a sequence's `origin` gives it
    title: str
    toolkit_stack: str | None = None  # its protocol. Without one it is a single pass, with no resets
    scoring: str = "otb"  # of single passes: a key of `scoring.protocols.SINGLE_PASS`
    submission: str | None = None  # the form that its server takes: "vot", "vots", "got10k" or "trackingnet"
    read: Callable[[Path], list[Sequence]] | None = None  # its own layout, if that is not VOT's or OTB's
    masks: bool = False  # it is annotated with masks, so a masks/ folder takes the place of the boxes
    repetitions: int = 1  # of a single pass
    test_sequences: int | None = None  # how many its server expects

    @property
    def stack(self) -> str:
        """The name of its stack in a workspace."""
        return self.toolkit_stack or self.name


def _vot(name: str, title: str, stack: str, masks: bool = False) -> Benchmark:
    return Benchmark(name, title, stack, submission="vot", masks=masks)


def _vots(name: str, title: str, stack: str) -> Benchmark:
    return Benchmark(name, title, stack, scoring="vots", submission="vots", masks=True)


CATALOGUE = {
    row.name: row
    for row in [
        _vot("vot2015", "VOT2015", "vot2015/rgb"),
        _vot("vot2016", "VOT2016", "vot2016/rgb"),
        _vot("vot2017", "VOT2017", "vot2017"),
        _vot("vot2018", "VOT2018", "vot2018/shortterm"),
        _vot("vot2019", "VOT2019", "vot2019/shortterm"),
        *(_vot(f"vot{year}", f"VOT{year}", f"vot{year}/shortterm", masks=True) for year in range(2020, 2023)),
        *(_vot(f"vot{year}-lt", f"VOT-LT{year}", f"vot{year}/longterm") for year in range(2018, 2023)),
        _vots("vots2023", "VOTS2023", "vots2023"),
        _vots("vots2024", "VOTS2024", "vots2024/main"),
        _vots("vots2025", "VOTS2025", "vots2025/main"),
        Benchmark(otb.ORIGIN, "OTB"),
        Benchmark("got10k", "GOT-10k", None, "got10k", "got10k", layouts.got10k, repetitions=3, test_sequences=180),
        Benchmark("lasot", "LaSOT", scoring="lasot", read=layouts.lasot),
        Benchmark(
            "trackingnet", "TrackingNet", None, "trackingnet", "trackingnet", layouts.trackingnet, test_sequences=511
        ),
        Benchmark("uav123", "UAV123", scoring="uav123", read=layouts.uav123),
        Benchmark("davis", "DAVIS", scoring="davis", read=layouts.davis, masks=True),
        Benchmark(synthetic.ORIGIN, "Synthetic demo"),
    ]
}


def benchmark_named(name: str) -> Benchmark | None:
    """By its name here, or by that of any of the toolkit's stacks."""
    from vot.stack import resolve_stack  # slow to import, and reading a folder does not need it

    name = name.lower().removesuffix(".yaml")
    if row := next((row for row in CATALOGUE.values() if name in (row.name, row.stack)), None):
        return row
    if Path(name).is_absolute() or not resolve_stack(name):
        return None
    return _vots(name, name.upper(), name) if name.startswith("vots") else _vot(name, name.upper(), name)


def benchmark_for(sequences: list[Sequence]) -> Benchmark | None:
    """The benchmark that these sequences come from, or None if it is a year of VOT that cannot be told."""
    origins = {sequence.properties.get("origin", "") for sequence in sequences}
    if synthetic.ORIGIN in origins:  # a single drawn sequence spoils the set
        return CATALOGUE[synthetic.ORIGIN]
    shared = origins.pop() if len(origins) == 1 else ""
    return CATALOGUE.get(shared) or CATALOGUE.get(year_of(sequences) or "")
