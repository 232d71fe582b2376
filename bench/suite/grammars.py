"""The named benchmark grammars: one of each kind, and the worst cases of the group `awkward`."""

import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class D0lGrammar:
    """A D0L grammar in which only F draws, in the form that cub_rewrite and serial_plain accept."""

    axiom: str
    productions: tuple[str, ...]
    turns_per_circle: int

    def to_text(self) -> str:
        return "\n".join([f"axiom: {self.axiom}", f"angle: {360 / self.turns_per_circle}", *self.productions])


@dataclass(frozen=True)
class BenchmarkCase:
    """A grammar at one size: generation `generations`, or the first earlier one with `min_symbols` symbols."""

    name: str  # group/grammar/size
    grammar: str | D0lGrammar
    generations: int = 200
    min_symbols: int | None = None
    counts: tuple[int, int] | None = None  # symbols and work, if counting them is slow
    cub_program: str | None = None  # the baseline for `word` on a GPU, if one has this grammar compiled in

    @property
    def text(self) -> str:
        return self.grammar.to_text() if isinstance(self.grammar, D0lGrammar) else self.grammar


def list_bundled_names() -> list[str]:
    return sorted(path.stem for path in (Path(__file__).resolve().parents[2] / "grammars").glob("*.lsys"))


def make_case_near_size(family: str, grammar: str | D0lGrammar, power: int) -> BenchmarkCase:
    return BenchmarkCase(f"{family}/1e{power}", grammar, min_symbols=6 * 10 ** (power - 1))


# This Pythagoras has the bundled one's word, but draws only the stems.
D0L_GRAMMARS = {
    "pythagoras": D0lGrammar("A", ("A=F[A]A", "F=FF"), 8),
    "dragon": D0lGrammar("FX", ("X=X+YF+", "Y=-FX-Y"), 4),
    "plant": D0lGrammar("X", ("X=F+[[X]-X]-F[-FX]+X", "F=FF"), 14),
    "hilbert": D0lGrammar("A", ("A=+BF-AFA-FB+", "B=-AF+BFB+FA-"), 4),
    "bush": D0lGrammar("F", ("F=FF-[-F+F+F]+[+F-F-F]",), 16),
}

WEED = "angle: 25.7\naxiom: F\nF -> F[+F]F[-F]F : 0.33\nF -> F[+F]F : 0.33\nF -> F[-F]F : 0.34"

# The mean segment is far under a pixel, and a run of others crosses the screen.
LONG_AMONG_SHORT = "angle: 179.3\naxiom: AB\nA -> AAA\nB -> BB : 1\ninterpret:\nA -> F(1e-7)\nB -> F(1)+"

NESTING = "A -> [+F\nB -> ]"

KINDS: dict[str, str | D0lGrammar] = {
    "plain": D0L_GRAMMARS["plant"],
    "stochastic": "angle: 25\naxiom: X\nX -> F+[[X]-X]-F[-FX]+X : 0.6\nX -> F[-X]FX : 0.4\nF -> FF",
    "context": """angle: 22.5\nignore: + - F\naxiom: F1F1F1
0 < 0 > 0 -> 0; 0 < 0 > 1 -> 1[+F1F1]; 0 < 1 > 0 -> 1; 0 < 1 > 1 -> 1
1 < 0 > 0 -> 0; 1 < 0 > 1 -> 1F1; 1 < 1 > 0 -> 1; 1 < 1 > 1 -> 0; + -> -; - -> +""",
    "parametric": "axiom: A(1,10)\nA(l,w) : l > 1e-6 -> !(w)F(l)[+(35)A(l*0.75,w*0.7)][-(25)A(l*0.8,w*0.7)]",
    "cut": "angle: 25\naxiom: X\nX -> F[+X]F[-FCX]+X\nC -> D\nD -> %\nF -> FF",
    "3d": "angle: 25\naxiom: X\nX -> F&[[X]/X]-F[^FX]\\X\nF -> FF",
    "tropism": "tropism: 0 -1 0 0.1\naxiom: A(1)\nA(l) -> F(l)[&(30)A(l*0.8)]/(137.5)[&(20)A(l*0.9)]",
    "polygons": "angle: 22.5\naxiom: X\nX -> F[+X]['{-f+f+f-|-f+f+f}]F[-X]+X\nF -> FF",
    "second-heading": """angle: 25
turtle: D draw second-heading
turtle: L turn-left 17 second-heading
turtle: R turn-right 31 second-heading
axiom: X\nX -> F[+LX]D[-RX]LX\nF -> FF\nD -> DD""",
}

# A filament of 2**20 cells after 20 generations, then diffusion between neighbours.
DIFFUSION = """axiom: C(1)
C(c) : generation <= 20 -> C(random()) C(random())
C(l) < C(c) > C(r) : generation > 20 -> C(c + (l + r - 2*c)/4)
interpret:
C(c) -> +(c) F"""


