// An analysed match, move by move, and its summary.
const REVIEW_KEYS = { ArrowLeft: "back", ArrowRight: "on", ArrowUp: "mistake-back", ArrowDown: "mistake-on", Home: "first", End: "last", KeyB: "best" };

const stepAddress = (match, step) => `m${match.id}-${step.id}`;
const isMistakeIn = (match, step) => Boolean(step.mark) && match.watched.includes(step.player);
const sayChoice = (step, choice) => (step.kind === "play" ? sayPlay(choice) : say(choice));

function stepLabel(step) {
  const dice = unpackDiagram(step.board).dice.join(""), made = step.state === "open" ? "?" : sayChoice(step, step.made);
  return dice ? `${dice}: ${made}` : made;
}

function stepEntry(match, step) {
  const { game, turn: place, player, mark, loss } = step;
  return { href: `#${stepAddress(match, step)}`, game, place, label: stepLabel(step), player, mark, loss, isMistake: isMistakeIn(match, step) };
}

function sayLoss(match, { loss, interval, cost, mark }) {
  const range = interval ? ` (${interval.map((end) => end.toFixed(3)).join("–")})` : "";
  const parts = [`${say("Loss")} ${loss.toFixed(3)}${range}`, match.length && `${(100 * cost).toFixed(2)}%`, mark && say(mark)];
  return parts.filter(Boolean).join(" · ");
}

function stepVerdict(match, step) {
  if (step.state === "illegal") return say("illegal");
  if (step.state === "not analysed") return say("not analysed");
  return step.loss === undefined ? "" : sayLoss(match, step);
}

const review = {
  match: null,
  current: 0,

  get step() {
    return this.match.steps[this.current];
  },

  async open(id) {
    const match = await analyses.one(id);
    if (match.id !== this.match?.id) this.current = 0;
    this.match = match;
    byId("match").value = match.id;
    Object.assign(byId("to-review"), { href: `#m${match.id}`, hidden: !match.steps.length });
    Object.assign(byId("to-summary"), { href: `#m${match.id}-summary`, hidden: false });
    if (this.step) byId("to-review").href = `#${stepAddress(match, this.step)}`;
  },

  // `place` is a step's id, or just a game's, or "summary".
  async enter(id, place) {
    await this.open(id);
    const { match } = this;
    if (place === "summary" || !match.steps.length) {
      this.showSummary();
      return;
    }
    showView("review", match.title);
    moveList.show(match.steps.map((step) => stepEntry(match, step)));
    const { method, notes } = match.texts[language()];
    find(".about-match").textContent = [method, notes.split("\n")[0]].filter(Boolean).join(". ");
    this.drawChart();
    this.showStep(Math.max(match.steps.findIndex((step) => step.id === place || `g${step.game}` === place), 0));
  },

  showSummary() {
    const { match } = this, texts = match.texts[language()];
    showView("summary", match.title);
    find(".method").textContent = texts.method;
    fillTable(find(".totals"), texts.totals);
    find(".notes").textContent = [texts.notes, match.comments].filter(Boolean).join("\n");
    showProof(byId("summary-proof"), match.record, match.promise);
    const worst = match.steps.filter((step) => isMistakeIn(match, step)).sort((one, other) => other.loss - one.loss);
    const links = worst.map((step) => moveLink({ ...stepEntry(match, step), place: `${step.game}.${step.turn}` }));
    find(".worst").replaceChildren(...(links.length ? links : [say("No mistakes.")]));
  },

  chartX(index) {
    return find(".chart").viewBox.baseVal.width * (index + 0.5) / this.match.steps.length;
  },

  drawChart() {
    const { match } = this, { height } = find(".chart").viewBox.baseVal, line = [], marks = [];
    match.steps.forEach((step, index) => {
      const x = this.chartX(index), y = height * (1 - step.chance / 1000);
      if (index && step.game !== match.steps[index - 1].game) marks.push(shape("path", { class: "grid", d: `M${x} 0V${height}` }));
      if (step.chance === undefined) return;
      line.push(`${x},${y}`);
      if (isMistakeIn(match, step)) marks.push(shape("circle", { "data-mark": step.mark, cx: x, cy: y, r: 3.5 }));
    });
    find(".chart g").replaceChildren(shape("polyline", { points: line.join(" ") }), ...marks);
    const player = { player: match.names[0] };
    const heading = match.length ? say("Chance that {player} wins the match", player) : say("Chance that {player} wins the game", player);
    find(".chance-of").textContent = heading;
  },

  showStep(index) {
    this.current = index;
    const { match, step } = this;
    byId("to-review").href = `#${stepAddress(match, step)}`;
    board.draw(unpackDiagram(step.board), match.names, { nearSeat: match.seat });
    if (step.routes) board.showPlay(step.routes, "played");
    find(".where").textContent = `${say("Game")} ${step.game} · ${say("Turn")} ${step.turn} · ${match.names[step.player]}`;
    find(".label").textContent = stepLabel(step);
    find(".luck").textContent = step.luck === undefined ? "" : `${step.luckMark ? say(step.luckMark) : say("Luck")} ${signed(step.luck)}`;
    find(".comment").textContent = step.comment ?? "";
    find(".xgid").textContent = step.xgid;
    evidence.show({ ...evidenceOfStep(step), verdict: stepVerdict(match, step), mark: step.mark }, step.made);
    find(".cursor").setAttribute("transform", `translate(${this.chartX(index)})`);
    moveList.markCurrent(index);
    offerTools({ id: step.xgid, rules: match.rules, from: stepAddress(match, step) });
  },

  go(index) {
    if (!this.match.steps[index]) return;
    this.showStep(index);
    history.replaceState(null, "", byId("to-review").href);
  },

  act(action) {
    const { match, current } = this, { steps } = match;
    if (action === "best") {
      evidence.showOnBoard(evidence.shownRank === 0 ? evidence.playedRank : 0);
      return;
    }
    this.go({
      "back": current - 1,
      "on": current + 1,
      "mistake-back": steps.findLastIndex((step, index) => isMistakeIn(match, step) && index < current),
      "mistake-on": steps.findIndex((step, index) => isMistakeIn(match, step) && index > current),
      "first": 0,
      "last": steps.length - 1,
    }[action]);
  },
};

for (const button of findAll("[data-go]")) button.onclick = () => review.act(button.dataset.go);

byId("match").onchange = ({ target }) => {
  location.hash = `m${target.value}${document.body.dataset.view === "summary" ? "-summary" : ""}`;
};

find(".chart").onclick = (event) => {
  const box = event.currentTarget.getBoundingClientRect();
  review.go(Math.floor(review.match.steps.length * (event.clientX - box.left) / box.width));
};

document.addEventListener("keydown", (event) => {
  const action = REVIEW_KEYS[event.code], isForOthers = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, #token");
  if (!action || isForOthers || document.body.dataset.view !== "review") return;
  event.preventDefault();
  review.act(action);
});
