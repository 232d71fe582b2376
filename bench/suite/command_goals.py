"""The goals for whole runs of the frond command."""

import json
import tempfile
from collections.abc import Sequence
from functools import partial

from .bench import BenchmarkRunner, record_median_run
from .goals import get_excess_ms, get_milliseconds, get_speedup
from .grammars import D0L_GRAMMARS, list_bundled_names
from .processes import ProcessError, ProcessResult, run_process
from .results import Row

STREAMING_TIMEOUT_SECONDS = 30


def count_pythagoras_symbols(generation: int) -> int:
    return (1 << generation) * (6 + generation) // 2 - 2


def time_repeated_runs(runner: BenchmarkRunner, arguments: Sequence[object], row: Row, stdin_text: str = "") -> None:
    record_median_run(
        row, [run_process([runner.frond, *arguments], runner.timeout_seconds, stdin_text=stdin_text) for _ in range(5)]
    )


def create_empty_cache(runner: BenchmarkRunner) -> dict[str, str]:
    """Returns the environment variables that select a new, empty kernel cache."""
    cache_directory = tempfile.mkdtemp(prefix="cache-", dir=runner.settings.temporary_directory)
    return dict.fromkeys(("POCL_CACHE_DIR", "XDG_CACHE_HOME"), cache_directory)


def check_deviceless_commands(runner: BenchmarkRunner) -> None:
    for arguments in (["--help"], ["check", "pythagoras"], ["convert", "pythagoras"]):
        row = runner.add_row(
            f"goals/no-device/small/{arguments[0].strip('-')}", partial(time_repeated_runs, runner, arguments)
        )
        runner.check_goal("--help, check and convert, ms", row, get_milliseconds, max_value=10)


def check_small_export(runner: BenchmarkRunner) -> None:
    arguments = [
        "export",
        "pythagoras",
        "-o",
        runner.settings.temporary_directory / "small.svg",
        *runner.get_device_options(),
    ]

    def time_against_start_up(row: Row) -> None:
        """A driver's start-up varies by more than the goal allows, so interleave the runs and use each minimum."""
        commands: list[Sequence[object]] = [[runner.frond, *arguments], runner.probe.command]
        pairs = [[run_process(command, runner.timeout_seconds) for command in commands] for _ in range(5)]
        record_median_run(row, [min((export for export, _ in pairs), key=lambda result: result.ms)])
        row.baseline, row.baseline_ms = "start-up", min(start_up.ms for _, start_up in pairs)

    def time_cold_cache_run(row: Row) -> None:
        cache_variables = create_empty_cache(runner)
        record_median_run(
            row, [run_process([runner.frond, *arguments], 4 * runner.timeout_seconds, environment=cache_variables)]
        )

    name = "goals/bundled-pythagoras/small/export"
    if runner.is_gpu:
        goal = "A small grammar to SVG, ms beyond the driver's start-up"
        runner.check_goal(goal, runner.add_row(name, time_against_start_up), get_excess_ms, max_value=30)
        return
    row = runner.add_row(name, partial(time_repeated_runs, runner, arguments))
    runner.check_goal("A small grammar to SVG, ms", row, get_milliseconds, max_value=150)
    row = runner.add_row(f"{name}-first", time_cold_cache_run)
    runner.check_goal("A small grammar to SVG with no kernel built, ms", row, get_milliseconds, max_value=5000)


def time_cold_exports(runner: BenchmarkRunner, grammar_names: Sequence[str], row: Row) -> None:
    """Exports each grammar in turn with one new kernel cache. The baseline repeats that with the filled cache."""
    cache_variables = create_empty_cache(runner)
    options = ["-o", runner.get_null_output_path("png"), *runner.get_device_options()]
    timeout_seconds = 4 * runner.timeout_seconds

    def export_grammars() -> list[ProcessResult]:
        return [
            run_process([runner.frond, "export", name, *options], timeout_seconds, environment=cache_variables)
            for name in grammar_names
        ]

    cold_runs = export_grammars()
    row.ms, row.cpu_ms = sum(run.ms for run in cold_runs), sum(run.cpu_ms for run in cold_runs)
    row.resident_bytes = max(run.resident_bytes for run in cold_runs)
    row.baseline, row.baseline_ms = "warm cache", sum(run.ms for run in export_grammars())


def check_cold_start(runner: BenchmarkRunner) -> None:
    if runner.is_gpu or runner.settings.quick:
        return
    for name, grammar_names, max_value in (
        ("pythagoras", ["pythagoras"], 1750),
        ("ternary-tree", ["ternary-tree"], 5500),
        ("cherry-tree", ["cherry-tree"], 5500),
        ("all-bundled", list_bundled_names(), 14_500),
    ):
        row = runner.add_row(f"cold/{name}/png", partial(time_cold_exports, runner, grammar_names))
        runner.check_goal("A first PNG with an empty kernel cache, ms", row, get_milliseconds, max_value=max_value)


def time_against_lindenmayer(runner: BenchmarkRunner, name: str, generations: int, row: Row) -> None:
    path = runner.settings.temporary_directory / "peer.svg"
    time_repeated_runs(
        runner,
        ["export", "-", "-n", generations, "-o", path, *runner.get_device_options()],
        row,
        D0L_GRAMMARS[name].to_text(),
    )
    row.generations = generations
    row.baseline, row.baseline_ms = (
        "lindenmayer",
        runner.baselines.measure_lindenmayer_ms(D0L_GRAMMARS[name], generations, path),
    )


def time_streaming_command(runner: BenchmarkRunner, command: str, generations: int, row: Row) -> None:
    row.generations, row.symbols = generations, count_pythagoras_symbols(generations)
    command_line = [runner.frond, command, "pythagoras", "-n", generations, *runner.get_device_options()]
    if command == "derive":
        result = run_process(command_line, STREAMING_TIMEOUT_SECONDS, output="count")
        symbols = result.output_bytes - len("\n")
    else:
        result = run_process([*command_line, "--json"], STREAMING_TIMEOUT_SECONDS)
        symbols = json.loads(result.output)["symbols"]
    record_median_run(row, [result])
    if symbols != row.symbols:
        raise ProcessError(f"{symbols:,} symbols, where the closed form has {row.symbols:,}")


def check_streaming(runner: BenchmarkRunner) -> None:
    row = runner.add_row("goals/bundled-pythagoras/n=28/pipe", partial(time_streaming_command, runner, "derive", 28))
    runner.check_goal(
        "The exact word into a pipe, GB a second", row, lambda row: row.symbols / row.ms / 1e6, min_value=1
    )
    max_value = None if runner.is_gpu else 1024
    runner.check_goal(
        "The exact word into a pipe, resident MiB", row, lambda row: row.resident_bytes / 2**20, max_value=max_value
    )
    if runner.is_gpu:
        row = runner.add_row(
            "goals/bundled-pythagoras/n=34/stats", partial(time_streaming_command, runner, "stats", 34)
        )
        goal = "A census beyond memory that matches the closed form, G symbols"
        runner.check_goal(goal, row, lambda row: row.symbols / 1e9, min_value=343)


def run_command_goals(runner: BenchmarkRunner) -> None:
    check_deviceless_commands(runner)
    check_small_export(runner)
    for name, generations in [] if runner.is_gpu else [("plant", 10), ("dragon", 20)]:
        row = runner.add_row(
            f"goals/{name}/n={generations}/export", partial(time_against_lindenmayer, runner, name, generations)
        )
        runner.check_goal("Grammar to SVG, whole process, times lindenmayer", row, get_speedup, min_value=10)
    if not runner.settings.quick:
        check_streaming(runner)
