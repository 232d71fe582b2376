"""Measures one row at a time, checks its goals, and saves the results."""

import json
import os
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from .baselines import Baselines
from .grammars import D0lGrammar, BenchmarkCase
from .processes import ProcessError, ProcessResult, Probe, Reply, ProcessTimeoutError, run_process
from .report import format_progress_line
from .results import Outcome, Results, Row, Verdict

EXPORT_FORMATS = ("svg", "png", "obj")
COMMANDS = {"derive": ["derive", "-"], "stats": ["stats", "-", "--json"]}
MIN_ISOLATED_SYMBOLS = 5 * 10**6  # from this size on, the probe reopens its device for each row


@dataclass(frozen=True)
class Settings:
    programs: Path
    device: str
    only: re.Pattern[str]
    quick: bool
    timeout_seconds: float | None
    minutes: float | None
    json_path: Path
    temporary_directory: Path


@dataclass(frozen=True)
class WordSize:
    generations: int = 0
    symbols: int = 0
    work: int = 0


def select_median_run(runs: list[ProcessResult]) -> ProcessResult:
    return sorted(runs, key=lambda result: result.ms)[(len(runs) - 1) // 2]


def record_median_run(row: Row, runs: list[ProcessResult]) -> None:
    median_run = select_median_run(runs)
    row.ms, row.cpu_ms, row.resident_bytes = median_run.ms, median_run.cpu_ms, median_run.resident_bytes


class BenchmarkRunner:
    def __init__(self, settings: Settings) -> None:
        self.start_time = time.monotonic()
        self.settings = settings
        self.frond = settings.programs / "frond"
        self.probe = Probe(settings.programs / "frond_probe", settings.device)
        self.is_gpu: bool = self.probe.device["is_gpu"]
        self.results = Results(self.probe.device["device"], self.is_gpu, len(os.sched_getaffinity(0)))
        self.baselines = Baselines(settings.programs, self.is_gpu, self.add_note)
        self.timeout_seconds = settings.timeout_seconds or (8 if self.is_gpu else 12)
        self.deadline = self.start_time + 60 * (settings.minutes or (5.5 if self.is_gpu else 11))
        self.sizes: dict[str, WordSize] = {}
        for extension in EXPORT_FORMATS:
            self.get_null_output_path(extension).symlink_to(os.devnull)
        if self.is_gpu:
            self.results.ceiling_bytes_per_ms = self.probe.send_request({"task": "ceiling"}, 60, isolated=True)[
                "bytes_per_ms"
            ]

    def close(self) -> None:
        self.probe.stop()
        self.baselines.executor.shutdown(cancel_futures=True)
        self.save()

    def save(self) -> None:
        self.results.seconds = round(time.monotonic() - self.start_time, 1)
        self.results.save(self.settings.json_path)

    def add_note(self, text: str) -> None:
        if text not in self.results.notes:
            self.results.notes.append(text)

    def get_null_output_path(self, extension: str) -> Path:
        return self.settings.temporary_directory / f"discarded.{extension}"

    def is_selected(self, case_name: str, interfaces: Iterable[str]) -> bool:
        return any(self.settings.only.search(f"{case_name}/{interface}") for interface in interfaces)

    def get_device_options(self) -> list[str]:
        return ["--device", self.settings.device] if self.settings.device else []

    def get_size(self, case: BenchmarkCase) -> WordSize:
        if case.counts:
            return WordSize(case.generations, *case.counts)
        if case.name not in self.sizes:
            request: Reply = {"task": "count", "text": case.text, "generations": case.generations}
            if case.min_symbols:
                request["min_symbols"] = case.min_symbols
            reply = self.probe.send_request(request, 2 * self.timeout_seconds)
            self.sizes[case.name] = WordSize(reply["generations"], reply["symbols"], reply["work"])
        return self.sizes[case.name]

    def start_baseline(self, case: BenchmarkCase) -> None:
        """Starts the serial baseline of `case` in the background, if there is a spare core."""
        if not self.baselines.runs_in_background or time.monotonic() > self.deadline:
            return
        try:
            size = self.get_size(case)
        except ProcessError:
            return  # The rows of this case will report the same error.
        self.baselines.submit_serial(case, size.generations, size.work)

    def add_row(self, name: str, fill_row: Callable[[Row], None]) -> Row | None:
        """Returns None if --only does not select `name`, and the existing row if `name` was already measured."""
        if not self.settings.only.search(name):
            return None
        if existing_row := next((row for row in self.results.rows if row.name == name), None):
            return existing_row
        row = Row(name)
        try:
            if time.monotonic() > self.deadline:
                row.status, row.note = "not run", "past --minutes"
            else:
                fill_row(row)
        except ProcessError as error:
            row.status, row.note = "timed out" if isinstance(error, ProcessTimeoutError) else "failed", str(error)
        self.results.rows.append(row)
        self.save()
        print(format_progress_line(row), flush=True)
        return row

    def measure(
        self,
        case: BenchmarkCase,
        interface: str,
        *,
        compare_baseline: bool = True,
        estimate_ms: Callable[[int], float] = lambda symbols: 0,
        timeout_factor: float = 1,
        **probe_options: bool,
    ) -> Row | None:
        """`timeout_factor` multiplies the timeout, and `probe_options` are added to the probe request."""

        def fill_row(row: Row) -> None:
            size = self.get_size(case)
            row.generations, row.symbols, row.work = size.generations, size.symbols, size.work
            if (estimate := estimate_ms(size.symbols) / 1000) > self.timeout_seconds / 3:
                row.status, row.note = "too slow", f"about {estimate:.2g} s, extrapolated from the previous size"
                return
            if interface in COMMANDS:
                self.time_command(row, case, interface)
            else:
                self.time_in_probe(row, case, interface, timeout_factor * self.timeout_seconds, probe_options)
            if compare_baseline:
                self.compare_with_baseline(row, case, interface)

        return self.add_row(f"{case.name}/{interface}", fill_row)

    def time_command(self, row: Row, case: BenchmarkCase, interface: str) -> None:
        command = [self.frond, *COMMANDS[interface], "-n", row.generations, *self.get_device_options()]

        def run_once() -> ProcessResult:
            return run_process(
                command,
                self.timeout_seconds,
                stdin_text=case.text,
                output="capture" if interface == "stats" else "discard",
            )

        runs = [run_once()]
        # The first run may compile kernels. A GPU driver's start-up hides that, and makes a second run expensive.
        if not self.is_gpu and row.symbols < MIN_ISOLATED_SYMBOLS:
            runs.append(run_once())
        record_median_run(row, runs)
        if interface == "stats" and json.loads(runs[0].output)["symbols"] != row.symbols:
            raise ProcessError("stats reports a different symbol count")

    def time_in_probe(
        self, row: Row, case: BenchmarkCase, interface: str, timeout_seconds: float, probe_options: dict[str, bool]
    ) -> None:
        request = {"task": interface, "text": case.text, "generations": row.generations, **probe_options}
        if interface in EXPORT_FORMATS:
            request |= {"task": "export", "path": str(self.get_null_output_path(interface))}
        reply = self.probe.send_request(request, timeout_seconds, isolated=row.symbols >= MIN_ISOLATED_SYMBOLS)
        row.ms, row.cpu_ms = reply.pop("ms"), reply.pop("cpu_ms", None)
        row.resident_bytes, row.device_bytes = reply.pop("resident_bytes"), reply.pop("device_bytes")
        row.details = reply
        written_bytes = {"word": row.symbols, "segments": 16 * reply.get("segments", 0)}.get(interface)
        if written_bytes and self.results.ceiling_bytes_per_ms:
            row.ceiling_share = written_bytes / row.ms / self.results.ceiling_bytes_per_ms

    def compare_with_baseline(self, row: Row, case: BenchmarkCase, interface: str) -> None:
        if self.is_gpu and interface == "word" and isinstance(case.grammar, D0lGrammar):
            reply = self.baselines.run_cub(case.grammar, row.generations)
        elif self.is_gpu and interface == "word" and case.cub_program:
            reply = self.baselines.run_baseline(case.cub_program, [row.generations])
        else:
            reply = self.baselines.submit_serial(case, row.generations, row.work).result()
        if reply is None:
            return
        if reply["symbols"] != row.symbols:
            raise ProcessError(f"{reply['program']} derives {reply['symbols']:,} symbols")
        row.baseline = reply["program"]
        row.baseline_ms = reply["derive_ms"] + (0 if interface in ("word", "derive") else reply["turtle_ms"])

    def check_goal(
        self,
        goal: str,
        row: Row | None,
        get_value: Callable[[Row], float | None],
        *,
        min_value: float | None = None,
        max_value: float | None = None,
    ) -> None:
        """Records a verdict, unless `row` or both bounds are None. A row that fails misses its goals."""
        if row is None or (min_value is None and max_value is None):
            return
        value = get_value(row) if row.status == "ok" else None
        outcome: Outcome
        if value is None:
            outcome = "not measured" if row.status in ("ok", "not run") else "missed"
            note = "no baseline" if row.status == "ok" else f"{row.status}: {row.note}"
        else:
            is_met = (min_value is None or value >= min_value) and (max_value is None or value <= max_value)
            outcome, note = "met" if is_met else "missed", ""
        bound = f"at most {max_value:,g}" if min_value is None else f"at least {min_value:,g}"
        self.results.verdicts.append(Verdict(goal, row.name, outcome, value, bound, note))
        self.save()
