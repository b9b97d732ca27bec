// The C library for JavaScript. nardy.d.ts is the reference.
import instantiate from "./core.js";
import * as c from "./structs.js";

const OK = 0, CANCELLED = 2, MOST_PLAYS = 3060, MOST_STEPS = 30, TEXT_SIZE = 96, ERROR_SIZE = 256;
const LEVELS = new Map([["quick-rollout", 101], ["deep-rollout", 102]]), PLIES_OF_LEVELS = 2;
const NO_DEPTH = { plies: undefined, level: undefined };
const ID_KINDS = c.choice("xgid", "gnubg", "position");

export const STANDARD_RULES = Object.freeze({ hitAndHide: "allowed", backgammon: "bar_or_home", maxCube: 1024, jacoby: false, beavers: false, crawford: true });
export const RUSSIAN_RULES = Object.freeze({ ...STANDARD_RULES, hitAndHide: "never", backgammon: "bar_only", maxCube: 64 });

export class NardyError extends Error {
  name = "NardyError";

  constructor(message, reason = "bad_input") {
    super(message);
    this.reason = reason;
  }
}

export async function createEngine({ network = "fast" } = {}) {
  return new Engine(await instantiate(), network);
}

function withDefaults(defaults, given) {
  const unknown = Object.keys(given).find((name) => !(name in defaults));
  if (unknown) throw new NardyError(`there is no option called ${unknown}`);
  return { ...defaults, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

// The C library takes a level as a number of plies that no search has.
function depthOf({ plies, level }, usual) {
  if (level === undefined) {
    if ([...LEVELS.values()].includes(plies)) throw new NardyError(`plies must be 0 to 4, not ${plies}`, "bad_value");
    return c.toInt(plies === undefined ? usual : plies);
  }
  if (!LEVELS.has(level)) throw new NardyError(`level must be one of ${[...LEVELS.keys()].join(", ")}`, "bad_value");
  if (plies !== undefined) throw new NardyError("plies must be left out when a level is given", "bad_value");
  return LEVELS.get(level);
}

// What an answer says of its depth. It is nothing for a search.
function labelOf(depth) {
  const level = [...LEVELS.keys()].find((name) => LEVELS.get(name) === depth);
  return level ? { plies: PLIES_OF_LEVELS, level } : {};
}

function diceOf({ dice }) {
  if (dice?.length !== 2) throw new NardyError("there are no dice to play", "no_dice");
  return dice.map(c.toInt);
}

class Engine {
  #core;
  #engine;

  constructor(core, network) {
    this.#core = core;
    this.#engine = this.#using((scratch, call) => {
      const engine = scratch.room(c.int.size), bytes = typeof network === "string" ? null : new Uint8Array(network);
      if (bytes) call("engine_create_from_bytes", 1, scratch.putBytes(bytes), bytes.length, engine);
      else call("engine_create_named", 1, scratch.putText(network), engine);
      return scratch.get(c.int, engine);
    });
  }

  get version() {
    return this.#core.UTF8ToString(this.#core._nardy_version());
  }

  // Gives `work` scratch memory, and a way to call a function that adds its `error` and throws if it fails.
  #using(work) {
    const core = this.#core, scratch = new c.Scratch(core);
    try {
      const error = scratch.room(ERROR_SIZE);
      return work(scratch, (name, ...values) => {
        if (![OK, CANCELLED].includes(core[`_nardy_${name}`](...values, error))) {
          throw new NardyError(core.UTF8ToString(error), core.UTF8ToString(core._nardy_error_reason(error)));
        }
      });
    } finally {
      scratch.free();
    }
  }

  // The same for a question about a situation or an id.
  #about(given, work) {
    const situation = typeof given === "string" ? this.readId(given) : given;
    return this.#using((scratch, call) => {
      const at = scratch.put(c.situation, situation);
      const text = (name, ...values) => {
        const out = scratch.room(TEXT_SIZE);
        call(name, at, ...values, out, TEXT_SIZE);
        return this.#core.UTF8ToString(out);
      };
      const one = (type, name, ...values) => {
        const out = scratch.room(type.size);
        call(name, ...values, out);
        return scratch.get(type, out);
      };
      const list = (type, most, name, ...values) => {
        const out = scratch.room(type.size * most), count = one(c.int, name, ...values, out, most);
        return scratch.get(c.array(type, Math.min(count, most)), out);
      };
      const toPlay = (play) => ({
        notation: text("write_play", scratch.put(c.play, play)),
        steps: play.from.slice(0, play.stepCount).map((from, index) => ({ from, to: play.to[index] })),
        result: play.result,
      });
      const fromPlay = (play) => one(c.play, "read_play", at, ...diceOf(situation), scratch.putText(play.notation ?? play));
      const action = (...equities) => this.#core.UTF8ToString(one(c.int, "cube_action", at, ...equities));
      return work({ situation, at, scratch, call, text, one, list, toPlay, fromPlay, action });
    });
  }

  readId(id, rules = {}) {
    return this.#using((scratch, call) => {
      const at = scratch.room(c.situation.size), dice = scratch.room(2 * c.int.size);
      this.#core._nardy_default_situation(at);
      const read = scratch.put(c.situation, { ...scratch.get(c.situation, at), rules: withDefaults(STANDARD_RULES, rules) });
      call("read_id", scratch.putText(id.trim()), read, dice);
      const roll = scratch.get(c.array(c.int, 2), dice);
      return { ...scratch.get(c.situation, read), dice: roll[0] ? roll : null };
    });
  }

  writeId(given, kind = "xgid") {
    return this.#about(given, ({ situation, text }) => text("write_id", ...(situation.dice ? diceOf(situation) : [0, 0]), ID_KINDS.toC(kind)));
  }

  legalPlays(given) {
    return this.#about(given, ({ situation, at, list, toPlay }) => list(c.play, MOST_PLAYS, "legal_plays", at, ...diceOf(situation)).map(toPlay));
  }

  readPlay(given, notation) {
    return this.#about(given, ({ toPlay, fromPlay }) => toPlay(fromPlay(notation)));
  }

  nextSteps(given, made = []) {
    return this.#about(given, ({ situation, at, scratch, list }) => {
      const soFar = scratch.room(c.position.size), steps = scratch.put(c.array(c.step, made.length), made.map((step) => ({ die: 0, ...step })));
      const next = list(c.step, MOST_STEPS, "next_steps", at, ...diceOf(situation), steps, made.length, soFar);
      return { position: scratch.get(c.position, soFar), next };
    });
  }

  evaluate(given, options = {}) {
    const depth = depthOf(withDefaults(NO_DEPTH, options), 0);
    return this.#about(given, ({ at, one }) => ({ ...one(c.evaluation, "evaluate", this.#engine, at, depth), ...labelOf(depth) }));
  }

  evaluateBatch(positions) {
    return this.#using((scratch, call) => {
      const results = c.array(c.probabilities, positions.length), out = scratch.room(results.size);
      call("evaluate_batch", this.#engine, scratch.put(c.array(c.position, positions.length), positions), positions.length, out);
      return scratch.get(results, out);
    });
  }

  hint(given, options = {}) {
    const { top, ...asked } = withDefaults({ ...NO_DEPTH, top: MOST_PLAYS }, options);
    const depth = depthOf(asked, 2), most = Math.min(c.whole(1, Infinity)(top), MOST_PLAYS);
    return this.#about(given, ({ situation, at, list, toPlay }) =>
      list(c.rankedPlay, most, "hint", this.#engine, at, ...diceOf(situation), depth)
        .map((each) => ({ ...each, ...labelOf(each.plies), play: toPlay(each.play) })));
  }

  cube(given, options = {}) {
    const depth = depthOf(withDefaults(NO_DEPTH, options), 2);
    return this.#about(given, ({ at, one, action }) => {
      const found = one(c.cubeEquities, "cube", this.#engine, at, depth);
      return { ...found, ...labelOf(depth), action: action(found.noDouble, found.doubleTake) };
    });
  }

  // `finish` makes the answer from the C results, for the caller's progress function and at the end.
  #rollOut({ scratch, call }, name, values, type, { progress, ...options }, finish) {
    const core = this.#core, defaults = scratch.room(c.rolloutOptions.size), out = scratch.room(type.size);
    core._nardy_default_rollout_options(defaults);
    const settings = scratch.put(c.rolloutOptions, withDefaults(scratch.get(c.rolloutOptions, defaults), { ...options, cubePlies: options.cubePlies ?? options.plies }));
    let told = 0, failure = null;
    const watcher = progress && core.addFunction((soFar) => {
      const { trials } = scratch.get(c.rolloutResult, soFar);
      if (trials === told) return 0;
      told = trials;
      try {
        return progress(finish(scratch.get(type, out))) === true ? 1 : 0;
      } catch (error) {  // it must not unwind through the C library
        failure = { error };
        return 1;
      }
    }, "iii");
    try {
      call(name, this.#engine, ...values, settings, watcher ?? 0, 0, out);
    } finally {
      if (watcher) core.removeFunction(watcher);
    }
    if (failure) throw failure.error;
    return finish(scratch.get(type, out));
  }

  rollout(given, options = {}) {
    return this.#about(given, (asked) => this.#rollOut(asked, "rollout", [asked.at], c.rolloutResult, options, (result) => result));
  }

  rolloutPlays(given, plays, options = {}) {
    return this.#about(given, (asked) => {
      const read = plays.map(asked.fromPlay), named = read.map(asked.toPlay), at = asked.scratch.put(c.array(c.play, read.length), read);
      const finish = (rows) => rows.map((row, index) => ({ ...row, play: named[index] })).sort((first, second) => second.equity - first.equity);
      return this.#rollOut(asked, "rollout_plays", [asked.at, at, read.length], c.array(c.playRollout, read.length), options, finish);
    });
  }

  rolloutCube(given, options = {}) {
    return this.#about(given, (asked) => this.#rollOut(asked, "rollout_cube", [asked.at], c.cubeRollout, options,
      (found) => ({ ...found, action: asked.action(found.noDouble.equity, found.doubleTake.equity) })));
  }
}
