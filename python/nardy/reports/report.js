// Shows the step that the address names. report_steps.py describes the data; users' text is only ever set as text.
const { matches, layout, words, phrases } = JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);
const board = new Board(find(".board svg"), layout, words);
const KEYS = { ArrowLeft: "back", ArrowRight: "on", ArrowUp: "mistake-back", ArrowDown: "mistake-on", Home: "first", End: "last", KeyB: "best" };
let match = null, current = 0, shownPlay = 0;

function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const signed = (thousandths) => (thousandths < 0 ? "−" : "+") + (Math.abs(thousandths) / 1000).toFixed(3);
const margin = (thousandths) => (thousandths === undefined ? "" : ` ±${(thousandths / 1000).toFixed(3)}`);
const percents = (...chances) => chances.map((thousandths) => (thousandths / 10).toFixed(1)).join(" ");
const wins = ([win, gammon, backgammon]) => percents(win, gammon, backgammon);
const losses = ([win, , , gammon, backgammon]) => percents(1000 - win, gammon, backgammon);
const spoken = (play) => play.replaceAll("bar", words.bar).replaceAll("off", words.off) || words.no_move;
const row = (cells) => node("tr", {}, ...cells.map((cell) => node("td", {}, cell)));
const address = (step) => `#m${matches.indexOf(match) + 1}-${step.id}`;
const isMistake = (step) => step.mark && match.watched.includes(step.player);

function link(step, place) {
  const loss = node("b", {}, step.mark ? step.loss.toFixed(3) : "");
  const made = node("a", { href: address(step), className: `player${step.player}` }, node("small", {}, place), node("span", {}, step.label), loss);
  if (step.mark) made.dataset.mark = step.mark;
  made.classList.toggle("mistake", Boolean(isMistake(step)));
  return made;
}

function drawChart() {
  const { steps } = match, { width, height } = find(".chart").viewBox.baseVal, line = [], marks = [];
  steps.forEach((step, index) => {
    const x = width * (index + 0.5) / steps.length, y = height * (1 - step.chance / 1000);
    if (index && step.game !== steps[index - 1].game) marks.push(shape("path", { class: "grid", d: `M${x} 0V${height}` }));
    if (step.chance === undefined) return;
    line.push(`${x},${y}`);
    if (isMistake(step)) marks.push(shape("circle", { "data-mark": step.mark, cx: x, cy: y, r: 3.5 }));
  });
  find(".chart g").replaceChildren(shape("polyline", { points: line.join(" ") }), ...marks);
}

function openMatch(wanted) {
  match = wanted;
  const { steps } = match, number = matches.indexOf(match) + 1;
  document.title = match.title;
  find("select").selectedIndex = number - 1;
  find("#to-summary").href = `#m${number}-summary`;
  for (const name of ["method", "chance_of", "notes"]) find(`.${name}`).textContent = match[name];
  find(".totals thead").replaceChildren(node("tr", {}, ...match.totals[0].map((cell) => node("th", {}, cell))));
  find(".totals tbody").replaceChildren(...match.totals.slice(1).map(row));
  find(".moves").replaceChildren(...steps.flatMap((step, index) => [
    ...(step.game === steps[index - 1]?.game ? [] : [node("h3", {}, `${words.game} ${step.game}`)]), link(step, step.turn)]));
  const worst = steps.filter(isMistake).sort((first, second) => second.loss - first.loss);
  find(".worst").replaceChildren(...(worst.length ? worst.map((step) => link(step, `${step.game}.${step.turn}`)) : [words.no_mistakes]));
  drawChart();
}

function showPlay(rank) {
  const step = match.steps[current], plays = step.plays ?? [];
  shownPlay = rank;
  board.showPlay(plays[rank]?.[1] ?? step.routes ?? []);
  find(".arrows").dataset.kind = rank === step.rank ? "played" : rank === 0 ? "best" : "other";
  document.querySelectorAll(".plays button").forEach((button, index) => button.setAttribute("aria-pressed", index === rank));
}

