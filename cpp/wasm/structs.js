// The structs of nardy.h, and a scratch area in which to pass them. A type has a size, an alignment, and ways to be
// read and written.
const scalar = (name, size, toC = Number, fromC = Number) => ({
  size, alignment: size,
  read: (view, at) => fromC(view[`get${name}`](at, true)),
  write: (view, at, value) => view[`set${name}`](at, toC(value), true),
});

// Stored as they are, 256 checkers or 2.5 dice would turn silently into something else.
export const whole = (least, most) => (value) => {
  if (!Number.isInteger(value) || value < least || value > most) throw new RangeError(`${value} is not a whole number from ${least} to ${most}`);
  return value;
};
export const toInt = whole(-(2 ** 31), 2 ** 31 - 1);

const byte = scalar("Uint8", 1, whole(0, 255));
export const int = scalar("Int32", 4, toInt);
const flag = scalar("Int32", 4, Number, Boolean);
const long = scalar("BigUint64", 8, (value) => BigInt(whole(0, Number.MAX_SAFE_INTEGER)(value)));
const double = scalar("Float64", 8);

export function choice(...names) {
  const toC = (name) => {
    if (!names.includes(name)) throw new RangeError(`${name} is not one of ${names.join(", ")}`);
    return names.indexOf(name);
  };
  return { ...scalar("Int32", 4, toC, (index) => names[index]), toC };
}

export const array = (type, length) => ({
  size: type.size * length, alignment: type.alignment,
  read: (view, at) => Array.from({ length }, (_, index) => type.read(view, at + index * type.size)),
  write(view, at, values) {
    if (values?.length !== length) throw new RangeError(`expected ${length} values, not ${values?.length}`);
    values.forEach((value, index) => type.write(view, at + index * type.size, value));
  },
});

function struct(fields) {
  const alignment = Math.max(...Object.values(fields).map((type) => type.alignment));
  const aligned = (offset, to) => Math.ceil(offset / to) * to;
  let end = 0;
  const placed = Object.entries(fields).map(([name, type]) => {
    end = aligned(end, type.alignment) + type.size;
    return { name, type, offset: end - type.size };
  });
  return {
    size: aligned(end, alignment), alignment,
    read: (view, at) => Object.fromEntries(placed.map(({ name, type, offset }) => [name, type.read(view, at + offset)])),
    write(view, at, value) {
      for (const { name, type, offset } of placed) {
        if (value[name] === undefined) throw new TypeError(`${name} is missing`);
        type.write(view, at + offset, value[name]);
      }
    },
  };
}

export const position = struct({ mover: array(byte, 25), opponent: array(byte, 25) });
const rules = struct({
  hitAndHide: choice("allowed", "not_at_home", "never"), backgammon: choice("bar_or_home", "bar_only"),
  maxCube: int, jacoby: flag, beavers: flag, crawford: flag,
});
export const situation = struct({
  position, cube: int, cubeOwner: choice("centre", "mover", "opponent"), matchLength: int, score: array(int, 2), crawford: flag, rules,
});
export const probabilities = struct({ win: double, winGammon: double, winBackgammon: double, loseGammon: double, loseBackgammon: double });
export const step = struct({ from: int, to: int, die: int });
export const play = struct({ stepCount: int, from: array(byte, 4), to: array(byte, 4), result: position });
export const evaluation = struct({ probabilities, equity: double });
export const rankedPlay = struct({ play, probabilities, equity: double, plies: int });
export const cubeEquities = struct({ probabilities, noDouble: double, doubleTake: double, doublePass: double, mayDouble: flag });
export const rolloutOptions = struct({
  trials: long, seed: long, plies: int, cubePlies: int, truncate: int, cubeful: flag, varianceReduction: flag, stopAtDatabase: flag,
});
const resultFields = { trials: long, probabilities, equity: double, standardError: double };
export const rolloutResult = struct(resultFields);
export const playRollout = struct({ ...resultFields, difference: double, differenceError: double });
export const cubeRollout = struct({ noDouble: rolloutResult, doubleTake: rolloutResult, differenceError: double });

// Memory for the arguments and results of one call.
export class Scratch {
  #core;
  #blocks = [];

  constructor(core) {
    this.#core = core;
  }

  // Any call may grow the memory, and so detach an older view.
  get #view() {
    return new DataView(this.#core.HEAPU8.buffer);
  }

  room(size) {
    const at = this.#core._malloc(Math.max(size, 1));
    if (!at) throw new RangeError("out of memory");
    this.#blocks.push(at);
    return at;
  }

  put(type, value) {
    const at = this.room(type.size);
    type.write(this.#view, at, value);
    return at;
  }

  putBytes(bytes) {
    const at = this.room(bytes.length);
    this.#core.HEAPU8.set(bytes, at);
    return at;
  }

  putText(text) {
    return this.putBytes(new TextEncoder().encode(`${text}\0`));
  }

  get(type, at) {
    return type.read(this.#view, at);
  }

  free() {
    this.#blocks.splice(0).forEach((at) => this.#core._free(at));
  }
}
