#!/usr/bin/env python3
"""Times every kind of grammar through every interface against its baseline. Exits with 1 if a goal is missed."""

import argparse
import re
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from suite.bench import BenchmarkRunner, Settings
from suite.command_goals import check_cold_start, run_command_goals
from suite.goals import check_long_parametric_words, check_longest_launch, check_worst_cases, run_engine_goals
from suite.matrix import run_matrix
from suite.model_goals import run_model_goals
from suite.plot import write_plot
from suite.processes import ProcessError
from suite.report import ROW_HEADERS, align_cells, format_summary
from suite.results import Results

ROOT = Path(__file__).resolve().parent.parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_argument = parser.add_argument
    add_argument(
        "--programs",
        type=Path,
        default=ROOT / "build",
        metavar="DIR",
        help="contains frond, frond_probe and the baselines",
    )
    add_argument("--device", default="", help="as for frond")
    add_argument("--only", default="", metavar="PATTERN", help="the rows whose names match this regular expression")
    add_argument(
        "--quick", action="store_true", help="kinds only up to a million symbols, nothing beyond memory, no cold rows"
    )
    add_argument(
        "--corpus",
        type=Path,
        metavar="DIR",
        help="third-party grammars; by default ../shared/corpus, if it is there",
    )
    add_argument("--seed", type=int, default=0, help="selects the random and corpus grammars")
    add_argument("--limit", type=float, metavar="SECONDS", help="timeout per row: 8 on a GPU, and 12 on a CPU")
    add_argument("--minutes", type=float, help="after which no row is started: 5.5 on a GPU, and 11 on a CPU")
    add_argument("--json", type=Path, metavar="FILE", help="for the results; by default bench.json beside the programs")
    add_argument("--show", type=Path, metavar="FILE", help="show the results of an earlier run, and run nothing")
    add_argument("--markdown", action="store_true", help="print the summary tables as Markdown")
    add_argument("--plot", type=Path, metavar="FILE", help="draw time against size as an SVG")
    return parser.parse_args()


def run_benchmarks(arguments: argparse.Namespace) -> Results:
    programs = arguments.programs.resolve()
    default_corpus = ROOT.parent / "shared" / "corpus"
    corpus = arguments.corpus or (default_corpus if default_corpus.is_dir() else None)
    if corpus and not corpus.is_dir():
        raise ValueError(f"the corpus {corpus} is not a directory")
    with tempfile.TemporaryDirectory() as temporary_directory:
        settings = Settings(
            programs=programs,
            device=arguments.device,
            only=re.compile(arguments.only),
            quick=arguments.quick,
            timeout_seconds=arguments.limit,
            minutes=arguments.minutes,
            json_path=arguments.json or programs / "bench.json",
            temporary_directory=Path(temporary_directory),
        )
        with closing(BenchmarkRunner(settings)) as runner:
            print(align_cells(ROW_HEADERS))
            run_model_goals(runner, corpus)
            check_long_parametric_words(runner)
            check_worst_cases(runner)
            check_cold_start(runner)
            run_command_goals(runner)
            run_engine_goals(runner)
            run_matrix(runner, arguments.seed, corpus)
            check_longest_launch(runner)
    if not runner.results.rows:
        raise ValueError(f"no row matches '{arguments.only}'")
    print()
    return runner.results


def main() -> int:
    arguments = parse_arguments()
    try:
        results = Results.load(arguments.show) if arguments.show else run_benchmarks(arguments)
        print(format_summary(results, markdown=arguments.markdown, include_rows=bool(arguments.show)))
        if arguments.plot:
            write_plot(results, arguments.plot)
    except (OSError, ValueError, re.error, ProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return int(any(verdict.outcome == "missed" for verdict in results.verdicts))


if __name__ == "__main__":
    sys.exit(main())
