"""The peer for warnings: gradient-boosted trees, one model a type, retrained as the replay goes.

At each event set it sees, for each type on the key, how long ago it last came, how often it has
had an onset, and how often that followed another event within the lead. It warns from 0.5, for the
whole lead, on the same terms as Foreshock.
"""

from fnmatch import fnmatchcase
from itertools import groupby, pairwise

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

QUIET_MS, NEVER = 300_000, 10**15
RETRAINED_AT = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1)


class Sets:
    """A row for each event set, and a column for each type."""

    def __init__(self, events, lead_ms):
        self.types = sorted({name for _, name, _ in events})
        groups = [(at, [e[1] for e in each]) for at, each in groupby(events, lambda e: e[::2])]
        self.keys = [key for (key, _), _ in groups]
        self.times = np.array([time for (_, time), _ in groups])
        has = np.array([[name in names for name in self.types] for _, names in groups])
        self.onsets, self.active, self.features = self._past(has, lead_ms)
        self.lags = self._future()

    def _past(self, has, lead_ms):
        seen, onsets, active, features = {}, [], [], []
        for key, time, present in zip(self.keys, self.times, has, strict=True):
            blank = np.full(len(present), -NEVER), np.zeros(len(present)), np.zeros(len(present)), 0
            last, count, followed, sets = seen.get(key, blank)
            onset = present & (time - last > QUIET_MS)
            followed = followed + onset * (time - last.max() <= lead_ms)
            last, count = np.where(present, time, last), count + onset
            seen[key] = last, count, followed, sets + 1
            onsets.append(onset)
            active.append(time - last <= QUIET_MS)
            features.append(np.r_[time - last, count / (sets + 1), followed / (sets + 1)])
        return np.array(onsets), np.array(active), np.array(features, np.float32)

    def _future(self):
        coming, lags = {}, np.zeros(self.onsets.shape, np.int64)
        for row in reversed(range(len(self.keys))):
            times = coming.setdefault(self.keys[row], np.full(len(self.types), NEVER))
            lags[row] = times - self.times[row]
            times[self.onsets[row]] = self.times[row]
        return lags


def precision_and_recall(events, lead_ms, consequent):
    sets, warnings, hits, onsets = Sets(events, lead_ms), 0, 0, 0
    for column, name in enumerate(sets.types):
        if fnmatchcase(name, consequent):
            onsets += sets.onsets[:, column].sum()
            open_until = {}
            for row in np.flatnonzero(_probabilities(sets, column, lead_ms) >= 0.5):
                key, time, lag = sets.keys[row], sets.times[row], sets.lags[row, column]
                if time > open_until.get(key, -NEVER):
                    open_until[key] = time + min(lag, lead_ms)
                    warnings, hits = warnings + 1, hits + (lag <= lead_ms)
    return hits / max(1, warnings), hits / onsets


def _probabilities(sets, column, lead_ms):
    came, inactive = sets.lags[:, column] <= lead_ms, ~sets.active[:, column]
    found = np.zeros(len(came))
    for start, stop in pairwise(int(share * len(came)) for share in RETRAINED_AT):
        known = inactive & (sets.times + lead_ms < sets.times[start])
        if 5 <= came[known].sum() < known.sum():
            model = HistGradientBoostingClassifier(
                max_iter=50, max_leaf_nodes=15, l2_regularization=1, early_stopping=False
            )
            model.fit(sets.features[known], came[known])
            found[start:stop] = model.predict_proba(sets.features[start:stop])[:, 1]
    return found * inactive
