"""The same trials at other times, to show what would have come near them anyway.

Each is moved by a day, by a week, or by its own type's rhythm: to where a trial two beats away
would be at the same pace. That keeps busy hours, schedules and bursts, and breaks a real tie.

Where a moved trial lands on a beat of its own type, a hit shows nothing either way. So the beats
that were missed decide: an effect skips those too, and another job on the same schedule does not.
"""

from foreshock.onsets.lags import Lags, divergence
from foreshock.onsets.thresholds import KEEPS_TIME, WARNING_BAR
from foreshock.onsets.trials import Trials
from foreshock.vectors import Ints, Longs

BY_RHYTHM = 0


class Move:
    def __init__(self, by_ms: int, direction: int, lead_ms: int) -> None:
        self.by_ms = by_ms
        self.is_rhythm = by_ms == BY_RHYTHM
        self.direction = direction
        self.times, self.on_beat = Longs(), Ints()
        self.serial = -1
        self.applies = True
        # The trials whose type has come only once on their key, and so is on no schedule there.
        self.lone = 0
        # The lags from all the moved trials, and from those on a missed beat.
        self.moved, self.missed = Lags(lead_ms), Lags(lead_ms)

    def begin(self, trials: Trials) -> None:
        self.moved.clear()
        self.missed.clear()
        if self.serial != trials.serial:
            self.serial = trials.serial
            self._place(trials)

    def add(self, trial: int, lag: int, view_ms: int) -> None:
        self.moved.add(lag, view_ms, True)
        if not self.on_beat.at[trial]:
            self.missed.add(lag, view_ms, True)

    def close(self) -> None:
        self.moved.close()
        self.missed.close()

    def share(self, first: int, last: int, real: float) -> float:
        """Of hits in a window. `real` is the share among the trials where they really were.

        It counts as one more beat, as a few beats with no hit do not yet rule a schedule out.
        """
        moved, missed = self.moved.share(first, last), self.missed.share(first, last)
        beats = self.missed.tried(first, last)
        if missed < moved and beats * divergence(missed, moved) >= WARNING_BAR:
            return (beats * missed + 1) / (beats + 1)
        if self.is_rhythm and self.applies:
            tried = self.moved.tried(first, last)
            return (tried * moved + real) / (tried + self.lone + 1)
        return moved

    def _place(self, trials: Trials) -> None:
        self.times.resize(trials.size)
        self.on_beat.resize(trials.size)
        beats = inside = self.lone = 0
        for trial in range(trials.size):
            time, runs = trials.times.at[trial], trials.own_runs[trial]
            gap = min(time - trials.previous.at[trial], trials.following.at[trial] - time)
            time += self.direction * (2 * gap if self.is_rhythm else self.by_ms)
            self.times.at[trial] = time
            self.lone += runs.size == 1
            self.on_beat.at[trial] = runs.after(time + gap // 4) > runs.after(time - gap // 4)
            if trials.times.at[0] <= time <= trials.times.at[trials.size - 1]:
                beats, inside = beats + self.on_beat.at[trial], inside + 1
        # A warning must always beat the rhythm. A cause need only beat one that its effect keeps.
        keeps_time = beats + 1 >= KEEPS_TIME * (inside + self.lone + 1)
        self.applies = not self.is_rhythm or self.direction < 0 or keeps_time
