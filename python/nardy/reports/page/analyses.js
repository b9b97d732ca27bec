// The analysed matches: those within the file, or else those on the shelf. report.py describes what each holds.
const analyses = {
  async one(id) {
    if (isServed) return this.ofEntry(await shelf.match(id));
    const number = data.matches[id - 1] ? id : 1;
    return { ...data.matches[number - 1], id: number };
  },

  // Also returns the errors of the matches that could not be analysed.
  async all() {
    if (!isServed) return { matches: data.matches.map((match, index) => ({ ...match, id: index + 1 })), errors: [] };
    const entries = (await shelf.matches.all()).filter(hasBegun), byMoves = new Map(), errors = [];
    for (const [index, entry] of entries.entries()) {
      try {
        const match = await this.ofEntry(entry, ` ${index + 1}/${entries.length}`);
        // A match that was played here, saved and opened again counts once.
        const moves = match.steps.map((step) => step.xgid + step.made).join();
        if (!byMoves.has(moves)) byMoves.set(moves, match);
      } catch (error) {
        tasks.signal.throwIfAborted();
        errors.push(error);
      }
    }
    return { matches: [...byMoves.values()], errors };
  },

  // An entry keeps its analysis, which is made again when the match has gone on or nardy is another release.
  async ofEntry(entry, count = "") {
    if (entry.analysis?.release !== data.release) {
      showProgress(`${say("Analysing")}…${count}`);
      await shelf.matches.change(entry, { analysis: (entry.analysis = await this.make(entry)) });
    }
    const { id, seat, promise, analysis: { match } } = entry;
    // Whatever name the user played under here, it is the same player.
    const who = match.who.map((name, player) => (player === seat ? ownName() : name));
    return { ...match, id, seat, promise, who, watched: seat === undefined ? match.watched : [seat] };
  },

  async make(entry) {
    const page = new DOMParser().parseFromString(await analysedPage(recordOf(entry), entry.rules), "text/html");
    const { release, matches: [match] } = JSON.parse(page.getElementById("data").textContent);
    return { release, match };
  },
};

const ownName = () => settings.values.name || say("You");
const recordOf = (entry) => entry.file?.bytes ?? JSON.stringify(entry.document);
const hasBegun = (entry) => Boolean(entry.file) || entry.document.games.some((game) => game.moves.some((move) => move.action !== "roll"));
