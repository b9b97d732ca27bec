// Draws a position, and arrows for a play, on the empty board of `board_svg.kit`.
const BAR = 25, OFF = 0;

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// Names the parts of what boards.as_arrays gives. Pairs are by seat, and a side's counts by its own places, from 0 for off.
function unpackDiagram([sides, seat, cube, holder, dice, score, doubled, crawford]) {
  return { sides, seat, cube, holder, dice, score, doubled, crawford };
}

class Board {
  constructor(svg, layout, words) {
    Object.assign(this, { svg, layout, words });
  }

  centre(seat, place, level) {
    const stack = this.layout.centres[seat][place];
    return stack[Math.min(Math.max(level, 0), stack.length - 1)];
  }

  // `diagram` is as unpackDiagram gives it. The points are numbered for the seat `viewer`.
  draw(diagram, names, viewer = diagram.seat) {
    const { layout } = Object.assign(this, { diagram });
    const dice = diagram.dice.map((die, index) =>
      shape("use", { href: `#die${diagram.seat}${die}`, x: layout.throwX[diagram.seat] - 25 + 50 * index, y: layout.middle }));
    this.svg.querySelector(".pieces").replaceChildren(
      shape("use", { href: `#numbers${viewer}` }),
      ...[0, 1].flatMap((seat) => [...this.checkers(seat), ...this.caption(seat, names[seat])]), ...this.cube(), ...dice);
  }

  *checkers(seat) {
    for (const [place, count] of this.diagram.sides[seat].entries()) {
      const stack = this.layout.centres[seat][place], [x, y] = stack.at(-1);
      for (const [x, y] of stack.slice(0, count)) yield shape("use", { href: `#${place ? "checker" : "off"}${seat}`, x, y });
      if (count > stack.length) yield shape("text", { x, y: y + 6, fill: this.layout.inks[seat], "font-size": 18 }, count);
    }
  }

  *caption(seat, name) {
    const { layout, diagram, words } = this, y = layout.nameY[seat];
    const pips = diagram.sides[seat].reduce((sum, count, place) => sum + count * place, 0);
    const parts = [[...name].slice(0, 20).join(""), `${words.score} ${diagram.score[seat]}`, `${words.pips} ${pips}`];
    yield shape("use", { href: `#checker${seat}`, transform: `translate(${layout.cubeX} ${y - 6})scale(.55)` });
    yield shape("text", { x: layout.left, y, "text-anchor": "start", "font-size": 20 }, parts.filter(Boolean).join(" · "));
  }

  *cube() {
    const { layout, diagram } = this, value = diagram.doubled ? 2 * diagram.cube : diagram.cube;
    const x = diagram.doubled ? layout.throwX[1 - diagram.seat] : layout.cubeX;
    const y = diagram.doubled || diagram.holder === null ? layout.middle : layout.cubeY[diagram.holder];
    const size = value < 100 ? 22 : 13;
    yield shape("rect", { x: x - 21, y: y - 21, width: 42, height: 42, rx: 7, fill: "#fffdf6" });
    yield shape("text", { x, y: y + size / 3, fill: "#23232b", "font-weight": "bold", "font-size": size }, diagram.crawford ? "–" : value);
  }

  // Each route lists the places at which one checker starts and stops.
  showPlay(routes) {
    const { seat, sides } = this.diagram, counts = [...sides[seat]], arrows = [];
    for (const places of routes) {
      counts[places[0]]--;
      const stops = places.map((place) => this.centre(seat, place, counts[place]));
      stops.slice(1).forEach((end, index) => arrows.push(...this.arrow(stops[index], end)));
      counts[places.at(-1)]++;
    }
    this.svg.querySelector(".arrows").replaceChildren(...arrows);
  }

  // For [source, target] steps that the board already shows.
  showMade(steps, seat) {
    const counts = [...this.diagram.sides[seat]];
    this.svg.querySelector(".arrows").replaceChildren(...steps.toReversed().flatMap(([source, target]) =>
      [...this.arrow(this.centre(seat, source, counts[source]++), this.centre(seat, target, --counts[target]))]));
  }

  *arrow([fromX, fromY], [toX, toY]) {
    // Along one row an arrow bows towards the middle of the board, clear of the checkers in between.
    const inward = Math.sign(this.layout.middle - fromY), isOneRow = inward === Math.sign(this.layout.middle - toY);
    const bow = isOneRow ? inward * Math.min(Math.hypot(toX - fromX, toY - fromY) / 4, 50) : 0;
    const x = (fromX + toX) / 2, y = (fromY + toY) / 2 + bow, angle = Math.atan2(toY - y, toX - x) * 180 / Math.PI;
    yield shape("path", { d: `M${fromX} ${fromY}Q${x} ${y} ${toX} ${toY}`, fill: "none" });
    yield shape("path", { d: "M4 0l-13 -6v12z", transform: `translate(${toX} ${toY})rotate(${angle})` });
  }
}
