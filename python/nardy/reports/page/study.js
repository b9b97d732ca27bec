// One position, to edit and to roll out. The address holds its id, any rules but the standard ones, and where it came from.
const OPENING_ID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:43:0:0:0:0:10";

function studyAddress({ id, rules, from }) {
  const own = Object.entries(rules).filter(([name, value]) => value !== data.presets.standard[name]);
  return address("study", { id, ...Object.fromEntries(own), ...(from && { from }) });
}

function rulesIn(params) {
  const typed = (text, usual) => (typeof usual === "boolean" ? text === "true" : typeof usual === "number" ? Number(text) : text);
  return Object.fromEntries(Object.entries(data.presets.standard).map(([name, usual]) =>
    [name, params.has(name) ? typed(params.get(name), usual) : usual]));
}

// Points the buttons under a position at it. `position` has its `id`, its `rules` and where it is `from`, or is null.
function offerTools(position) {
  for (const id of ["play-on", "edit", "to-rollout"]) byId(id).disabled = !position;
  byId("play-on").onclick = () => tasks.begin(() => play.playOn(position));
  byId("edit").onclick = () => {
    byId("editing").open = true;
    location.hash = studyAddress(position);
  };
  byId("to-rollout").onclick = () => {
    study.wantsRollout = true;
    location.hash = studyAddress(position);
  };
}

const study = {
  // The match that the position came from has its `names`, the `seat` nearest the user, and the move that was `made` there.
  source: {},
  from: null,
  wantsRollout: false,

  async enter(params) {
    const wantsRollout = this.wantsRollout;
    this.wantsRollout = false;
    this.from = params.get("from");
    this.source = await this.sourceOf(this.from);
    showView("study", say("Study a position"));
    moveList.show(this.source.entries ?? []);
    moveList.markCurrent(this.source.index);
    Object.assign(byId("to-source"), { href: `#${this.source.address}`, hidden: !this.source.address });

    const rules = params.has("id") ? rulesIn(params) : data.presets[byId("rules").value];
    const question = { id: params.get("id") ?? OPENING_ID, rules };
    byId("id").value = question.id;
    await this.open(question, "replaceState");
    if (wantsRollout && !rollout.coversPlayed() && !isUnderWay(rollout.entry)) await rollout.start();
  },

  // An address that was sent to someone else names a match that their browser lacks, and then the position stands alone.
  async sourceOf(from) {
    const [, kind, id, place] = from?.match(/^(m|play-)(\d+)-?(.*)$/) ?? [];
    const entry = kind && (await shelf.matches.get(Number(id)));
    if (!entry || (kind === "play-" && !entry.document)) return {};
    if (kind === "m") {
      await review.open(entry.id);
      const { match } = review, index = match.steps.findIndex((step) => step.id === place), step = match.steps[index];
      const entries = match.steps.map((each) => stepEntry(match, each));
      const made = step?.kind === "play" && !step.state ? { id: step.xgid, play: step.made } : null;
      return { address: from, entries, index, names: match.names, seat: match.seat, made };
    }
    const view = await showGame(entry), index = place === "" ? -1 : Number(place), move = view.moves[index];
    const made = move && { id: move.xgid, play: move.play };
    return { address: `play-${id}`, entries: liveEntries(entry, view), index, names: view.document.players, seat: entry.seat, made };
  },

  // Shows the situation that the server makes of `asked`, and puts it in the address by that `method` of the history.
  async open(asked, method) {
    this.clear();
    const situation = await call("situation", asked);
    tasks.signal.throwIfAborted();
    const question = { id: situation.xgid, rules: situation.rules }, here = studyAddress({ ...question, from: this.from });
    if (here !== location.hash) history[method](null, "", here);
    byId("to-study").href = here;
    if (asked.id) {
      editor.load(situation);
      this.draw();
    } else {
      byId("id").value = situation.xgid;
    }
    await this.evaluate(question, situation);
  },

  async evaluate(question, situation) {
    const { made } = this.source, played = (made?.id === question.id && made.play) || null;
    offerTools(question);
    const hint = await call("hint", { ...question, top: 5, ...(played && { plays: [played] }) });
    tasks.signal.throwIfAborted();
    evidence.show(evidenceOfHint(hint), played);
    const choices = hint.plays?.length ? { plays: hint.plays.map(({ play }) => play) } : { cube: !hint.plays && situation.may_double };
    rollout.request = { ...question, ...choices };
    await rollout.load(question, evidence.playedRank < 0 ? null : played);
    rollout.watch();
  },

  clear() {
    evidence.show();
    rollout.forget();
    offerTools(null);
  },

  draw() {
    const { names, seat } = this.source;
    board.draw(editor.draft, names ?? colours(), { nearSeat: seat });
    pointer.offer(editor.moves(), (move) => this.edit(() => editor.move(move)), { isEditing: true });
  },

  // The board follows at once, and the engine when it can. The browser's Back button undoes an edit.
  edit(change) {
    if (!editor.draft) return;
    change();
    editor.draft.doubled = false;
    this.clear();
    this.draw();
    tasks.begin(async () => {
      // While one side has no checker on the board, the position is still being set up.
      const isBegun = editor.draft.sides.every((counts) => counts.slice(1).some(Boolean));
      if (isBegun) await this.open(editor.question(), "pushState");
    });
  },
};

byId("editor").onchange = ({ target }) => {
  if (target.id !== "id") study.edit(() => editor.readFields(target.id));
};
byId("editor").onsubmit = (event) => {
  event.preventDefault();
  // An XGID says for itself whether these two rules hold.
  const rules = { ...(editor.draft?.rules ?? data.presets.standard), jacoby: false, beavers: false };
  tasks.begin(() => study.open({ id: byId("id").value, rules }, "pushState"));
};
byId("id").onfocus = ({ target }) => target.select();
byId("set-up").onclick = () => study.edit(() => editor.setUp());
byId("clear").onclick = () => study.edit(() => editor.clear());
