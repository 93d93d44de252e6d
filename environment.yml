# conda env create -f environment.yml    (or: micromamba create -f environment.yml)
name: vot-trackers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - py-opencv>=4.10  # counts as opencv-python for pip, and does not need the system's libGL
  - pip:
      - --editable .[masks]
