"""Grammars that frond was not tuned for: generated at random, or sampled from a third-party corpus."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from .processes import ProcessError, run_process


def generate_random_grammar(seed: int, *, is_d0l: bool = False) -> str:
    """Every successor has at least two nonterminals, so the word grows exponentially."""
    rng = random.Random(seed)
    has_weights, has_contexts, has_parameters, is_3d, has_styles = (not is_d0l and rng.random() < 0.4 for _ in range(5))
    nonterminals = "ABCDE"[: rng.randint(1, 5)]
    commands = [*"FFF+-f", *("&^/" if is_3d else ""), *("!'" if has_styles else "")]

    def make_nonterminal() -> str:
        return rng.choice(nonterminals) + (f"(x*{rng.uniform(0.6, 1):.2f})" if has_parameters else "")

    def make_successor() -> str:
        parts = ["F(x)" if has_parameters else "F", *rng.choices(commands, k=rng.randint(1, 9))]
        parts += [rng.choice(["{}", "[+{}]", "[-{}]"]).format(make_nonterminal()) for _ in range(rng.randint(2, 4))]
        rng.shuffle(parts)
        return "".join(parts)

    predecessor_parameter, context_parameter = ("(x)", "(y)") if has_parameters else ("", "")
    lines = [f"angle: {rng.randint(10, 120)}", "axiom: " + nonterminals[0] + ("(1)" if has_parameters else "")]
    if has_contexts:
        left_context = f"{rng.choice(nonterminals)}{context_parameter}"
        lines += ["ignore: F f + -", f"{left_context} < {nonterminals[0]}{predecessor_parameter} -> {make_successor()}"]
    for symbol in nonterminals:
        lines += [
            f"{symbol}{predecessor_parameter} -> {make_successor()}{weight}"
            for weight in ([" : 1", " : 2"] if has_weights else [""])
        ]
    return "\n".join(lines)


def sample_corpus_grammars(
    frond: Path, directory: Path, seed: int, count: int, add_note: Callable[[str], None]
) -> dict[str, str]:
    """Returns .lsys text by name: up to `count` files per directory, and one entry per library."""
    rng = random.Random(seed)
    grammars: dict[str, str] = {}
    for source_directory in sorted([directory, *(path for path in directory.iterdir() if path.is_dir())]):
        files = sorted(path for path in source_directory.iterdir() if path.suffix in (".l", ".lsys", ".txt"))
        rng.shuffle(files)
        target_count = len(grammars) + count
        for path in files:
            if len(grammars) == target_count:
                break
            try:
                listing = run_process([frond, "check", path], 10).output
                entries = re.findall(rf"^{re.escape(str(path))}: (.+): generation ", listing, re.MULTILINE)
                entry = rng.sample(entries, min(len(entries), 1))
                text = run_process([frond, "convert", path, *(f"--entry={name}" for name in entry)], 10).output
                grammars["-".join([path.stem, *entry]).replace("/", "-")] = text
            except ProcessError:
                add_note(f"{path.name} of the corpus is skipped: frond reports an error in it")
    return grammars
