"""Draws time against size as an SVG: a panel for each interface, and a line for each kind of grammar."""

import math
from pathlib import Path
from xml.etree import ElementTree

from .results import Results

COLOURS = ("#222222", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7b3294", "#8c8c8c")
COLUMN_COUNT = 3
WIDTH, HEIGHT = 230, 170  # of a panel
LEFT, TOP, GAP = 65, 85, 65
SYMBOL_TICKS = {3: "1,000", 6: "1 M", 8: "100 M"}
TIME_LABELS = ("1 µs", "10 µs", "0.1 ms", "1 ms", "10 ms", "0.1 s", "1 s", "10 s", "100 s", "1000 s")  # from 1e-3 ms

Lines = dict[str, list[tuple[float, float]]]  # by kind: the logarithms of symbols and of milliseconds


def add_element(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
    formatted_attributes = {
        name.replace("_", "-"): str(round(value, 1) if isinstance(value, float) else value)
        for name, value in attributes.items()
    }
    element = ElementTree.SubElement(parent, tag, formatted_attributes)
    element.text = text
    return element


def draw_panel(panel: ElementTree.Element, lines: Lines, colours: dict[str, str], powers: range) -> None:
    def to_x(symbols: float) -> float:
        return (symbols - 2.5) / 6.2 * WIDTH

    def to_y(ms: float) -> float:
        return (powers[-1] - ms) / (powers[-1] - powers[0]) * HEIGHT

    for power in powers:
        add_element(panel, "line", x2=WIDTH, y1=to_y(power), y2=to_y(power), stroke="#e4e4e4")
        add_element(panel, "text", TIME_LABELS[power + 3], x=-6, y=to_y(power) + 4, text_anchor="end", fill="#555")
    for power, name in SYMBOL_TICKS.items():
        add_element(panel, "line", x1=to_x(power), x2=to_x(power), y2=HEIGHT, stroke="#e4e4e4")
        add_element(panel, "text", name, x=to_x(power), y=HEIGHT + 16, text_anchor="middle", fill="#555")
    for kind, line in lines.items():
        points = " ".join(f"{to_x(symbols):.1f},{to_y(ms):.1f}" for symbols, ms in line)
        add_element(panel, "polyline", points=points, fill="none", stroke=colours[kind], stroke_width=1.5)
        for symbols, ms in line:
            add_element(panel, "circle", cx=to_x(symbols), cy=to_y(ms), r=2, fill=colours[kind])


def write_plot(results: Results, path: Path) -> None:
    panels: dict[str, Lines] = {}
    for row in results.rows:
        if row.name.startswith("kinds/") and row.status == "ok":
            _, kind, _, interface = row.name.split("/")
            panels.setdefault(interface, {}).setdefault(kind, []).append((math.log10(row.symbols), math.log10(row.ms)))
    times = [ms for lines in panels.values() for line in lines.values() for _, ms in line]
    if not times:
        raise ValueError("there is nothing to plot: no row of kinds/ has a time")
    powers = range(math.floor(min(times)), math.floor(max(times)) + 2)
    colours = dict(zip(dict.fromkeys(kind for lines in panels.values() for kind in lines), COLOURS))

    width, height = (
        LEFT + COLUMN_COUNT * (WIDTH + GAP) - 40,
        TOP + math.ceil(len(panels) / COLUMN_COUNT) * (HEIGHT + GAP) - 35,
    )
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    add_element(svg, "rect", width=width, height=height, fill="white")
    page = add_element(svg, "g", font_family="sans-serif", font_size=12)
    add_element(page, "text", f"Time against symbols on {results.device}", x=LEFT, y=22, font_size=15)
    x = LEFT
    for kind, colour in colours.items():
        add_element(page, "rect", x=x, y=39, width=14, height=4, fill=colour)
        add_element(page, "text", kind, x=x + 19, y=45)
        x += 36 + 7 * len(kind)
    for index, (interface, lines) in enumerate(panels.items()):
        row_index, column_index = divmod(index, COLUMN_COUNT)
        panel = add_element(
            page, "g", transform=f"translate({LEFT + column_index * (WIDTH + GAP)} {TOP + row_index * (HEIGHT + GAP)})"
        )
        add_element(panel, "text", interface, y=-9, font_weight="bold")
        draw_panel(panel, lines, colours, powers)
    ElementTree.indent(svg)
    ElementTree.ElementTree(svg).write(path, encoding="utf-8")
