// The controls that change a position. They work on a draft, which need not be a possible position yet.
const HOUSE_RULES = ["opening", "hit_and_hide", "backgammon"];

const editor = {
  // It is a diagram, with the match's `length` and the `rules`.
  draft: null,

  load(situation) {
    this.draft = { ...diagramOf(situation), length: situation.match_length, rules: situation.rules };
    byId("id").value = situation.xgid;
    this.showFields();
  },

  // Returns the draft as the server takes a situation.
  question() {
    const { sides, seat, dice, cube, holder, score, length, crawford, rules } = this.draft;
    return {
      board: [sides[seat].slice(1), sides[1 - seat].slice(1)],
      seat,
      dice: dice.length ? dice : null,
      cube_value: cube,
      cube_owner: holder === null ? "centre" : holder === seat ? "mover" : "opponent",
      score: [score[seat], score[1 - seat]],
      match_length: length,
      crawford,
      rules,
    };
  },

  showFields() {
    const { seat, dice, cube, holder, score, length, crawford, rules } = this.draft;
    const values = Array.from({ length: Math.log2(Math.max(rules.max_cube, cube)) + 1 }, (_, power) => 2 ** power);
    byId("cube-value").replaceChildren(...values.map((value) => new Option(value)));
    const preset = Object.keys(data.presets).find((name) => HOUSE_RULES.every((rule) => data.presets[name][rule] === rules[rule]));
    const fields = {
      "seat": seat,
      "dice": dice.join(""),
      "cube-value": cube,
      "cube-holder": holder ?? "",
      "match-length": length,
      "score0": score[0],
      "score1": score[1],
      "study-rules": preset ?? "",
    };
    for (const [id, value] of Object.entries(fields)) byId(id).value = value;
    for (const [id, isChecked] of Object.entries({ crawford, jacoby: rules.jacoby, beavers: rules.beavers })) {
      byId(id).checked = isChecked;
      byId(id).parentElement.hidden = (id === "crawford") !== length > 0;
    }
  },

  // `changed` is the id of the field that the user has changed.
  readFields(changed) {
    const number = (id) => Number(byId(id).value), { draft } = this;
    draft.seat = number("seat");
    draft.dice = [...byId("dice").value].map(Number);
    draft.cube = number("cube-value");
    draft.holder = byId("cube-holder").value === "" ? null : number("cube-holder");
    draft.length = number("match-length");
    draft.score = [number("score0"), number("score1")];
    draft.crawford = byId("crawford").checked && draft.score.includes(draft.length - 1);
    draft.rules = { ...draft.rules, jacoby: byId("jacoby").checked, beavers: byId("beavers").checked };
    if (changed === "study-rules") {
      for (const rule of [...HOUSE_RULES, "max_cube"]) draft.rules[rule] = data.presets[byId("study-rules").value][rule];
    }
    // A cube has an owner once it has been turned.
    if (changed === "cube-value") draft.holder = draft.cube === 1 ? null : draft.holder ?? draft.seat;
    if (changed === "cube-holder") draft.cube = draft.holder === null ? 1 : Math.max(draft.cube, 2);
    this.showFields();
  },

  opposing(seat, place) {
    return place === OFF || place === BAR ? 0 : this.draft.sides[1 - seat][BAR - place];
  },

  // Any checker may go anywhere but to a point that the other side has made.
  moves() {
    const places = [...Array(BAR + 1).keys()];
    return this.draft.sides.flatMap((counts, seat) => places.filter((source) => counts[source]).flatMap((source) =>
      places.filter((target) => target !== source && this.opposing(seat, target) < 2).map((target) => ({ seat, source, target }))));
  },

  move({ seat, source, target }) {
    const { sides } = this.draft;
    if (this.opposing(seat, target)) {
      sides[1 - seat][BAR - target]--;
      sides[1 - seat][BAR]++;
    }
    sides[seat][source]--;
    sides[seat][target]++;
  },

  clear() {
    this.draft.sides = this.draft.sides.map((counts) => [counts.reduce((sum, count) => sum + count), ...Array(BAR).fill(0)]);
  },

  setUp() {
    const start = data.starts[this.draft.rules.start];
    this.draft.sides = [[0, ...start], [0, ...start]];
  },
};

// On a phone the fields would push the engine's answer off the screen.
byId("editing").open = matchMedia("(min-width: 600px)").matches;

byId("dice").append(new Option("–", ""));
for (let high = 1; high <= 6; high++) {
  for (let low = 1; low <= high; low++) byId("dice").append(new Option(`${high}${low}`));
}
