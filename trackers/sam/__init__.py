"""WSJSSC_SAM: our own tracker, which gives masks. It is from neither paper."""
