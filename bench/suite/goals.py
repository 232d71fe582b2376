"""The goals for the engine and the window, and the rows that measure them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .bench import BenchmarkRunner
from .grammars import (
    D0L_GRAMMARS,
    DIFFUSION,
    KINDS,
    WEED,
    BenchmarkCase,
    make_context_tip_case,
    make_nested_tropism_cases,
    make_orchard_case,
)
from .processes import run_process
from .results import Row
from .untuned import generate_random_grammar


def get_speedup(row: Row) -> float | None:
    return row.speedup


def get_excess_ms(row: Row) -> float | None:
    return None if row.baseline_ms is None else row.ms - row.baseline_ms


def get_ceiling_percent(row: Row) -> float | None:
    return 100 * row.ceiling_share if row.ceiling_share else None


def get_milliseconds(row: Row) -> float:
    return row.ms


def get_million_segments_per_second(row: Row) -> float:
    return float(row.details["segments"] / row.ms / 1e3)


def make_d0l_case(name: str, generations: int) -> BenchmarkCase:
    return BenchmarkCase(f"goals/{name}/n={generations}", D0L_GRAMMARS[name], generations)


def make_bundled_case(runner: BenchmarkRunner, name: str, generations: int) -> BenchmarkCase:
    return BenchmarkCase(
        f"goals/bundled-{name}/n={generations}", run_process([runner.frond, "convert", name], 10).output, generations
    )


def start_selected_baselines(
    runner: BenchmarkRunner, cases: Iterable[BenchmarkCase], interfaces: Sequence[str]
) -> None:
    for case in cases:
        if runner.is_selected(case.name, interfaces):
            runner.start_baseline(case)


def check_d0l_on_gpu(runner: BenchmarkRunner) -> None:
    min_cub_speedups = {"pythagoras": 12, "dragon": 12, "plant": 7}
    for name, generations in {"pythagoras": 26, "dragon": 28, "plant": 13, "hilbert": 14, "bush": 9}.items():
        case = make_d0l_case(name, generations)
        runner.check_goal(
            "D0L rewriting, times CUB",
            runner.measure(case, "word"),
            get_speedup,
            min_value=min_cub_speedups.get(name),
        )
        row = runner.measure(case, "segments", compare_baseline=False)
        runner.check_goal("D0L grammar to segments, % of the write ceiling", row, get_ceiling_percent, min_value=60)
        min_rate = 100_000 if name == "plant" else None
        runner.check_goal(
            "D0L grammar to segments, M a second", row, get_million_segments_per_second, min_value=min_rate
        )
    random_grammars = {f"random-plain-{seed}": generate_random_grammar(seed, is_d0l=True) for seed in range(3)}
    for name, grammar in (D0L_GRAMMARS | random_grammars).items():
        row = runner.measure(
            BenchmarkCase(f"goals/{name}/1e9", grammar, min_symbols=8 * 10**8), "word", compare_baseline=False
        )
        runner.check_goal("D0L rewriting, % of the write ceiling", row, get_ceiling_percent, min_value=50)


def check_d0l_on_cpu(runner: BenchmarkRunner) -> None:
    for name, generations in {"pythagoras": 22, "dragon": 24, "plant": 12, "hilbert": 12, "bush": 8}.items():
        case = make_d0l_case(name, generations)
        min_value = 2 if name == "pythagoras" else 1.5
        runner.check_goal(
            "D0L rewriting, times serial", runner.measure(case, "word"), get_speedup, min_value=min_value
        )
        runner.check_goal(
            "D0L grammar to segments, times serial", runner.measure(case, "segments"), get_speedup, min_value=3
        )


@dataclass(frozen=True)
class GeneralGrammarGoal:
    name: str
    gpu_generations: int
    cpu_generations: int
    # Minimum rates on a GPU, in billions per second.
    min_symbol_rate: float | None = None
    min_summed_rate: float | None = None
    min_turtle_rate: float | None = None

    def make_case(self, runner: BenchmarkRunner) -> BenchmarkCase:
        generations = self.gpu_generations if runner.is_gpu else self.cpu_generations
        return BenchmarkCase(f"goals/{self.name}/n={generations}", (KINDS | {"weed": WEED})[self.name], generations)


GENERAL_GRAMMAR_GOALS = [
    GeneralGrammarGoal("3d", 13, 11, min_turtle_rate=8),
    GeneralGrammarGoal("parametric", 24, 20, min_summed_rate=10, min_turtle_rate=8),
    GeneralGrammarGoal("tropism", 24, 20),
    GeneralGrammarGoal("weed", 15, 12, min_symbol_rate=150, min_turtle_rate=25),
    GeneralGrammarGoal("context", 65, 56, min_summed_rate=20),
    GeneralGrammarGoal("stochastic", 16, 12, min_symbol_rate=150, min_turtle_rate=25),
]


def check_general_grammars(runner: BenchmarkRunner) -> None:
    for goal in GENERAL_GRAMMAR_GOALS:
        case = goal.make_case(runner)
        min_value = 100 if runner.is_gpu else 0.7 if goal.name == "context" else 1
        word_row = runner.measure(case, "word")
        segments_row = runner.measure(case, "segments", profiles=True)
        runner.check_goal("Non-D0L rewriting, times the serial reference", word_row, get_speedup, min_value=min_value)
        runner.check_goal(
            "Non-D0L grammar to segments, times the serial reference", segments_row, get_speedup, min_value=min_value
        )
        if not runner.is_gpu:
            continue
        runner.check_goal(
            "Non-D0L rewriting, G symbols a second",
            word_row,
            lambda row: row.symbols / row.ms / 1e6,
            min_value=goal.min_symbol_rate,
        )
        runner.check_goal(
            "Non-D0L rewriting, G summed symbols a second",
            word_row,
            lambda row: row.work / row.ms / 1e6,
            min_value=goal.min_summed_rate,
        )
        runner.check_goal(
            "The general turtle alone, G segments a second",
            segments_row,
            lambda row: float(row.details["segments"] / row.details["turtle_ms"]) / 1e6,
            min_value=goal.min_turtle_rate,
        )


def check_long_parametric_words(runner: BenchmarkRunner) -> None:
    generations = 24 if runner.is_gpu else 20
    tree = BenchmarkCase(
        f"goals/binary-tree/n={generations}", KINDS["parametric"], generations, cub_program="cub_parametric"
    )
    orchard = make_orchard_case(32 if runner.is_gpu else 8)
    diffusion = BenchmarkCase("goals/diffusion/n=120", DIFFUSION, 120)
    if not runner.is_gpu:
        for case, min_value in ((tree, 4), (orchard, 4), (diffusion, 20)):
            goal = "Long parametric words, times the serial reference"
            runner.check_goal(goal, runner.measure(case, "word"), get_speedup, min_value=min_value)
        return
    runner.check_goal("Long parametric words, times CUB", runner.measure(tree, "word"), get_speedup, min_value=1)
    start_selected_baselines(runner, (orchard, diffusion), ("word",))
    for case, max_value in ((orchard, 10), (diffusion, 4)):
        row = runner.measure(case, "word")
        runner.check_goal("Long parametric words, ms", row, get_milliseconds, max_value=max_value)


def check_worst_cases(runner: BenchmarkRunner) -> None:
    tip_cases = [
        make_context_tip_case("context-tip", "FA"),
        make_context_tip_case("context-tip-with-brackets", "[F]FA"),
    ]
    start_selected_baselines(runner, tip_cases, ("word",))
    for case in tip_cases:
        goal = "Growth at the tip with a context, times the serial reference"
        runner.check_goal(goal, runner.measure(case, "word"), get_speedup, min_value=1)
    for case in make_nested_tropism_cases() if runner.is_gpu else []:
        goal = "Deep nesting with tropism to segments, times the serial reference"
        runner.check_goal(goal, runner.measure(case, "segments"), get_speedup, min_value=1)


def check_output_stages(runner: BenchmarkRunner) -> None:
    for name, generations in ({"plant": 13, "dragon": 27} if runner.is_gpu else {"plant": 12, "dragon": 24}).items():
        case = make_d0l_case(name, generations)
        for interface, goal, min_value in (
            ("raster", "Rasterising segments under a pixel", 30_000 if runner.is_gpu else 100),
            ("svg-writer", "Writing SVG", 200 if runner.is_gpu else 30),
        ):
            row = runner.measure(case, interface, compare_baseline=False)
            runner.check_goal(f"{goal}, M segments a second", row, get_million_segments_per_second, min_value=min_value)


def check_frame_times(runner: BenchmarkRunner) -> None:
    if runner.is_gpu:
        row = runner.measure(make_bundled_case(runner, "plant", 13), "frame", compare_baseline=False)
        runner.check_goal("Grammar text to a 1080p frame, ms", row, get_milliseconds, max_value=8)
    runner.measure(make_bundled_case(runner, "leafy-bush", 10 if runner.is_gpu else 8), "orbit", compare_baseline=False)
    for name, generations in {"pythagoras": 60, "dragon": 60, "plant": 40}.items():
        row = runner.measure(
            make_bundled_case(runner, name, generations),
            "zoom",
            compare_baseline=False,
            timeout_factor=1 if runner.is_gpu else 2,
        )
        runner.check_goal(
            "The worst frame at zooms to 1e12, ms", row, get_milliseconds, max_value=16 if runner.is_gpu else 500
        )


def check_longest_launch(runner: BenchmarkRunner) -> None:
    """Desktop drivers reset a GPU after two seconds."""

    def get_longest_launch_ms(row: Row) -> float:
        return float(row.details.get("longest_launch_ms", 0))

    if timed_rows := [row for row in runner.results.rows if get_longest_launch_ms(row) > 0]:
        runner.check_goal(
            "The longest launch in any row, ms",
            max(timed_rows, key=get_longest_launch_ms),
            get_longest_launch_ms,
            max_value=250,
        )


def run_engine_goals(runner: BenchmarkRunner) -> None:
    # The writers may use every core, so they run while no background baseline does.
    check_output_stages(runner)
    start_selected_baselines(runner, (goal.make_case(runner) for goal in GENERAL_GRAMMAR_GOALS), ("word", "segments"))
    (check_d0l_on_gpu if runner.is_gpu else check_d0l_on_cpu)(runner)
    check_frame_times(runner)
    check_general_grammars(runner)
