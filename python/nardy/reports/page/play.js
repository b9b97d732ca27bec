// A match against the bot, through POST /v1/game. The shelf keeps it after every action, so nothing is ever lost.
const ENDINGS = ["single", "gammon", "backgammon"], LENGTHS = [1, 3, 5, 7, 11, 0];
const PLAIN_ACTIONS = ["roll", "play", "double", "take", "pass", "beaver", "accept", "decline", "start", "undo"];
const BOT_PAUSE = Number(new URLSearchParams(location.search).get("pause") ?? 700);

const randomSeed = () => hexOf(crypto.getRandomValues(new Uint8Array(16)));
const namesFor = (seat) => (seat ? ["nardy", ownName()] : [ownName(), "nardy"]);

// The moves of the present game as entries of the list, each of which opens its position for study.
function liveEntries(entry, { moves, document: record }) {
  return moves.map((move, index) => ({
    href: studyAddress({ id: move.xgid, rules: record.rules, from: `play-${entry.id}-${index}` }),
    game: record.games.length,
    place: index + 1,
    label: move.dice ? `${move.dice.join("")}: ${sayPlay(move.play)}` : say(move.action === "resign" ? "resignation" : move.action),
    player: move.player,
  }));
}

const showGame = (entry) => call("game", { action: "show", document: entry.document, with_moves: true });

