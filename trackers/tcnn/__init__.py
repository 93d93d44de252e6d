"""TCNN (Nam, Baek and Han, VOT2016 workshop)."""
