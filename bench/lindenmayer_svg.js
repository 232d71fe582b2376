// The baseline from grammar to SVG: npm's lindenmayer, with a simple turtle and path writer.
// Usage: node lindenmayer_svg.js FILE GENERATIONS DEGREES AXIOM A=SUCCESSOR...     (F draws)

const fs = require("fs");
const LSystem = require("lindenmayer");

const [file, generations, degrees, axiom, ...rules] = process.argv.slice(2);
const productions = Object.fromEntries(rules.map((rule) => [rule[0], rule.slice(2)]));
const word = new LSystem({ axiom, productions }).iterate(Number(generations));

const turnRadians = (Number(degrees) * Math.PI) / 180;
const roundCoordinate = (value) => Math.round(value * 100) / 100;
const stack = [];
const path = ["M0 0"];
let [x, y, heading, left, top, right, bottom] = [0, 0, 0, 0, 0, 0, 0];
for (const symbol of word) {
  if (symbol === "F") {
    x -= Math.sin(heading);
    y -= Math.cos(heading);
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
    path.push(`L${roundCoordinate(x)} ${roundCoordinate(y)}`);
  } else if (symbol === "+") {
    heading += turnRadians;
  } else if (symbol === "-") {
    heading -= turnRadians;
  } else if (symbol === "[") {
    stack.push([x, y, heading]);
  } else if (symbol === "]") {
    [x, y, heading] = stack.pop();
    path.push(`M${roundCoordinate(x)} ${roundCoordinate(y)}`);
  }
}
fs.writeFileSync(
  file,
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${top} ${right - left} ${bottom - top}">` +
    `<path fill="none" stroke="black" d="${path.join("")}"/></svg>\n`,
);
