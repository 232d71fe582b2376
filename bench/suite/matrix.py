"""Runs every combination of grammar, interface and size, and checks how each series of sizes scales."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice, product
from pathlib import Path

from .bench import BenchmarkRunner
from .grammars import KINDS, D0lGrammar, BenchmarkCase, make_case_near_size, make_awkward_cases
from .results import Row
from .untuned import sample_corpus_grammars, generate_random_grammar

# The probe's interfaces come first, and so compile the kernels that the commands use.
INTERFACES = ("word", "segments", "derive", "stats", "svg", "png", "obj", "frame", "move")
MAIN_INTERFACES = ("word", "segments", "svg", "frame")
MAX_SIZE_RATIO = 50  # between two sizes that are compared or extrapolated
RANDOM_COUNT = 8
CORPUS_COUNT = 4  # from each directory


def extrapolate_ms(smaller_rows: Sequence[Row], symbols: int) -> float:
    """Scales the last of `smaller_rows`, with the first as the fixed cost. Returns 0 beyond MAX_SIZE_RATIO."""
    if not smaller_rows or smaller_rows[-1].status != "ok" or symbols > MAX_SIZE_RATIO * smaller_rows[-1].symbols:
        return 0
    last = smaller_rows[-1]
    fixed_ms = min(smaller_rows[0].ms, last.ms) if len(smaller_rows) > 1 else 0
    return fixed_ms + (last.ms - fixed_ms) * symbols / last.symbols


def check_scaling(runner: BenchmarkRunner, small: Row, large: Row) -> None:
    """Sizes are not exactly tenfold apart, so each ratio is normalised to a tenfold increase in work."""
    power = 1 / math.log10(large.work / small.work)

    # A long row is run only once, with newly allocated memory, so it is compared with the first run of `small`.
    small_ms = small.details["first_ms"] if large.ms == large.details.get("first_ms") else small.ms

    def get_memory_bytes(row: Row) -> int:
        return row.resident_bytes + ((row.device_bytes or 0) if runner.is_gpu else 0)

    runner.check_goal(
        "Scaling: time for ten times the work", large, lambda row: math.pow(row.ms / small_ms, power), max_value=12
    )
    runner.check_goal(
        "Scaling: memory for ten times the work",
        large,
        lambda row: math.pow(get_memory_bytes(row) / get_memory_bytes(small), power),
        max_value=10,
    )


def mark_too_slow(row: Row) -> None:
    row.status, row.note = "too slow", "as was a smaller size"


class SizeSweep:
    """Runs families of cases, which have equal lengths, one size at a time."""

    def __init__(self, runner: BenchmarkRunner, families: list[list[BenchmarkCase]], interfaces: Sequence[str]) -> None:
        self.runner = runner
        self.cases_by_size = zip(*families)
        self.interfaces = interfaces
        self.series: dict[tuple[int, str], list[Row]] = {}  # by family and interface

    def run_sizes(self, size_count: int | None = None) -> None:
        for cases in islice(self.cases_by_size, size_count):
            for case in cases:
                if self.runner.is_selected(case.name, self.interfaces):
                    self.runner.start_baseline(case)
            for (family, case), interface in product(enumerate(cases), self.interfaces):
                self.run_case(case, interface, self.series.setdefault((family, interface), []))

    def run_case(self, case: BenchmarkCase, interface: str, smaller_rows: list[Row]) -> None:
        if smaller_rows and smaller_rows[-1].status in ("timed out", "too slow"):
            self.runner.add_row(f"{case.name}/{interface}", mark_too_slow)
            return
        estimate_ms = partial(extrapolate_ms, smaller_rows)
        if row := self.runner.measure(case, interface, estimate_ms=estimate_ms, is_built=bool(smaller_rows)):
            smaller_rows.append(row)

    def finish(self) -> None:
        self.run_sizes()
        for rows in self.series.values():
            timed_rows = [row for row in rows if row.status == "ok"]
            if (
                len(timed_rows) > 1
                and 2 * timed_rows[-2].symbols < timed_rows[-1].symbols <= MAX_SIZE_RATIO * timed_rows[-2].symbols
            ):
                check_scaling(self.runner, *timed_rows[-2:])


def make_case_families(grammars: Mapping[str, str | D0lGrammar], powers: Sequence[int]) -> list[list[BenchmarkCase]]:
    return [[make_case_near_size(name, grammar, power) for power in powers] for name, grammar in grammars.items()]


def collect_untuned_grammars(runner: BenchmarkRunner, seed: int, corpus: Path | None) -> dict[str, str]:
    corpus_grammars = (
        sample_corpus_grammars(runner.frond, corpus, seed, CORPUS_COUNT, runner.add_note) if corpus else {}
    )
    random_grammars = {f"random/{index}": generate_random_grammar(index) for index in range(seed, seed + RANDOM_COUNT)}
    return random_grammars | {f"corpus/{name}": text for name, text in corpus_grammars.items()}


def run_matrix(runner: BenchmarkRunner, seed: int, corpus: Path | None) -> None:
    """The most expensive rows come last, so that a run that reaches its deadline skips the fewest."""
    powers = (3, 6) if runner.settings.quick else (3, 6, 7, 8)
    kinds = SizeSweep(
        runner, make_case_families({f"kinds/{name}": grammar for name, grammar in KINDS.items()}, powers), INTERFACES
    )
    kinds.run_sizes(2)
    SizeSweep(
        runner, make_case_families(collect_untuned_grammars(runner, seed, corpus), (3, 6)), MAIN_INTERFACES
    ).finish()
    SizeSweep(runner, make_awkward_cases(), MAIN_INTERFACES).finish()
    kinds.finish()
