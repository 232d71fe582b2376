"""The baseline programs. A missing one adds a note, and its rows have no ratio."""

import json
import os
import shutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from .grammars import D0lGrammar, BenchmarkCase
from .processes import ProcessError, Reply, run_process

LINDENMAYER = "lindenmayer@1.5.4"
MAX_SERIAL_WORK = 2 * 10**9
TIMEOUT_SECONDS = 60


class Baselines:
    def __init__(self, programs: Path, is_gpu: bool, add_note: Callable[[str], None]) -> None:
        self.programs = programs
        self.is_gpu = is_gpu
        self.add_note = add_note
        spare_core_count = min(len(os.sched_getaffinity(0)) // 2 - 1, 6) if is_gpu else 0
        self.runs_in_background = spare_core_count > 0
        self.executor = ThreadPoolExecutor(max(spare_core_count, 1))
        self.serial_runs: dict[str, Future[Reply | None]] = {}

    def run_baseline(self, program: str, arguments: list[object], stdin_text: str = "") -> Reply | None:
        if not (self.programs / program).exists():
            self.add_note(f"{program} is absent, so its rows have no baseline")
            return None
        try:
            reply: Reply = json.loads(
                run_process([self.programs / program, *arguments], TIMEOUT_SECONDS, stdin_text=stdin_text).output
            )
        except ProcessError as error:
            self.add_note(f"{program} gave no result for some rows: {error}")
            return None
        return {**reply, "program": program}

    def run_serial(self, case: BenchmarkCase, generations: int, work: int) -> Reply | None:
        if work > MAX_SERIAL_WORK:
            self.add_note(
                f"no serial baseline is run on more than {MAX_SERIAL_WORK:,} symbols, summed over generations"
            )
            return None
        grammar = case.grammar
        if isinstance(grammar, D0lGrammar):
            return self.run_baseline(
                "serial_plain", [generations, grammar.turns_per_circle, grammar.axiom, *grammar.productions]
            )
        return self.run_baseline("serial_reference", [generations], grammar)

    def submit_serial(self, case: BenchmarkCase, generations: int, work: int) -> Future[Reply | None]:
        """Starts the serial baseline once per case. Without spare cores, wait for it before timing anything."""
        if case.name not in self.serial_runs:
            self.serial_runs[case.name] = self.executor.submit(self.run_serial, case, generations, work)
        return self.serial_runs[case.name]

    def run_cub(self, grammar: D0lGrammar, generations: int) -> Reply | None:
        return self.run_baseline("cub_rewrite", [generations, grammar.axiom, *grammar.productions])

    def measure_lindenmayer_ms(self, grammar: D0lGrammar, generations: int, path: Path) -> float | None:
        """Times the whole process, from grammar to SVG. Installs the package under `programs`."""
        directory = self.programs / "lindenmayer"
        if not (shutil.which("node") and shutil.which("npm")):
            self.add_note("node or npm is absent, so there is no comparison with lindenmayer")
            return None
        script = Path(__file__).parent.parent / "lindenmayer_svg.js"
        try:
            if not (directory / "node_modules" / "lindenmayer").exists():
                run_process(
                    ["npm", "install", "--prefix", directory, "--no-save", "--ignore-scripts", LINDENMAYER], 120
                )
            command = [
                "node",
                script,
                path,
                generations,
                360 / grammar.turns_per_circle,
                grammar.axiom,
                *grammar.productions,
            ]
            environment = {"NODE_PATH": str(directory / "node_modules")}
            return min(run_process(command, TIMEOUT_SECONDS, environment=environment).ms for _ in range(2))
        except ProcessError as error:
            self.add_note(f"lindenmayer gave no result: {error}")
            return None
