// A player's own mistakes, the worst first. Nothing of the answer is on the page until they have tried.
const drill = {
  problems: [],
  // These are the player and the kind whose mistakes the problems are.
  chosen: null,
  index: 0,
  // For each problem that has been tried, by its address, this says whether the answer was right.
  outcomes: new Map(),

  get problem() {
    return this.problems[this.index];
  },

  async enter(params) {
    const chosen = { player: params.get("player"), ...(params.has("kind") && { kind: params.get("kind") }) };
    if (document.body.dataset.view !== "drill" || JSON.stringify(chosen) !== JSON.stringify(this.chosen)) await this.gather(chosen);
    if (!this.problems.length) {
      location.replace("#players");
      return;
    }
    this.index = Math.min(Math.max(Number(params.get("at")) || 1, 1), this.problems.length) - 1;
    showView("drill", `${say("Drill the mistakes")}: ${chosen.player}`);
    this.showList();
    await this.ask();
  },

  async gather(chosen) {
    const seats = seatsByName((await analyses.all()).matches).get(chosen.player) ?? [];
    const isWanted = (step, seat) => step.mark && step.player === seat && (!chosen.kind || step.kinds.includes(chosen.kind));
    this.problems = seats.flatMap(({ match, seat }) => match.steps.filter((step) => isWanted(step, seat)).map((step) => ({ match, step })));
    this.problems.sort((one, other) => other.step.loss - one.step.loss);
    this.chosen = chosen;
  },

  addressOf(index) {
    return address("drill", { ...this.chosen, at: index + 1 });
  },

  showList() {
    moveList.show(this.problems.map(({ match, step }, index) => {
      const outcome = { true: " ✓", false: " ✗" }[this.outcomes.get(stepAddress(match, step))] ?? "";
      return { href: this.addressOf(index), place: index + 1, label: say(step.kinds[0]) + outcome, player: step.player };
    }));
    moveList.markCurrent(this.index);
  },

  draw(changes = {}) {
    const { match, step } = this.problem;
    board.draw({ ...unpackDiagram(step.board), ...changes }, match.names, { nearSeat: step.player, viewer: step.player });
  },

  offerButtons(...buttons) {
    byId("drill-actions").replaceChildren(...buttons);
    keepFocus([...byId("choices").children, ...buttons]);
  },

  button(label, work, className = "") {
    return node("button", { className, onclick: () => tasks.begin(work) }, label);
  },

  async ask() {
    const { match, step } = this.problem;
    find(".where").textContent = say("Problem {number} of {count}", { number: this.index + 1, count: this.problems.length });
    find(".label").textContent = [sayLength(match.length), unpackDiagram(step.board).crawford && say("Crawford game")].filter(Boolean).join(", ");
    find(".luck").textContent = "";
    byId("choices").replaceChildren();
    this.draw();
    if (step.kind !== "play") this.askCube();
    else if (isServed) await this.askOnBoard([]);
    else this.askAmongCandidates();
  },

  askCube() {
    const { match, step } = this.problem, mayBeaver = match.rules.beavers && !match.length;
    const choices = step.kind === "double" ? ["no double", "double"] : ["take", "pass", ...(mayBeaver ? ["beaver"] : [])];
    byId("status").textContent = step.kind === "double" ? say("Double or roll?") : say("Take or pass?");
    this.offerButtons(...choices.map((choice) => this.button(say(choice), () => this.answer(choice, choice === step.best), "main")));
  },

  // A file has no server to say which steps are legal, so it lists the candidates, in an order that tells nothing.
  askAmongCandidates() {
    const { plays } = evidenceOfStep(this.problem.step);
    byId("status").textContent = say("Which play is best?");
    byId("choices").replaceChildren(...plays.toSorted((one, other) => one.play.localeCompare(other.play)).map(({ play, routes }) => {
      const button = this.button(sayPlay(play), () => this.answerPlay(play, plays));
      button.onfocus = button.onpointerenter = () => board.showPlay(routes, "other");
      return button;
    }));
    this.offerButtons();
  },

  async askOnBoard(made) {
    const { match, step } = this.problem, question = { id: step.xgid, rules: match.rules }, seat = step.player;
    pointer.offer();
    const soFar = await call("steps", { ...question, made }), moves = await movesOnOffer(question, seat, made);
    const { sides } = unpackDiagram(step.board), count = (side) => side.reduce((sum, checkers) => sum + checkers);
    const [own, other] = soFar.board.map((side) => [count(sides[seat]) - count(side), ...side]);
    this.draw({ sides: seat ? [other, own] : [own, other] });
    pointer.offer(moves, ({ route }) => tasks.begin(() => this.askOnBoard([...made, ...route])));
    byId("status").textContent = moves.length ? say("Your play") : say("Press Done to end your turn");
    const done = this.button(say("Done"), () => this.judge(question, soFar), "main");
    const undo = this.button(say("Undo"), () => this.askOnBoard(made.slice(0, -1)));
    this.offerButtons(Object.assign(done, { id: "answer", disabled: moves.length > 0 }), Object.assign(undo, { disabled: !made.length }));
  },

  // The analysis has only the best few plays, so a hint gives the name of the one that was tried, and if need be its value.
  async judge(question, { made, board: [own, other] }) {
    const hint = await call("hint", { ...question, top: 1, plays: [made.map(([source, target]) => `${source}/${target}`).join(" ")] });
    const tried = evidenceOfHint(hint).plays[hint.plays.findIndex((each) => String(each.result_board) === String([other, own]))];
    const { plays } = evidenceOfStep(this.problem.step);
    this.answerPlay(tried.play, plays.some(({ play }) => play === tried.play) ? plays : [...plays, tried]);
  },

  answerPlay(choice, plays) {
    const loss = -plays.find(({ play }) => play === choice).behind;
    this.answer(choice, loss < data.leastMistake, plays, loss);
  },

  answer(choice, isRight, plays = [], loss = 0) {
    const { match, step } = this.problem, isLast = this.index + 1 === this.problems.length;
    this.outcomes.set(stepAddress(match, step), isRight);
    this.showList();
    this.draw();
    pointer.offer();
    const best = `${say("Best")}: ${sayChoice(step, step.best)}.`;
    const outcome = choice === step.best ? say("Right.") : `${isRight ? say("Close enough.") : say("Wrong.")} ${best}`;
    const verdict = [outcome, loss > 0 && `${say("Loss")} ${loss.toFixed(3)}`].filter(Boolean).join(" ");
    const note = `${say("In the match")}: ${sayChoice(step, step.made)}. ${sayLoss(match, step)}`;
    const cube = step.kind === "play" ? null : evidenceOfStep(step).cube;
    evidence.show({ cube, plays, verdict, note, mark: isRight ? "right" : "very bad" }, choice);
    byId("status").textContent = "";
    byId("choices").replaceChildren(node("a", { href: `#${stepAddress(match, step)}` }, match.title));
    const onward = isLast ? address("players", { player: this.chosen.player }) : this.addressOf(this.index + 1);
    const next = node("button", { id: "next", className: "main", onclick: () => (location.hash = onward) }, isLast ? say("Done") : say("Next problem"));
    byId("drill-actions").replaceChildren(next);
    keepFocus([next]);
  },
};
