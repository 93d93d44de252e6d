# Written by `vot-trackers workspace` (12aca3c22c3c). If you change it, that command keeps your copy beside its own.
title: VOT2016 challenge
dataset: https://data.votchallenge.net/vot2016/main/description.json
url: https://www.votchallenge.net/vot2016/
experiments:
  baseline:
    type: supervised
    repetitions: 15
    skip_initialize: 5
    analyses:
    - type: supervised_average_ar
      sensitivity: 30
    - type: cumulative_failures
    - type: supervised_eao_score
      low: 108
      high: 371
    - type: supervised_eao_curve
    - type: vot_wrappers.workspaces.plugin.DefinitionEAO
      name: EAO by the VOT2015 definition
      low: 108
      high: 371
  unsupervised:
    type: unsupervised
    repetitions: 1
    analyses:
    - type: average_accuracy
