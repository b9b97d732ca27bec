import { createEngine, RUSSIAN_RULES, STANDARD_RULES } from "./nardy/nardy.js";

const loading = createEngine();
const signed = (equity) => (equity < 0 ? "" : "+") + equity.toFixed(3);
const withError = (result) => `${signed(result.equity)} ±${(1.96 * result.standardError).toFixed(3)}`;
const show = (title, rows = []) => postMessage({ title, rows });

function hint(engine, situation) {
  if (situation.dice) {
    const plays = engine.hint(situation, { top: 5 });
    show(plays.length ? "The best plays" : "The roll cannot be played", plays.map(({ play, equity }) => [play.notation, signed(equity)]));
  } else {
    const cube = engine.cube(situation);
    show(cube.action, [["No double", signed(cube.noDouble)], ["Double/take", signed(cube.doubleTake)]]);
  }
}

function rollout(engine, situation) {
  if (situation.dice) {
    const progress = (rows) => show(`${rows[0].trials} trials`, rows.map((row) => [row.play.notation, withError(row)]));
    const plays = engine.hint(situation, { top: 3 }).map(({ play }) => play);
    progress(engine.rolloutPlays(situation, plays, { trials: 324, progress }));
  } else {
    const progress = ({ action, noDouble, doubleTake }) =>
      show(`${noDouble.trials} trials: ${action}`, [["No double", withError(noDouble)], ["Double/take", withError(doubleTake)]]);
    progress(engine.rolloutCube(situation, { trials: 324, progress }));
  }
}

onmessage = async ({ data: { id, rules, kind } }) => {
  try {
    const engine = await loading;
    ({ hint, rollout })[kind](engine, engine.readId(id, rules === "russian" ? RUSSIAN_RULES : STANDARD_RULES));
  } catch (error) {
    show(error.message);
  }
};