const play = {
  // These are the match's entry on the shelf, and the server's last answer about it.
  entry: null,
  view: null,
  isBusy: false,
  notice: "",

  // An address from another browser, or of a match that has been deleted, leads to the latest match or to a new one.
  async enter(id) {
    const known = await Promise.all([id, settings.values.current].filter(Boolean).map((each) => shelf.matches.get(each)));
    this.entry = known.find((entry) => entry?.document) ?? (await this.newMatch());
    settings.change({ current: this.entry.id });
    history.replaceState(null, "", `#play-${this.entry.id}`);
    this.showSetUp();
    // The form for a new match is there even if this one can no longer be shown.
    this.view = null;
    showView("play", "nardy");
    this.view = await showGame(this.entry);
    await this.carryOn(() => {});
  },

  showSetUp() {
    const length = byId("length").value || "3";
    byId("length").replaceChildren(...LENGTHS.map((points) => new Option(sayLength(points), points, false, String(points) === length)));
  },

  // The seed is sent only once the commitment has come, so the server cannot pick a secret to suit it.
  async newMatch() {
    const asked = { length: Number(byId("length").value || 3), rules: byId("rules").value, start_position: byId("start-position").value };
    const view = await call("game", { action: "start", ...asked, players: namesFor(1), dice: "verifiable" });
    const promise = { commitment: view.dice_proof.commitment, seed: byId("seed").value.trim() || randomSeed(), seat: 1 };
    return this.keep(view, { seat: 1, ticket: view.ticket, promise });
  },

  // The user takes the side that must act.
  async playOn({ id, rules }) {
    const { on_roll: onRoll, cube } = await call("situation", { id, rules }), seat = cube.offered ? 1 - onRoll : onRoll;
    const entry = await this.keep(await call("game", { action: "start", position: id, rules, players: namesFor(seat) }), { seat });
    location.hash = `play-${entry.id}`;
  },

  keep({ document: record }, fields) {
    const now = new Date();
    record.tags.EventDate = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join(".");
    return shelf.addMatch({ document: record, level: byId("level").value, ...fields });
  },

  async act(action, fields = {}) {
    const { entry } = this;
    const view = await call("game", { action, document: entry.document, ticket: entry.ticket, with_moves: true, ...fields });
    const changes = { document: view.document, score: view.score, revision: entry.revision + 1, analysis: undefined };
    if (!(await shelf.matches.change(entry, changes))) throw new Error(say("This match has been changed in another tab."));
    this.view = view;
    if (view.opening_throw) this.notice = `${say("Opening throw")}: ${this.byName(view.opening_throw)}.`;
    this.render();
  },

  // Does `work`, and then all that needs no word from the user. `work` may return evidence to show.
  async carryOn(work) {
    const { entry } = this;
    let moves = [], found;
    this.isBusy = true;
    this.notice = "";
    try {
      this.render();
      found = await work();
      for (const [player, seed] of this.view.dice_proof?.seeds.entries() ?? []) {
        if (seed === null) await this.act("seed", { player, seed: player === entry.seat ? entry.promise.seed : randomSeed() });
      }
      while (this.view.player === 1 - entry.seat) {
        await pause(BOT_PAUSE);
        await this.act("bot", { level: entry.level });
      }
      if (this.isLegal("step")) moves = await movesOnOffer(this.question(), entry.seat, this.view.made);
    } finally {
      this.isBusy = false;
      this.render();
    }
    pointer.offer(moves, ({ route }) => this.begin(async () => {
      for (const step of route) await this.act("step", { step });
    }));
    if (found) evidence.show(found);
    keepFocus(byId("actions").children);
  },

  begin(work) {
    if (this.view && !tasks.running) tasks.begin(() => this.carryOn(work));
  },

  question() {
    return { id: this.view.xgid, rules: this.view.document.rules };
  },

  isLegal(action) {
    return this.view.legal_actions.includes(action);
  },

  byName(numbers) {
    return this.view.document.players.map((name, player) => `${name} ${numbers[player]}`).join(", ");
  },

  async hint() {
    return evidenceOfHint(await call("hint", { ...this.question(), top: 5 }));
  },

  async resign() {
    await this.act("resign", { size: Number(byId("size").value), player: this.entry.seat });
    await this.act("bot", { level: this.entry.level });
    if (!this.view.result) this.notice = say("The engine declines, as it expects to win more.");
  },

  // Between the games of a money session there is nothing to lose by stopping.
  endMatch() {
    if (this.isLegal("reveal")) this.begin(() => this.act("reveal"));
    else if (confirm(say("Give up this match?"))) this.begin(() => this.act("forfeit", { player: this.entry.seat }));
  },

  status() {
    const { view } = this, { result, resignation_offer: offer, document: { players: names } } = view;
    if (result) {
      const outcome = { player: names[result.winner], points: result.points, ending: say(result.ending), score: this.byName(view.score) };
      const winner = view.match_winner === null ? "" : say("{player} won the match.", { player: names[view.match_winner] });
      return `${say("{player} won {points} ({ending}). Score: {score}", outcome)}. ${winner}`;
    }
    if (view.player === 1 - this.entry.seat) return "…";
    if (offer) return say("The engine offers to resign ({ending}).", { ending: say(ENDINGS[offer.size - 1]) });
    if (!view.dice) return this.isLegal("take") ? say("Take or pass?") : say("Roll the dice");
    if (this.isLegal("step")) return say("Your play");
    return view.made.length ? say("Press Done to end your turn") : say("The roll cannot be played.");
  },

  render() {
    const { view, entry } = this, { seat } = entry, last = view.last_move;
    showTitle([sayLength(view.document.length), view.crawford && say("Crawford game")].filter(Boolean).join(", "));
    board.draw(diagramOf(view), view.document.players, { nearSeat: seat, viewer: seat });
    if (!view.made.length && last?.player === 1 - seat) board.showMade(last.steps, last.player);
    pointer.offer();
    evidence.show();
    byId("status").textContent = [this.notice, this.status()].filter(Boolean).join(" ");
    moveList.show(liveEntries(entry, view));
    moveList.markCurrent(view.moves.length - 1);
    showProof(byId("play-proof"), view.document, entry.promise);
    offerTools(view.result ? null : { ...this.question(), from: `play-${entry.id}` });
    this.renderButtons();
  },

  renderButtons() {
    const { view, entry: { seat }, isBusy } = this, isBots = view.player === 1 - seat;
    for (const action of PLAIN_ACTIONS) byId(action).hidden = isBots || !this.isLegal(action);
    byId("undo").hidden = !view.made.length;
    byId("review").hidden = !view.result;
    byId("hint").hidden = view.player !== seat || view.made.length > 0 || !["step", "double", "take"].some((each) => this.isLegal(each));
    for (const button of byId("actions").children) button.disabled = isBusy;
    byId("play").disabled ||= this.isLegal("step");
    byId("resign").disabled = isBusy || isBots || !this.isLegal("resign");
    byId("forfeit").disabled = isBusy || view.match_winner !== null || !view.legal_actions.length;
  },
};

for (const action of PLAIN_ACTIONS) byId(action).onclick = () => play.begin(() => play.act(action));
byId("hint").onclick = () => play.begin(() => play.hint());
byId("forfeit").onclick = () => play.endMatch();
byId("record").onclick = () => saveRecord(play.entry);
byId("review").onclick = () => (location.hash = `m${play.entry.id}-g${play.view.document.games.length}`);
byId("name").onchange = ({ target }) => settings.change({ name: target.value.trim() });
byId("level").onchange = ({ target }) => settings.change({ level: target.value });

byId("resign").onclick = () => {
  if (confirm(say("Resign this game ({ending})?", { ending: byId("size").selectedOptions[0].text }))) play.begin(() => play.resign());
};

// The match that it replaces stays on the shelf, unless nobody has moved in it.
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  tasks.begin(async () => {
    const former = await shelf.matches.get(play.entry.id), { id } = await play.newMatch();
    if (former && !hasBegun(former)) await shelf.matches.remove(former.id);
    scrollTo(0, 0);
    await play.enter(id);
  });
};
