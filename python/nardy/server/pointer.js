// Turns clicks and drags on the board into steps. It knows no rules: it offers the steps that it is given.
class Pointer {
  #steps = [];
  #source = null;
  #drag = null;

  constructor(board, seat, choose) {
    Object.assign(this, { board, seat, choose, marks: shape("g", { class: "marks" }) });
    this.places = board.layout.centres[seat].map((stack, place) => {
      const heights = stack.map(([, y]) => y), top = Math.min(...heights) - 22;
      return shape("rect", { "data-place": place, x: stack[0][0] - 22, y: top, width: 44, height: Math.max(...heights) + 22 - top });
    });
    const places = shape("g", { class: "places" });
    places.append(...this.places);
    board.svg.append(this.marks, places);
    board.svg.onpointerdown = (event) => this.#press(event);
    board.svg.onpointermove = (event) => this.#move(event);
    board.svg.onpointerup = (event) => this.#release(event);
    board.svg.onpointercancel = () => this.offer(this.#steps);
  }

  // Each is [source, target, route], and `choose` gets the one that is made.
  offer(steps) {
    this.#steps = steps;
    this.#source = this.#drag = null;
    this.#mark();
  }

  #from(source) {
    return this.#steps.filter((step) => step[0] === source);
  }

  #placeAt({ clientX, clientY }) {
    const place = document.elementFromPoint(clientX, clientY)?.dataset.place;
    return place === undefined ? null : Number(place);
  }

  #mark() {
    const counts = this.board.diagram.sides[this.seat], source = this.#source;
    const ring = (place, level, kind) => {
      const [cx, cy] = this.board.centre(this.seat, place, level);
      return shape("circle", { cx, cy, r: 20, class: kind, "data-mark": place });
    };
    const sources = new Set(this.#steps.map((step) => step[0])), targets = new Set(this.#from(source).map((step) => step[1]));
    this.marks.replaceChildren(
      ...(source === null ? [...sources] : [source]).map((place) => ring(place, counts[place] - 1, source === null ? "source" : "chosen")),
      ...[...targets].map((place) => ring(place, counts[place], "target")));
    this.places.forEach((area, place) => area.classList.toggle("live", sources.has(place) || targets.has(place)));
  }

  // Whether there was such a step.
  #stepTo(place) {
    const step = this.#from(this.#source).find((each) => each[1] === place);
    if (step) this.choose(step);
    return Boolean(step);
  }

  #press(event) {
    const place = this.#placeAt(event), wasChosen = place === this.#source;
    if (this.#stepTo(place)) return;
    this.#source = this.#from(place).length ? place : null;
    this.#mark();
    if (this.#source === null) return;
    this.#drag = { wasChosen, checker: shape("use", { href: `#checker${this.seat}`, opacity: 0.8 }) };
    this.board.svg.setPointerCapture(event.pointerId);
  }

  #move(event) {
    if (!this.#drag) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.board.svg.getScreenCTM().inverse());
    this.#drag.checker.setAttribute("transform", `translate(${x} ${y})`);
    this.marks.append(this.#drag.checker);
  }

  #release(event) {
    const drag = this.#drag, place = this.#placeAt(event);
    this.#drag = null;
    if (!drag || this.#stepTo(place)) return;
    if (drag.wasChosen || place !== this.#source) this.#source = null;
    this.#mark();
  }
}