def make_orchard_case(side: int) -> BenchmarkCase:
    """`side` by `side` cherry trees, with parameters, conditions, random numbers, decomposition and interpretation."""
    text = f"""modules: Bud Fork Limb Blossom Row Plot
define: spread = 75, twig = 0.022, side = {side}
seed: 1
width unit: 1
axiom: Plot(side)
Bud(w) : w > twig -> Limb(w) Limb(w*0.97) /(random(70,130)) Fork(w,random(0.25,0.5))
decompose:
Plot(n) : n > 0 -> [Row(side)] &(90) f(12) ^(90) Plot(n-1)
Row(n) : n > 0 -> [F(0.6) Bud(1)] -(90) f(12) +(90) Row(n-1)
Limb(w) -> !(w) +(nran(0,7)) &(nran(0,7)) F(1.25*w^0.42*random(0.7,1.3))
Fork(w,share) -> [&(spread*(1 - share)*0.8) Bud(w*sqrt(share))] ^(spread*share*0.8) Bud(w*sqrt(1 - share))
interpret:
depth: 2
Bud(w) -> Blossom Blossom Blossom Blossom
Blossom -> ['(random(1,5)) /(random(360)) &(random(140)) f(random(0.4)) @O(random(0.13,0.26))]"""
    return BenchmarkCase(f"goals/orchard/side={side}", text, 22)


def make_context_tip_case(name: str, axiom: str) -> BenchmarkCase:
    """A word that grows only at its tip, by a production with a left context."""
    return BenchmarkCase(f"awkward/{name}/3000", f"angle: 1\naxiom: {axiom}\nF < A -> {'+F' * 50}A", 3000)


def make_slow_growth_cases(name: str, productions: str) -> list[BenchmarkCase]:
    return [
        BenchmarkCase(
            f"awkward/{name}/{n}", f"angle: 7\naxiom: A\n{productions}", n, counts=(n + 1, (n + 1) * (n + 2) // 2)
        )
        for n in (10_000, 100_000)
    ]


def make_long_successor_case(length: int) -> BenchmarkCase:
    filler = "".join(random.Random(length).choices("FF+-", k=length // 10 - 1))
    return BenchmarkCase(f"awkward/enormous-successor/{length}", f"angle: 60\naxiom: A\nA -> {(filler + 'A') * 10}", 2)


def make_parametric_successor_case(module_count: int) -> BenchmarkCase:
    text = f"angle: 7\naxiom: A(1)\nA(x) -> {'F(x+1)+' * (module_count // 2)}"
    return BenchmarkCase(f"awkward/parametric-successor/{module_count}", text, 1)


def make_many_production_cases(name: str, weights: tuple[str, ...]) -> list[BenchmarkCase]:
    rng = random.Random(200)
    symbols = [chr(0x4E00 + index) for index in range(200)]
    productions = [
        "{} -> F{}[+{}]-{}".format(symbol, *rng.choices(symbols, k=3)) + weight
        for symbol in symbols
        for weight in weights
    ]
    return [
        make_case_near_size(f"awkward/{name}", "\n".join([f"angle: 20\naxiom: {symbols[0]}", *productions]), power)
        for power in (6, 7)
    ]


def make_doubling_cases(name: str, settings: str, interpretation: str, generations: int) -> list[BenchmarkCase]:
    """Words with 2**n each of A and B, drawn by the productions in `interpretation`."""
    text = f"{settings}\nA -> AA\nB -> BB\ninterpret:\n{interpretation}"
    return [BenchmarkCase(f"awkward/{name}/{2**n}", text, n) for n in (generations - 3, generations)]


def make_many_condition_cases(count: int, generations: int) -> list[BenchmarkCase]:
    productions = [
        f"A(x) : x == {index} -> A({2 * index % count})+FA({(2 * index + 1) % count})" for index in range(count)
    ]
    text = "\n".join(["angle: 20\naxiom: A(1)", *productions])
    return [BenchmarkCase(f"awkward/{count}-conditions/{2**n}", text, n) for n in (generations - 3, generations)]


def make_nested_tropism_cases() -> list[BenchmarkCase]:
    return make_doubling_cases("deep-nesting-with-tropism", "angle: 1\ntropism: 0 -1 0 0.01\naxiom: AB", NESTING, 15)


def make_awkward_cases() -> list[list[BenchmarkCase]]:
    """Each family has two cases, the first about a tenth the size of the second."""
    return [
        make_slow_growth_cases("slow-growth", "A -> FA"),
        make_slow_growth_cases("slow-stochastic-growth", "A -> FA : 0.8\nA -> +A : 0.2"),
        [make_long_successor_case(length) for length in (100_000, 1_000_000)],
        make_many_production_cases("200-rules", ("",)),
        make_many_production_cases("200-stochastic-rules", (" : 1", " : 2")),
        make_many_condition_cases(1000, 16),
        make_many_condition_cases(10_000, 7),
        [make_parametric_successor_case(module_count) for module_count in (20_000, 200_000)],
        [BenchmarkCase(f"awkward/long-among-short/{3**n}", LONG_AMONG_SHORT, n) for n in (12, 14)],
        make_doubling_cases("deep-nesting", "angle: 0.01\naxiom: AB", NESTING, 20),
        make_nested_tropism_cases(),
        make_doubling_cases("one-pixel", "angle: 137.5\nturtle: L draw 100000\naxiom: LAB", "A -> F+", 20),
        make_doubling_cases("across-the-screen", "angle: 179.3\naxiom: AB", "A -> F+", 16),
        make_doubling_cases("large-discs", "angle: 137.5\naxiom: AB", "A -> [f@o(10)]+", 9),
        make_doubling_cases("star-polygon", "angle: 179.3\naxiom: {AB}", "A -> f+", 14),
        [
            make_case_near_size("awkward/one-large-polygon", "angle: 60\naxiom: {f--f--f}\nf -> f+f--f+f", power)
            for power in (6, 7)
        ],
    ]
