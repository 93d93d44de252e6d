"""On which frames WSJSSC runs its network. A firm peak on an unchanged picture is seldom overruled."""

from trackers.features.appearance import Appearance
from trackers.wsjssc.settings import WSJSSCSettings

USUAL_RATE = 0.15
SHORTEST_GAP, LONGEST_WAIT = 3, 6  # frames between polls in doubt; and how many more as a search goes on in vain
WEAK_PEAK = 0.25
UNCHANGED = 0.6  # the correlation with the thumbnail at the last poll


class Schedule:
    def __init__(self, settings: WSJSSCSettings, first: Appearance) -> None:
        self._settings = settings
        self._polled, self._is_settled = first, False
        self._waited, self._usual_peak, self._had_fallen = 0, 0.0, False

    def is_due(self, peak: float, seen: Appearance, misses: int) -> bool:
        """Ask once a frame. `misses` counts the polls in a row that have not confirmed the target."""
        has_fallen = peak < self._settings.doubt_below * self._usual_peak
        is_sudden = has_fallen and not (self._had_fallen or misses)
        self._had_fallen = has_fallen
        self._usual_peak += USUAL_RATE * (peak - self._usual_peak) if self._usual_peak else peak
        self._waited += 1
        if is_sudden or self._waited >= self._settings.vote_interval:
            return True
        if self._waited < SHORTEST_GAP + min(misses // 4, LONGEST_WAIT):
            return False
        is_doubtful = has_fallen or peak < WEAK_PEAK or misses > 0 or not self._is_settled
        return is_doubtful or seen.correlation(self._polled) < UNCHANGED

    def note_poll(self, seen: Appearance, is_settled: bool, won: bool) -> None:
        self._polled, self._is_settled, self._waited = seen, is_settled and not won, 0
        if won:
            self._usual_peak = 0.0