function showPlays(step) {
  const plays = step.plays ?? [];
  find(".plays").hidden = !plays.length;
  find(".plays tbody").replaceChildren(...plays.map(([play, , depth, chances, equity, behind, spread], rank) => {
    const loss = rank ? signed(behind) + margin(spread) : "";
    const line = row([node("button", {}, spoken(play)), phrases[depth], signed(equity), loss, wins(chances), losses(chances)]);
    line.classList.toggle("played", rank === step.rank);
    line.onclick = () => showPlay(rank);
    return line;
  }));
  showPlay(step.rank);
}

function showCube(step) {
  find(".cube").hidden = !step.cube;
  if (!step.cube) return;
  const [action, depth, chances, ...options] = step.cube;
  find(".cube h3").textContent = `${phrases[action]} · ${phrases[depth]}`;
  find(".options").replaceChildren(...options.map(([name, equity, spread]) => row([phrases[name], signed(equity) + margin(spread)])));
  find(".odds").replaceChildren(row([words.wins, wins(chances)]), row([words.losses, losses(chances)]));
}

function showStep(index) {
  const step = match.steps[(current = index)], names = match.names;
  find("#to-moves").href = address(step);
  board.draw(unpackDiagram(step.board), names);
  find(".where").textContent = `${words.game} ${step.game} · ${words.turn} ${step.turn} · ${names[step.player]}`;
  for (const name of ["label", "verdict", "luck", "comment", "xgid"]) find(`.${name}`).textContent = step[name] ?? "";
  find(".verdict").dataset.mark = step.mark ?? "";
  showPlays(step);
  showCube(step);
  find(".cursor").setAttribute("transform", `translate(${find(".chart").viewBox.baseVal.width * (index + 0.5) / match.steps.length})`);

  const list = find(".moves"), entry = list.querySelectorAll("a")[index];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  entry.setAttribute("aria-current", "step");
  // scrollIntoView would also move the page, and on a phone take the board out of sight.
  list.scrollTop = Math.min(Math.max(list.scrollTop, entry.offsetTop + 2 * entry.offsetHeight - list.clientHeight), entry.offsetTop - entry.offsetHeight);
}

function follow() {
  const [, number, place] = location.hash.match(/^#m(\d+)-?(.*)/) ?? [];
  const wanted = matches[number - 1] ?? match ?? matches[0];
  if (wanted !== match) openMatch(wanted), (current = 0);
  const hasPlayers = location.hash === "#players" && !find("#to-players").hidden;
  const view = hasPlayers ? "players" : place === "summary" || !match.steps.length ? "summary" : "moves";
  for (const name of ["moves", "summary", "players"]) {
    find(`#view-${name}`).hidden = name !== view;
    find(`#to-${name}`).setAttribute("aria-current", name === view && "page");
  }
  const index = view === "moves" ? Math.max(match.steps.findIndex((step) => step.id === place), 0) : current;
  if (match.steps.length) showStep(index);
}

function go(index) {
  if (!match.steps[index]) return;
  history.replaceState(null, "", address(match.steps[index]));
  showStep(index);
}

const actions = {
  "back": () => go(current - 1),
  "on": () => go(current + 1),
  "mistake-back": () => go(match.steps.findLastIndex((step, index) => isMistake(step) && index < current)),
  "mistake-on": () => go(match.steps.findIndex((step, index) => isMistake(step) && index > current)),
  "first": () => go(0),
  "last": () => go(match.steps.length - 1),
  "best": () => showPlay(shownPlay === 0 ? match.steps[current].rank : 0),
};

for (const button of document.querySelectorAll("[data-go]")) button.onclick = actions[button.dataset.go];
find("select").append(...matches.map((each) => node("option", {}, each.title)));
find("select").onchange = ({ target }) => {
  location.hash = `#m${target.selectedIndex + 1}${find("#view-summary").hidden ? "" : "-summary"}`;
  target.blur();
};
find(".chart").onclick = (event) => {
  const box = event.currentTarget.getBoundingClientRect();
  go(Math.floor(match.steps.length * (event.clientX - box.left) / box.width));
};
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.code];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select") || find("#view-moves").hidden) return;
  event.preventDefault();
  actions[action]();
});
addEventListener("hashchange", () => { follow(); scrollTo(0, 0); });
follow();
