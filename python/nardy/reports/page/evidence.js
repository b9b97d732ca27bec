// The values of a position's choices, whether they come from an analysis, a hint or a rollout.
//
// Evidence may have `plays`, each with its `play`, `routes`, `depth`, `chances` and `equity`, how far it is `behind` the
// best, and the `margin` of that. It may have a `cube`, with a `heading`, its `choices` and its `odds`.
const evidence = {
  plays: [],
  playedRank: -1,
  shownRank: 0,

  // `played` is the notation of a play that was made, which is shown on the board in place of the best.
  show({ plays = [], cube = null, verdict = "", mark = "", note = "" } = {}, played = null) {
    this.plays = plays;
    this.playedRank = plays.findIndex(({ play }) => play === played);
    find(".verdict").textContent = verdict;
    find(".verdict").dataset.mark = mark;
    find(".note").textContent = note;
    this.showPlays();
    this.showCube(cube);
  },

  showPlays() {
    find(".plays").hidden = !this.plays.length;
    find(".plays tbody").replaceChildren(...this.plays.map((each, rank) => {
      const loss = rank ? withMargin(each.behind, each.margin) : "";
      const line = row([node("button", {}, sayPlay(each.play)), sayDepth(each.depth), signed(each.equity), loss, ...winsAndLosses(each.chances)]);
      line.classList.toggle("played", rank === this.playedRank);
      line.onclick = () => this.showOnBoard(rank);
      return line;
    }));
    if (this.plays.length) this.showOnBoard(Math.max(this.playedRank, 0));
  },

  // A rollout brings new figures every second, and should not take the eye off the play that is being looked at.
  update(found, played) {
    const shown = this.plays[this.shownRank]?.play, hadFocus = find(".plays").contains(document.activeElement);
    this.show(found, played);
    const rank = this.plays.findIndex(({ play }) => play === shown);
    if (rank < 0) return;
    this.showOnBoard(rank);
    if (hadFocus) findAll(".plays button")[rank].focus();
  },

  showOnBoard(rank) {
    if (!this.plays[rank]) return;
    this.shownRank = rank;
    board.showPlay(this.plays[rank].routes, rank === this.playedRank ? "played" : rank === 0 ? "best" : "other");
    findAll(".plays button").forEach((button, index) => button.setAttribute("aria-pressed", index === rank));
  },

  showCube(cube) {
    find(".cube").hidden = !cube;
    if (!cube) return;
    find(".cube h3").textContent = cube.heading;
    find(".options").replaceChildren(...cube.choices.map(({ name, equity, margin }) => row([name, withMargin(equity, margin)])));
    find(".odds").replaceChildren(...cube.odds.flatMap(({ after, chances }) => {
      const [wins, losses] = winsAndLosses(chances);
      return [...(after ? [row([after, ""], "th")] : []), row([say("Win G BG"), wins]), row([say("Lose G BG"), losses])];
    }));
  },
};

function winsAndLosses([win, gammon, backgammon, lostGammon, lostBackgammon]) {
  return [percents(win, gammon, backgammon), percents(1 - win, lostGammon, lostBackgammon)];
}

const sayRightAction = (action) => `${say("Right action")}: ${sayAction(action)}`;

// `values` has the equity and any margin of no double, of double/take and of double/pass.
function cubeChoices(action, values) {
  const names = ["no double", action.endsWith("beaver") ? "double/beaver" : "double/take", "double/pass"];
  return names.slice(0, action === "cube not available" ? 1 : 3)
    .map((name, index) => ({ name: sayAction(name), equity: values[index][0], margin: values[index][1] }));
}

function cubeEvidence(action, depth, chances, values) {
  return { heading: `${sayRightAction(action)} · ${sayDepth(depth)}`, choices: cubeChoices(action, values), odds: [{ chances }] };
}

// A step of an analysis has its figures in thousandths.
function evidenceOfStep({ plays = [], cube }) {
  const real = (thousandths) => thousandths.map((each) => each / 1000);
  return {
    plays: plays.map(([play, routes, depth, chances, ...values]) => {
      const [equity, behind, margin] = real(values);
      return { play, routes, depth, chances: real(chances), equity, behind, margin };
    }),
    cube: cube && cubeEvidence(cube[0], cube[1], real(cube[2]), cube.slice(3).map(real)),
  };
}

const chancesOf = (found) => [found.win, found.win_gammon, found.win_backgammon, found.lose_gammon, found.lose_backgammon];

function evidenceOfHint(hint) {
  if (!hint.plays) {
    const values = [[hint.no_double], [hint.double_take], [hint.double_pass]];
    return { cube: cubeEvidence(hint.action, hint.level ?? hint.plies, chancesOf(hint.probabilities), values), note: hint.warning ?? "" };
  }
  const plays = hint.plays.map((each) => ({
    play: each.play,
    routes: each.steps,
    depth: each.level ?? each.plies,
    chances: chancesOf(each.probabilities),
    equity: each.equity,
    behind: each.equity - hint.plays[0].equity,
  }));
  return { plays, verdict: plays.length ? say("Best play: {play}", { play: sayPlay(plays[0].play) }) : say("The roll cannot be played.") };
}

// An error is null until there are enough trials to know it.
const marginOf = (standardError) => (standardError === null ? Infinity : data.errorsInMargin * standardError);
const sayUndecided = (action) =>
  say("The action is undecided: {action} is ahead, but by less than the errors. More trials will tell.", { action });

function evidenceOfRollout(result) {
  if (result.plays) return evidenceOfRolledPlays(result.plays.filter((each) => each.trials));
  if ("no_double" in result) return evidenceOfRolledCube(result);
  const choices = [{ name: say("Equity"), equity: result.equity, margin: marginOf(result.standard_error) }];
  return { cube: { heading: sayDepth([result.trials]), choices, odds: [{ chances: chancesOf(result.probabilities) }] } };
}

function evidenceOfRolledPlays(rolled) {
  const plays = rolled.map((each) => ({
    play: each.play,
    routes: each.steps,
    depth: [each.trials],
    chances: chancesOf(each.probabilities),
    equity: each.equity,
    behind: each.difference,
    margin: marginOf(each.difference_error),
  }));
  const best = sayPlay(plays[0].play), isDecided = plays.slice(1).every(({ behind, margin }) => behind + margin < 0);
  const paired = say("A loss is a paired difference from the best play, over trials with the same dice.");
  return {
    plays,
    verdict: isDecided ? say("Best play: {play}", { play: best }) : sayUndecided(best),
    note: `${paired} ${say("± is a {level} interval.", { level: "95%" })}`,
  };
}

function evidenceOfRolledCube(cube) {
  const values = [[cube.no_double, marginOf(cube.no_double_error)], [cube.double_take, marginOf(cube.double_take_error)], [cube.double_pass]];
  const choices = cubeChoices(cube.action, values), [notDoubled, taken] = choices.map(({ name }) => name);
  const odds = [
    { after: notDoubled, chances: chancesOf(cube.probabilities) },
    { after: taken, chances: chancesOf(cube.double_take_probabilities) },
  ];
  const difference = withMargin(cube.difference, marginOf(cube.difference_error));
  return {
    cube: { heading: sayDepth([cube.trials]), choices, odds },
    verdict: cube.decided ? sayRightAction(cube.action) : sayUndecided(sayAction(cube.action)),
    note: `${say("{taken} less no double: {difference}", { taken, difference })}. ${say("± is a {level} interval.", { level: "95%" })}`,
  };
}
