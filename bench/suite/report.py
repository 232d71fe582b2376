"""Results as tables, for a terminal or as Markdown."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .results import Results, Row, Verdict

ROW_HEADERS = ("Row", "Symbols", "ms", "CPU ms", "Resident MiB", "Device MiB", "Ratio", "Ceiling", "Baseline, or note")
ROW_WIDTHS = (52, 15, 9, 9, 12, 10, 8, 7, 0)


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]

    def to_text(self) -> str:
        lines = [self.headers, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines)]
        return "\n".join([self.title, *("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)])

    def to_markdown(self) -> str:
        lines = [self.headers, ["---"] * len(self.headers), *self.rows]
        cells = ("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
        return "\n".join([f"### {self.title}", "", *cells])


def format_number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def format_row_cells(row: Row) -> list[str]:
    symbols = "" if row.symbols == 0 else "over 2^64" if row.symbols >= 2**64 - 1 else f"{row.symbols:,}"
    if row.status != "ok":
        return [row.name, symbols, *[""] * 6, f"{row.status}: {row.note}"]
    memory = [None if size is None else size / 2**20 for size in (row.resident_bytes, row.device_bytes)]
    ceiling_percent = "" if row.ceiling_share is None else f"{format_number(100 * row.ceiling_share)}%"
    return [
        row.name,
        symbols,
        *map(format_number, [row.ms, row.cpu_ms, *memory, row.speedup]),
        ceiling_percent,
        row.baseline,
    ]


def align_cells(cells: Sequence[str]) -> str:
    return " ".join([cells[0].ljust(ROW_WIDTHS[0]), *map(str.rjust, cells[1:], ROW_WIDTHS[1:])]).rstrip()


def format_progress_line(row: Row) -> str:
    return align_cells(format_row_cells(row))


def make_largest_size_table(results: Results) -> Table:
    """One cell for each kind and interface."""
    cells: dict[str, dict[str, str]] = {}
    for row in results.rows:
        if row.name.startswith("kinds/") and row.status == "ok":
            _, kind, size, interface = row.name.split("/")
            cells.setdefault(kind, {})[interface] = f"{format_number(row.ms)} ({size})"
    interfaces = list(dict.fromkeys(interface for line in cells.values() for interface in line))
    rows = [[kind, *(line.get(interface, "") for interface in interfaces)] for kind, line in cells.items()]
    return Table("Milliseconds at the largest size that was run", ["Kind", *interfaces], rows)


def make_goal_table(title: str, verdicts: list[Verdict]) -> Table:
    rows = [
        [
            verdict.goal,
            verdict.row.removeprefix("goals/"),
            format_number(verdict.value),
            verdict.bound,
            verdict.outcome,
            verdict.note,
        ]
        for verdict in sorted(verdicts, key=lambda verdict: verdict.goal)
    ]
    return Table(title, ["Goal", "Row", "Measured", "Expected", "Outcome", "Note"], rows)


def collapse_model_verdicts(verdicts: list[Verdict]) -> list[Verdict]:
    """Keeps only the worst row of each goal of the group `models`. Those goals are all upper bounds."""

    def get_severity(verdict: Verdict) -> tuple[int, float]:
        rank = ("met", "not measured", "missed").index(verdict.outcome)
        return rank, math.inf if verdict.value is None else verdict.value

    collapsed: list[Verdict] = []
    verdicts_by_goal: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.row.startswith("models/"):
            verdicts_by_goal.setdefault(verdict.goal, []).append(verdict)
        else:
            collapsed.append(verdict)
    for goal_verdicts in verdicts_by_goal.values():
        worst = max(goal_verdicts, key=get_severity)
        met_count = sum(verdict.outcome == "met" for verdict in goal_verdicts)
        note = f"the worst row; {met_count} of {len(goal_verdicts)} met"
        collapsed.append(replace(worst, note=f"{note}; {worst.note}" if worst.note else note))
    return collapsed


def format_summary(results: Results, *, markdown: bool, include_rows: bool) -> str:
    scaling = [verdict for verdict in results.verdicts if verdict.goal.startswith("Scaling")]
    scaling_failures = [verdict for verdict in scaling if verdict.outcome != "met"]
    goal_verdicts = [verdict for verdict in results.verdicts if verdict not in scaling]
    tables = [
        Table("Rows", ROW_HEADERS, [format_row_cells(row) for row in results.rows if include_rows]),
        make_largest_size_table(results),
        make_goal_table("Goals", collapse_model_verdicts(goal_verdicts)),
        make_goal_table("Where the scaling rule fails", scaling_failures),
    ]
    ceiling = results.ceiling_bytes_per_ms
    outcomes = Counter[str](verdict.outcome for verdict in results.verdicts)
    summary_lines = [
        f"{results.device}, with {results.cores} cores, in {results.seconds:.0f} s",
        *([f"The write ceiling is {format_number(ceiling / 1e6)} GB/s"] if ceiling else []),
        f"{sum(row.status == 'ok' for row in results.rows)} of {len(results.rows)} rows have a time",
        f"{len(scaling) - len(scaling_failures)} of {len(scaling)} scaling checks hold",
        "In all, " + ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("met", "missed", "not measured")),
        *(f"Note: {note}" for note in results.notes),
    ]
    formatted_tables = [table.to_markdown() if markdown else table.to_text() for table in tables if table.rows]
    return "\n\n".join([*formatted_tables, "\n".join(f"- {line}" for line in summary_lines)])
