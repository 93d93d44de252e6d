"""WSJSSC_Plus: our own tracker, from neither paper."""
