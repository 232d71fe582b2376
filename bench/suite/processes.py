"""Runs subprocesses with a timeout: single commands, and the long-lived probe."""

import json
import os
import select
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

Reply = dict[str, Any]
MAX_POOLED_BYTES = 32 << 20  # of device memory retained between requests


class ProcessError(Exception):
    """A program gave no result. The benchmark continues."""


class ProcessTimeoutError(ProcessError):
    def __init__(self, timeout_seconds: float) -> None:
        super().__init__(f"over {timeout_seconds:.3g} s")


@dataclass(frozen=True)
class ProcessResult:
    ms: float
    cpu_ms: float
    resident_bytes: int
    output: str
    output_bytes: int


def count_bytes(pipe: IO[bytes]) -> int:
    buffer, total = bytearray(1 << 20), 0
    while size := os.readv(pipe.fileno(), [buffer]):
        total += size
    return total


def run_process(
    command: Sequence[object],
    timeout_seconds: float,
    *,
    stdin_text: str = "",
    output: Literal["capture", "count", "discard"] = "capture",
    environment: Mapping[str, str] | None = None,
) -> ProcessResult:
    """Times `command`, with `stdin_text` as its input. Raises ProcessError unless it exits with 0."""
    with tempfile.TemporaryFile() as stdin_file, tempfile.TemporaryFile() as stderr_file:
        stdin_file.write(stdin_text.encode())
        stdin_file.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(
            [str(argument) for argument in command],
            stdin=stdin_file,
            stdout=subprocess.DEVNULL if output == "discard" else subprocess.PIPE,
            stderr=stderr_file,
            env={**os.environ, **environment} if environment else None,
        ) as process:
            timer = threading.Timer(timeout_seconds, process.kill)
            timer.start()
            try:
                captured = process.stdout.read() if process.stdout and output == "capture" else b""
                size = count_bytes(process.stdout) if process.stdout and output == "count" else len(captured)
                _, status, usage = os.wait4(process.pid, 0)
                elapsed_seconds = time.perf_counter() - start
                process.returncode = os.waitstatus_to_exitcode(status)
            finally:
                timer.cancel()
        if process.returncode != 0:
            if elapsed_seconds >= timeout_seconds:
                raise ProcessTimeoutError(timeout_seconds)
            stderr_file.seek(0)
            lines = stderr_file.read().decode(errors="replace").splitlines()
            error_lines = [line for line in lines if "error" in line] or lines
            raise ProcessError(error_lines[0] if error_lines else f"exit status {process.returncode}")
    return ProcessResult(
        1000 * elapsed_seconds, 1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss << 10, captured.decode(), size
    )


class Probe:
    """frond_probe, restarted after a request that crashes it or times out."""

    def __init__(self, program: Path, device: str) -> None:
        self.command = [str(program), device]
        self.process: subprocess.Popen[str] | None = None
        self.has_large_pool = False
        self.device = self.start()

    def start(self) -> Reply:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.has_large_pool = False
        return self.receive_reply(60)

    def stop(self) -> int:
        if self.process is None:
            return 0
        process, self.process = self.process, None
        process.kill()
        process.communicate()
        return process.returncode

    def receive_reply(self, timeout_seconds: float) -> Reply:
        assert self.process and self.process.stdout
        if not select.select([self.process.stdout], [], [], timeout_seconds)[0]:
            self.stop()
            raise ProcessTimeoutError(timeout_seconds)
        line = self.process.stdout.readline()
        if not line:
            raise ProcessError(f"frond_probe ended with status {self.stop()}")
        reply: Reply = json.loads(line)
        if "error" in reply:
            raise ProcessError(reply["error"].splitlines()[0])
        return reply

    def send_request(self, request: Reply, timeout_seconds: float, *, isolated: bool = False) -> Reply:
        """An `isolated` request reuses no buffers from earlier requests."""
        reopen_device = self.process is not None and (isolated or self.has_large_pool)
        if self.process is None:
            self.start()
        assert self.process and self.process.stdin
        self.has_large_pool = True  # unless the reply says otherwise
        print(json.dumps({**request, "reopens": reopen_device}), file=self.process.stdin, flush=True)
        reply = self.receive_reply(timeout_seconds)
        self.has_large_pool = reply["device_bytes"] > MAX_POOLED_BYTES
        return reply
