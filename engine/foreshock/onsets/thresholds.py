"""The thresholds of warnings and incidents, each with what happens without it.

Evidence is a log likelihood ratio: 2.3 more is ten times the odds. Limits on work and memory are
not here, but beside the code that they bound.
"""

# The fewest hits, on different onsets, that make a link. With fewer, one coincidence is a link.
LEAST_HITS = 4
# How many times chance a window must hold. Without it, a type that comes all the time is warned
# of, and an alarm joins an incident though it more likely came by itself.
LIFT = 2.0
# The evidence that a precursor needs against chance, and for its order; and that missed beats need
# to overrule a schedule. Without it, noise, storms and jobs on one schedule raise warnings.
WARNING_BAR = 7.0
# The evidence that a cause needs against chance. It is higher, as a false one hides an outage.
CAUSE_BAR = 12.0
# The least share of an effect's onsets that a cause must explain. Without it, a few faults that
# overlapped by accident merge all the later ones.
LEAST_SHARE = 0.01
# The evidence with which a window takes in further lags. Without it, their thin end is missed.
STRETCH_BAR = 3.0
# A type keeps a rhythm if this share of its onsets have another two beats away; at random, a fifth
# do. Without it, alarms that come in the same bursts pass for jobs on one schedule.
KEEPS_TIME = 0.4
# A wide window is used in place of a tight one only if it adds this much probability. Without it,
# every warning has the widest window.
WORTH_WIDENING = 0.05
