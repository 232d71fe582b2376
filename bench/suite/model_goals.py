"""The goals for real models that are not D0L, each at its own generation count."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .bench import BenchmarkRunner, record_median_run, select_median_run
from .goals import get_excess_ms
from .grammars import BenchmarkCase, list_bundled_names
from .processes import ProcessError, run_process
from .results import Row

COMMAND_RUN_COUNT = 9


@dataclass(frozen=True)
class Model:
    name: str  # group/grammar
    source: str | Path  # a bundled grammar's name, or a file of the corpus
    interfaces: tuple[str, ...]


def list_models(corpus: Path | None) -> list[Model]:
    paths = sorted((corpus / "cpfg").glob("*.l")) if corpus else []
    bundled_interfaces = ("word",) if paths else ("word", "derive")
    return [
        *(Model(f"models/{name}", name, bundled_interfaces) for name in list_bundled_names()),
        *(Model(f"models/cpfg-{path.stem}", path, ("word", "derive")) for path in paths),
    ]


def load_case(runner: BenchmarkRunner, model: Model) -> BenchmarkCase | ProcessError | None:
    """Returns None if `model` is D0L or a corpus file that frond cannot read, and the error of any other failure."""
    try:
        run_process([runner.frond, "check", model.source], 10)
    except ProcessError as error:
        if not isinstance(model.source, Path):
            return error
        runner.add_note(f"{model.source.name} of the corpus is skipped: frond reports an error in it")
        return None
    try:
        text = run_process([runner.frond, "convert", model.source], 10).output
        command = [runner.frond, "stats", model.source, "--json", *runner.get_device_options()]
        stats = json.loads(run_process(command, 4 * runner.timeout_seconds).output)
    except ProcessError as error:
        return error
    # Only a D0L grammar runs its first pass on the device.
    return BenchmarkCase(model.name, text, stats["generations"]) if stats["passes"]["host"] > 0 else None


def raise_error(error: ProcessError, row: Row) -> None:
    raise error


def time_derive_against_check(runner: BenchmarkRunner, model: Model, case: BenchmarkCase, row: Row) -> None:
    size = runner.get_size(case)
    row.generations, row.symbols, row.work = size.generations, size.symbols, size.work
    run_command = partial(run_process, timeout_seconds=runner.timeout_seconds, output="discard")
    derive_runs, check_runs = [], []
    for _ in range(COMMAND_RUN_COUNT):
        derive_runs.append(run_command([runner.frond, "derive", model.source, *runner.get_device_options()]))
        check_runs.append(run_command([runner.frond, "check", model.source]))
    record_median_run(row, derive_runs)
    row.baseline, row.baseline_ms = "frond check", select_median_run(check_runs).ms


def measure_model(
    runner: BenchmarkRunner, model: Model, case: BenchmarkCase | ProcessError, interface: str
) -> Row | None:
    row_name = f"{model.name}/{interface}"
    if isinstance(case, ProcessError):
        return runner.add_row(row_name, partial(raise_error, case))
    if interface == "derive":
        return runner.add_row(row_name, partial(time_derive_against_check, runner, model, case))
    return runner.measure(case, interface)


def run_model_goals(runner: BenchmarkRunner, corpus: Path | None) -> None:
    """These rows take microseconds, so no other process may run: each baseline is awaited before the next row."""
    models = [model for model in list_models(corpus) if runner.is_selected(model.name, model.interfaces)]
    # Each `frond stats` waits for the driver to start, so spare cores run several at once.
    with ThreadPoolExecutor(max(len(os.sched_getaffinity(0)) // 2, 1)) as executor:
        cases = list(executor.map(partial(load_case, runner), models))
    for interface, goal, max_value in (
        ("word", "Rewriting a real model, ms beyond the serial reference", 0.2),
        ("derive", "Deriving a real model, whole process, ms beyond check", 5),
    ):
        for model, case in zip(models, cases):
            if case is not None and interface in model.interfaces:
                row = measure_model(runner, model, case, interface)
                runner.check_goal(goal, row, get_excess_ms, max_value=max_value)
