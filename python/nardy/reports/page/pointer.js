// Turns clicks, drags and keys on the board into moves. It knows no rules: it offers the moves that it is given.

// A spot is a part of the board. Spots 0 to 25 are seat 1's places, and seat 0 shares their points.
const DARK_OFF = 26, DARK_BAR = 27;

function spotOf(seat, place) {
  if (seat === 1) return place;
  return place === OFF ? DARK_OFF : place === BAR ? DARK_BAR : BAR - place;
}

const placeOf = (spot) => (spot <= BAR ? [1, spot] : [0, spot === DARK_OFF ? OFF : BAR]);

class Pointer {
  #moves = [];
  #choose = null;
  #isEditing = false;
  #source = null;
  #drag = null;
  #marks = shape("g", { class: "marks" });
  #areas = Array.from({ length: DARK_BAR + 1 }, (_, spot) => shape("rect", { "data-place": spot, role: "button", width: 44 }));

  constructor(board) {
    this.board = board;
    const { svg } = board, places = shape("g", { class: "places" }, ...this.#areas.toReversed());
    // An image's parts would be hidden from a screen reader.
    svg.setAttribute("role", "group");
    svg.append(this.#marks, places);
    svg.onpointerdown = (event) => this.#press(event);
    svg.onpointermove = (event) => this.#move(event);
    svg.onpointerup = (event) => this.#release(event);
    svg.onpointercancel = () => this.#letGo();
    places.onkeydown = (event) => this.#key(event);
  }

  // Each move has a `seat`, a `source` and a `target`, and `choose` gets the one that is made.
  // While editing, every checker can go almost anywhere, so that is not marked.
  offer(moves = [], choose = null, { isEditing = false } = {}) {
    this.#moves = moves;
    this.#choose = choose;
    this.#isEditing = isEditing;
    this.#letGo();
  }

  // Returns whether there was a checker to move.
  focus() {
    const first = this.#live()[0];
    first?.focus();
    return Boolean(first);
  }

  redraw() {
    if (!this.board.diagram) return;
    const source = this.#source, onward = this.#from(source);
    const sources = new Set(this.#moves.map((move) => spotOf(move.seat, move.source)));
    const targets = new Set(onward.map((move) => spotOf(move.seat, move.target)));
    this.#areas.forEach((area, spot) => this.#lay(area, spot, source === null ? sources.has(spot) : spot === source || targets.has(spot)));

    const rings = onward.slice(0, 1).map((move) => this.#ring(move.seat, move.source, "chosen"));
    if (!this.#isEditing) {
      const kind = source === null ? "source" : "target";
      const distinct = new Map((source === null ? this.#moves : onward).map((move) => [move[kind], move.seat]));
      rings.push(...[...distinct].map(([place, seat]) => this.#ring(seat, place, kind)));
    }
    this.#marks.replaceChildren(...rings);
  }

  #lay(area, spot, isLive) {
    const [seat, place] = placeOf(spot);
    const [x, base] = this.board.centre(seat, place, 0), [, tip] = this.board.centre(seat, place, Infinity);
    const isPoint = place !== OFF && place !== BAR;
    const label = isPoint ? spotOf(this.board.viewer, place) : `${colours()[seat]}: ${say(place === OFF ? "off" : "bar")}`;
    const attributes = { x: x - 22, y: Math.min(base, tip) - 22, height: Math.abs(tip - base) + 44, "aria-label": label };
    Object.assign(attributes, { class: isLive ? "live" : "", tabindex: isLive ? 0 : -1, "aria-pressed": spot === this.#source });
    for (const [name, value] of Object.entries(attributes)) area.setAttribute(name, value);
  }

  #ring(seat, place, kind) {
    const count = this.board.diagram.sides[seat][place];
    const [cx, cy] = this.board.centre(seat, place, kind === "target" ? count : count - 1);
    return shape("circle", { cx, cy, r: 20, class: kind, "data-ring": place });
  }

  #live() {
    return [...this.board.svg.querySelectorAll(".live")];
  }

  #from(spot) {
    return this.#moves.filter((move) => spotOf(move.seat, move.source) === spot);
  }

  #letGo() {
    this.#source = this.#drag = null;
    this.redraw();
  }

  #pickUp(spot) {
    this.#source = this.#from(spot).length ? spot : null;
    this.redraw();
  }

  // Returns whether there was such a move.
  #moveTo(spot, { isDragged = false } = {}) {
    const source = this.#source, move = this.#from(source).find((each) => spotOf(each.seat, each.target) === spot);
    if (!move) return false;
    this.#choose(move);
    // A tray stays in hand, so that a position can be set up with one click for each checker.
    if (move.source === OFF && !isDragged) this.#pickUp(source);
    return true;
  }

  #spotAt({ clientX, clientY }) {
    const spot = document.elementFromPoint(clientX, clientY)?.dataset.place;
    return spot === undefined ? null : Number(spot);
  }

  #press(event) {
    const spot = this.#spotAt(event), wasChosen = spot === this.#source;
    if (this.#moveTo(spot)) return;
    this.#pickUp(spot);
    if (this.#source === null) return;
    this.#drag = { wasChosen, checker: shape("use", { href: `#checker${this.#from(spot)[0].seat}`, opacity: 0.8 }) };
    this.board.svg.setPointerCapture(event.pointerId);
  }

  #move(event) {
    if (!this.#drag) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.board.svg.getScreenCTM().inverse());
    this.#drag.checker.setAttribute("transform", `translate(${x} ${y})`);
    this.#marks.append(this.#drag.checker);
  }

  #release(event) {
    const drag = this.#drag, spot = this.#spotAt(event);
    this.#drag = null;
    if (!drag || this.#moveTo(spot, { isDragged: true })) return;
    this.#pickUp(drag.wasChosen || spot !== this.#source ? null : spot);
  }

  #key(event) {
    const spot = Number(event.target.dataset.place), live = this.#live();
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way) {
      live.at((live.indexOf(event.target) + way) % live.length)?.focus();
    } else if (event.key === "Escape") {
      this.#letGo();
    } else if (event.key === "Enter" || event.key === " ") {
      if (!this.#moveTo(spot)) this.#pickUp(spot === this.#source ? null : spot);
    } else {
      return;
    }
    event.preventDefault();
  }
}

const pointer = new Pointer(board);

// Someone at the keyboard whose control has gone is taken to the next thing to do: a checker, or else one of `buttons`.
function keepFocus(buttons) {
  const focused = document.activeElement;
  const isUsable = (each) => !each.disabled && each.getClientRects().length > 0;
  const isLost = focused === document.body || !isUsable(focused) || focused.matches(".places rect:not(.live)");
  if (isLost && document.body.classList.contains("uses-keyboard") && !pointer.focus()) [...buttons].find(isUsable)?.focus();
}
