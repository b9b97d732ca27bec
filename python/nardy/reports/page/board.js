// Draws a position, and arrows for a play, on the empty board of `board_svg.kit`.
const BAR = 25, OFF = 0;

// A diagram's pairs are by seat, and a side's counts are by its own places, from 0 for off.
// This one is from what boards.as_arrays gives.
function unpackDiagram([sides, seat, cube, holder, dice, score, doubled, crawford]) {
  return { sides, seat, cube, holder, dice, score, doubled, crawford };
}

// This one is from an answer of /v1/game or /v1/situation.
function diagramOf({ board, borne_off: borneOff, on_roll: seat, cube, dice, score, crawford }) {
  const sides = board.map((side, owner) => [borneOff[owner], ...side]);
  return { sides, seat, cube: cube.value, holder: cube.holder, doubled: cube.offered, dice: dice ?? [], score, crawford };
}

class Board {
  isFlipped = false;
  isMirrored = false;
  diagram = null;
  #names = [];
  #nearSeat = 1;
  #arrows = () => [];

  constructor(svg, layout) {
    Object.assign(this, { svg, layout });
  }

  // The layout has each thing for the upper side, and then for the lower.
  #half(seat) {
    return Number((seat === this.#nearSeat) !== this.isFlipped);
  }

  #across(x) {
    return this.isMirrored ? this.svg.viewBox.baseVal.width - x : x;
  }

  centre(seat, place, level) {
    const stack = this.layout.centres[this.#half(seat)][place];
    const [x, y] = stack[Math.min(Math.max(level, 0), stack.length - 1)];
    return [this.#across(x), y];
  }

  // `nearSeat` sits at the bottom unless the board is flipped, and the points are numbered for `viewer`.
  draw(diagram, names, { nearSeat = 1, viewer = diagram.seat } = {}) {
    Object.assign(this, { diagram, viewer });
    this.#names = names;
    this.#nearSeat = nearSeat;
    this.#arrows = () => [];
    this.redraw();
  }

  redraw() {
    if (!this.diagram) return;
    const sides = [0, 1].flatMap((seat) => [...this.#checkers(seat), ...this.#caption(seat)]);
    this.svg.classList.toggle("mirrored", this.isMirrored);
    this.svg.querySelector(".pieces").replaceChildren(...this.#numbers(), ...sides, ...this.#cube(), ...this.#dice());
    this.#drawArrows();
  }

  *#numbers() {
    for (let point = 1; point < BAR; point++) {
      const [x, y] = this.centre(this.viewer, point, 0);
      yield shape("text", { x, y: this.layout.numberY[Number(y > this.layout.middle)], "font-size": 12, opacity: 0.75 }, point);
    }
  }

  *#checkers(seat) {
    for (const [place, count] of this.diagram.sides[seat].entries()) {
      const room = this.layout.centres[seat][place].length;
      for (let level = 0; level < Math.min(count, room); level++) {
        const [x, y] = this.centre(seat, place, level);
        yield shape("use", { href: `#${place ? "checker" : "off"}${seat}`, x, y });
      }
      const [x, y] = this.centre(seat, place, room);
      if (count > room) yield shape("text", { x, y: y + 6, fill: this.layout.inks[seat], "font-size": 18 }, count);
    }
  }

  *#caption(seat) {
    const { layout, diagram } = this, y = layout.nameY[this.#half(seat)];
    const pips = diagram.sides[seat].reduce((sum, count, place) => sum + count * place, 0);
    const name = [...this.#names[seat]].slice(0, 20).join("");
    const parts = [name, `${say("score")} ${diagram.score[seat]}`, `${say("pips")} ${pips}`];
    yield shape("use", { href: `#checker${seat}`, transform: `translate(${layout.cubeX} ${y - 6})scale(.55)` });
    if (seat === diagram.seat) yield shape("circle", { cx: layout.cubeX, cy: y - 6, r: 14, fill: "none", stroke: "#ffb000", "stroke-width": 3 });
    yield shape("text", { x: layout.left, y, "text-anchor": "start", "font-size": 20 }, parts.filter(Boolean).join(" · "));
  }

  *#cube() {
    const { layout, diagram } = this, value = diagram.doubled ? 2 * diagram.cube : diagram.cube;
    const x = diagram.doubled ? layout.throwX[this.#half(1 - diagram.seat)] : this.#across(layout.cubeX);
    const y = diagram.doubled || diagram.holder === null ? layout.middle : layout.cubeY[this.#half(diagram.holder)];
    const size = value < 100 ? 22 : 13;
    yield shape("rect", { x: x - 21, y: y - 21, width: 42, height: 42, rx: 7, fill: "#fffdf6" });
    yield shape("text", { x, y: y + size / 3, fill: "#23232b", "font-weight": "bold", "font-size": size }, diagram.crawford ? "–" : value);
  }

  #dice() {
    const { layout, diagram: { dice, seat } } = this, x = layout.throwX[this.#half(seat)] - 25;
    return dice.map((die, index) => shape("use", { href: `#die${seat}${die}`, x: x + 50 * index, y: layout.middle }));
  }

  // Each route lists the places at which one checker starts and stops. `kind` is "best", "played" or "other".
  showPlay(routes, kind) {
    this.#showArrows(kind, () => {
      const { seat, sides } = this.diagram, counts = [...sides[seat]];
      return routes.flatMap((places) => {
        counts[places[0]]--;
        const stops = places.map((place) => this.centre(seat, place, counts[place]));
        counts[places.at(-1)]++;
        return stops.slice(1).map((end, index) => [stops[index], end]);
      });
    });
  }

  // This is for [source, target] steps that the board already shows.
  showMade(steps, seat) {
    this.#showArrows("played", () => {
      const counts = [...this.diagram.sides[seat]];
      return steps.toReversed().map(([source, target]) =>
        [this.centre(seat, source, counts[source]++), this.centre(seat, target, --counts[target])]);
    });
  }

  // `arrows` gives the two ends of each, and is asked again when the board is turned.
  #showArrows(kind, arrows) {
    this.svg.querySelector(".arrows").dataset.kind = kind;
    this.#arrows = arrows;
    this.#drawArrows();
  }

  #drawArrows() {
    this.svg.querySelector(".arrows").replaceChildren(...this.#arrows().flatMap((ends) => [...this.#arrow(...ends)]));
  }

  *#arrow([fromX, fromY], [toX, toY]) {
    // Along one row an arrow bows towards the middle of the board, clear of the checkers in between.
    const inward = Math.sign(this.layout.middle - fromY), isOneRow = inward === Math.sign(this.layout.middle - toY);
    const bow = isOneRow ? inward * Math.min(Math.hypot(toX - fromX, toY - fromY) / 4, 50) : 0;
    const x = (fromX + toX) / 2, y = (fromY + toY) / 2 + bow, angle = Math.atan2(toY - y, toX - x) * 180 / Math.PI;
    yield shape("path", { d: `M${fromX} ${fromY}Q${x} ${y} ${toX} ${toY}`, fill: "none" });
    yield shape("path", { d: "M4 0l-13 -6v12z", transform: `translate(${toX} ${toY})rotate(${angle})` });
  }
}

const board = new Board(find(".board svg"), data.layout);
