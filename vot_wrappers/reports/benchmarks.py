"""The public benchmarks: how to know them by their sequences, and which of those our settings were tuned on."""

from dataclasses import dataclass

from vot.dataset import Dataset
from vot.region import Polygon

from vot_wrappers.datasets.otb import plain_name

OTB_ATTRIBUTES = {
    "IV": "Illumination variation",
    "SV": "Scale variation",
    "OCC": "Occlusion",
    "DEF": "Deformation",
    "MB": "Motion blur",
    "FM": "Fast motion",
    "IPR": "In-plane rotation",
    "OPR": "Out-of-plane rotation",
    "OV": "Out of view",
    "BC": "Background clutter",
    "LR": "Low resolution",
}

# VOT2015 and VOT2016 have the same videos (Kristan et al.). Their annotations differ from the first corner on.
_VOT = """
    bag:196 ball1:105 ball2:41 basketball:725 birds1:339 birds2:539 blanket:225 bmx:76 bolt1:350 bolt2:293 book:175
    butterfly:151 car1:742 car2:393 crossing:131 dinosaur:326 fernando:292 fish1:366 fish2:310 fish3:519 fish4:682
    girl:1500 glove:120 godfather:366 graduate:844 gymnastics1:567 gymnastics2:240 gymnastics3:118 gymnastics4:465
    hand:267 handball1:377 handball2:402 helicopter:708 iceskater1:661 iceskater2:707 leaves:63 marching:201
    matrix:100 motocross1:164 motocross2:61 nature:999 octopus:291 pedestrian1:140 pedestrian2:713 rabbit:158
    racing:156 road:558 shaking:365 sheep:251 singer1:351 singer2:366 singer3:131 soccer1:392 soccer2:129
    soldier:138 sphere:201 tiger:365 traffic:191 tunnel:312 wiper:341
"""
VOT_LENGTHS = {name: int(frames) for name, frames in (pair.split(":") for pair in _VOT.split())}
_FIRST_CORNER_OF_BAG = {(292, 204): "vot2015", (334, 128): "vot2016"}

_OTB2013 = """
    basketball bolt boy car4 cardark carscale coke couple crossing david david2 david3 deer dog1 doll dudek faceocc1
    faceocc2 fish fleetface football football1 freeman1 freeman3 freeman4 girl ironman jogging1 jogging2 jumping
    lemming liquor matrix mhyang motorrolling mountainbike shaking singer1 singer2 skating1 skiing soccer subway suv
    sylvester tiger1 tiger2 trellis walking walking2 woman
"""
_OTB2015_SIZE = 100

# With their lengths, since anyone may have a sequence called car. The last is the fish1 of VOT2015, to be safe.
_TUNING = """
    Bird2:99 Crossing:120 DragonBaby:113 Freeman1:326 Surfer:376 bag:196 ball1:105 basketball:725 bicycle:271
    book:175 car:252 diving:219 fernando:292 fish1:436 hand:267 jogging:307 motocross1:164 pedestrian1:140
    skating:400 soccer1:392 sphere:201 sunshade:172 tiger:365 traffic:191 fish1:366
"""
# VOT took videos from OTB and renamed some: car is CarScale, pedestrian1 Couple and motocross1 MotorRolling.
_TUNING_IN_OTB = """
    basketball bird2 carscale couple crossing diving dragonbaby freeman1 jogging1 jogging2 motorrolling skating1
    soccer surfer tiger2
"""


@dataclass(frozen=True)
class Benchmark:
    name: str
    sequences: frozenset[str]  # as the workspace spells them


def challenge_of(dataset: Dataset) -> str | None:
    """The year whose videos and annotations these are, as "vot2015" or "vot2016", if they are all of a year's."""
    if {sequence.name: len(sequence) for sequence in dataset} != VOT_LENGTHS:
        return None
    first = dataset["bag"].groundtruth(0)
    return _FIRST_CORNER_OF_BAG.get((round(first[0][0]), round(first[0][1]))) if isinstance(first, Polygon) else None


def full_benchmarks(dataset: Dataset) -> list[Benchmark]:
    """The benchmarks of which the dataset has every sequence. OTB2015 holds OTB2013."""
    if challenge := challenge_of(dataset):
        return [Benchmark(challenge, frozenset(VOT_LENGTHS))]
    otb2015 = _from_otb(dataset)
    otb2013 = frozenset(name for name in otb2015 if plain_name(name) in _OTB2013.split())
    candidates = [("otb2015", otb2015, _OTB2015_SIZE), ("otb2013", otb2013, len(_OTB2013.split()))]
    return [Benchmark(name, sequences) for name, sequences, size in candidates if len(sequences) == size]


def tuning_sequences(dataset: Dataset) -> frozenset[str]:
    in_otb = {name for name in _from_otb(dataset) if plain_name(name) in _TUNING_IN_OTB.split()}
    named = {sequence.name for sequence in dataset if f"{sequence.name}:{len(sequence)}" in _TUNING.split()}
    return frozenset(in_otb | named)


def _from_otb(dataset: Dataset) -> frozenset[str]:
    """Each of OTB's sequences has an attribute, and the reader gives attributes to no other."""
    return frozenset(sequence.name for sequence in dataset if OTB_ATTRIBUTES.keys() & set(sequence.tags(0)))
