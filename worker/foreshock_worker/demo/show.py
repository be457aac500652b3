"""The demo, from its first alarm to its last line."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from foreshock.values import DAY_MS
from foreshock_worker.clock import now_ms
from foreshock_worker.demo import fleet, narration
from foreshock_worker.demo.playback import Playback, Totals, playing
from foreshock_worker.errors import counted, printable
from foreshock_worker.formats.events import Events
from foreshock_worker.monitoring import catalogue
from foreshock_worker.output import write_findings
from foreshock_worker.output.settings import Output
from foreshock_worker.progress import say

DAYS = 10
PAST_MS = DAYS * DAY_MS


@dataclass
class Show:
    """With no `events` of the user's, it plays the made-up fleet."""

    events: Events | None
    worker_flags: Sequence[str]
    page_flags: Sequence[str]
    report: str
    narrator: narration.Narrator = field(default_factory=narration.Narrator)
    # Added to the fleet's times, so that its past is the same on any day, and ends now.
    shift_ms: int = field(default_factory=lambda: now_ms() - PAST_MS)

    def run(self) -> None:
        past = self._past()
        say("Starting an embedded broker and the worker...")
        with playing(self.worker_flags, self.page_flags, self.narrator.tell) as playback:
            playback.settle()
            say("The worker is ready. Rules appear as it learns them.")
            playback.backfill(past)
            self._tell_rules(playback)
            if self.events is None:
                self._drill(playback)
            self._sum_up(playback, playback.settle())
            if self.page_flags:
                self._serve(playback)

    def _past(self) -> Events:
        past = self.events
        if past is None:
            past = fleet.as_events(fleet.alarms_between(0, PAST_MS), self.shift_ms)
        source = f"Made up {DAYS} days of a switch fleet:" if self.events is None else "Read"
        say(f"{source} {counted(len(past), 'alarm')} on {counted(len(set(past.keys)), 'key')}.")
        return past

    def _tell_rules(self, playback: Playback) -> None:
        findings = list(playback.results.findings.values())
        print("", *narration.strongest_rules(findings), sep="\n")
        if self.events is None:
            print("", *narration.planted_faults(findings), sep="\n")

    def _drill(self, playback: Playback) -> None:
        """The past only teaches. Warnings need events that happen now."""
        alarms = fleet.drill(start_ms := now_ms())
        print(f"\nNow, in real time: {alarms[0].type} on {alarms[0].key}.\n", flush=True)
        self.narrator.live_since_ms = start_ms

        def due(since_ms: int, until_ms: int) -> Events:
            return fleet.as_events([each for each in alarms if since_ms <= each.time_ms < until_ms])

        playback.play_live(due, start_ms, alarms[-1].time_ms + 1)

    def _sum_up(self, playback: Playback, totals: Totals) -> None:
        incident = self.narrator.live_incident or playback.results.largest_incident
        if incident:
            print("", *narration.incident_lines(incident), sep="\n")
        print(flush=True)
        findings = list(playback.results.findings.values())
        write_findings(findings, Output("html", self.report))
        for complaint in playback.worker.complaints():
            say(f"The worker logged: {complaint}")
        if rejected := totals[catalogue.REJECTED.name]:
            say(f"The worker rejected {counted(rejected, 'event')} in all.")
        if self.events is not None:
            say("`foreshock backtest` takes the same file, and scores warnings on it.")
            if not any(finding["kind"] == "rule" for finding in findings):
                say("`foreshock mine` takes it too, and says what to try for rules.")
        print(narration.live_findings(findings))
        print(f"The report is in {printable(os.path.abspath(self.report))}", flush=True)

    def _serve(self, playback: Playback) -> None:
        busy_from_ms = now_ms() - self.shift_ms

        def due(since_ms: int, until_ms: int) -> Events:
            if self.events is not None:
                return Events()
            times_ms = (since_ms - self.shift_ms, until_ms - self.shift_ms)
            return fleet.as_events(fleet.alarms_between(*times_ms, busy_from_ms), self.shift_ms)

        print(f"\nThe live page is at {playback.page_url()} until Ctrl-C.\n", flush=True)
        with suppress(KeyboardInterrupt):
            playback.play_live(due, self.shift_ms + PAST_MS)
