"""The results of a run, and their JSON file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

Status = Literal["ok", "failed", "timed out", "too slow", "not run"]
Outcome = Literal["met", "missed", "not measured"]


@dataclass
class Row:
    name: str  # group/grammar/size/interface, with no size if the grammar has its own generation count
    status: Status = "ok"
    note: str = ""
    generations: int = 0
    symbols: int = 0
    work: int = 0  # symbols summed over generations
    ms: float = 0
    cpu_ms: float | None = None
    resident_bytes: int = 0
    device_bytes: int | None = None
    baseline: str = ""
    baseline_ms: float | None = None
    ceiling_share: float | None = None
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def speedup(self) -> float | None:
        return self.baseline_ms / self.ms if self.baseline_ms and self.ms else None


@dataclass
class Verdict:
    goal: str
    row: str
    outcome: Outcome
    value: float | None
    bound: str
    note: str = ""


@dataclass
class Results:
    device: str
    is_gpu: bool
    cores: int
    ceiling_bytes_per_ms: float | None = None
    seconds: float = 0
    rows: list[Row] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        """Replaces `path` atomically, so that an interrupted run leaves a valid file."""
        temporary_path = path.with_name(path.name + ".part")
        temporary_path.write_text(json.dumps(asdict(self), indent=1) + "\n")
        temporary_path.replace(path)

    @staticmethod
    def load(path: Path) -> "Results":
        fields = json.loads(path.read_text())
        fields["rows"] = [Row(**row) for row in fields["rows"]]
        fields["verdicts"] = [Verdict(**verdict) for verdict in fields["verdicts"]]
        return Results(**fields)
