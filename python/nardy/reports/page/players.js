// A player's profile over all the matches. Each match brings its own totals by kind, which are only added up here.
const errorRate = ({ loss, decisions }) => 1000 * loss / Math.max(decisions, 1);

// Maps each name to that player's matches, with the seat in each. Whoever has played the most comes first.
function seatsByName(matches) {
  const found = new Map();
  for (const match of matches) {
    for (const [seat, name] of match.who.entries()) {
      if (name !== null) found.set(name, [...(found.get(name) ?? []), { match, seat }]);
    }
  }
  const isUser = ([name]) => Number(isServed && name === ownName());
  return new Map([...found].sort((one, other) => isUser(other) - isUser(one) || other[1].length - one[1].length));
}

function summed(rows) {
  const sum = (name) => rows.reduce((total, each) => total + each[name], 0);
  return { decisions: sum("decisions"), mistakes: sum("mistakes"), loss: sum("loss") };
}

const players = {
  async enter(params) {
    const { matches, errors } = await analyses.all(), everyone = seatsByName(matches);
    const name = everyone.has(params.get("player")) ? params.get("player") : [...everyone.keys()][0];
    const seats = everyone.get(name) ?? [];
    showView("players", say("Players"));
    byId("player").replaceChildren(...[...everyone.keys()].map((each) => new Option(each, each, false, each === name)));
    byId("player").hidden = !seats.length;

    const total = summed(seats.flatMap(({ match, seat }) => match.profiles[seat].positions));
    const figures = `${say("Matches")}: ${seats.length} · ${say("Error rate")}: ${errorRate(total).toFixed(1)}`;
    byId("player-totals").textContent = seats.length ? figures : say("Play a match, or open a match file.");
    Object.assign(byId("to-drill"), { href: address("drill", { player: name }), hidden: !total.mistakes });
    this.showKinds(byId("by-position"), say("Kind of position"), name, seats.map(({ match, seat }) => match.profiles[seat].positions));
    this.showKinds(byId("by-cube-error"), say("Cube error"), name, seats.map(({ match, seat }) => match.profiles[seat].cube));
    this.showTrend(seats);
    fillTable(find(".standings table"), data.standings?.[language()] ?? []);
    if (errors.length) throw errors[0];
  },

  // `tables` has each match's rows, with the kinds in the same order. A kind that has mistakes leads to their drill.
  showKinds(table, heading, player, tables) {
    const rows = (tables[0] ?? []).map(({ kind }, index) => {
      const total = summed(tables.map((rows) => rows[index]));
      const label = total.mistakes ? node("a", { href: address("drill", { player, kind }) }, say(kind)) : say(kind);
      return [label, total.decisions, total.mistakes, total.loss.toFixed(3), errorRate(total).toFixed(1)];
    });
    fillTable(table, rows.length ? [[heading, say("Decisions"), say("Mistakes"), say("Loss"), say("Error rate")], ...rows] : []);
  },

  // Matches without a date come last.
  showTrend(seats) {
    const points = seats.map(({ match, seat }) => ({ match, ...summed(match.profiles[seat].positions) }))
      .filter(({ decisions }) => decisions)
      .sort(({ match: one }, { match: other }) => !one.date - !other.date || one.date.localeCompare(other.date));
    const chart = points.length > 1 ? [node("h2", {}, say("Error rate (GNU Backgammon)")), trendChart(points)] : [];
    byId("trend").replaceChildren(...chart);
  },
};

function trendChart(points) {
  const left = 44, right = 486, top = 12, bottom = 130;
  const most = 10 * Math.ceil(Math.max(1, ...points.map(errorRate)) / 10);
  const xOf = (index) => left + (right - left) * index / (points.length - 1);
  const yOf = (rate) => bottom - (bottom - top) * rate / most;
  const scale = [0, most / 2, most].flatMap((rate) => [
    shape("path", { class: "grid", d: `M${left} ${yOf(rate)}H${right}` }),
    shape("text", { x: left - 10, y: yOf(rate) + 4, "text-anchor": "end" }, rate),
  ]);
  const dots = points.map((point, index) => {
    const title = shape("title", {}, `${errorRate(point).toFixed(1)}: ${point.match.title}`);
    return shape("a", { href: `#m${point.match.id}-summary` }, shape("circle", { cx: xOf(index), cy: yOf(errorRate(point)), r: 5 }, title));
  });
  return shape("svg", { class: "trend", viewBox: "0 0 500 156" }, ...scale,
    shape("text", { x: left, y: bottom + 18 }, points[0].match.date),
    shape("text", { x: right, y: bottom + 18, "text-anchor": "end" }, points.at(-1).match.date),
    shape("polyline", { points: points.map((point, index) => `${xOf(index)},${yOf(errorRate(point))}`).join(" ") }), ...dots);
}

byId("player").onchange = ({ target }) => {
  location.hash = address("players", { player: target.value });
};
