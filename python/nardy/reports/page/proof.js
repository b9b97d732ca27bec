// Checks a match's verifiable dice as docs/dice.md specifies. It asks no server, as the server is what is in question.
function proofOf({ tags = {} }) {
  const { "Dice Commitment": commitment, "Dice Seed 1": first, "Dice Seed 2": second, "Dice Secret": secret } = tags;
  return commitment === undefined ? null : { commitment, seeds: [first, second], secret };
}

const bytesOf = (text) => new TextEncoder().encode(text);
const hexOf = (bytes) => [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");

// Returns the number of rolls, or throws an Error that says what is wrong.
// `promise` has the `commitment` that this browser saw before the match, and the `seed` that it added for its `seat`.
async function verifyDice(record, promise) {
  if (!crypto.subtle) throw new Error(say("The browser checks dice only over HTTPS. Save the record, and run nardy verify."));
  const { commitment, seeds, secret } = proofOf(record);
  if (promise && (promise.commitment !== commitment || promise.seed !== seeds[promise.seat])) {
    throw new Error(say("The record has another commitment or seed than the match began with."));
  }
  if (!/^[!-~]{32,64}$/.test(secret) || hexOf(await crypto.subtle.digest("SHA-256", bytesOf(secret))) !== commitment) {
    throw new Error(say("The secret does not fit the commitment."));
  }
  const key = await crypto.subtle.importKey("raw", bytesOf(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  let rolls = 0;
  for (const [index, game] of record.games.entries()) {
    const throwAt = async (number) => {
      const digest = await crypto.subtle.sign("HMAC", key, bytesOf([...seeds, index + 1, number].join("\n")));
      return [...new Uint8Array(digest)].filter((byte) => byte < 252).slice(0, 2).map((byte) => byte % 6 + 1);
    };
    const turn = await firstWrongTurn(game, record.rules.opening, throwAt);
    if (turn) throw new Error(say("Game {game}, turn {turn}: the dice do not follow from the secret.", { game: index + 1, turn }));
    rolls += game.moves.filter((move) => move.dice).length;
  }
  return rolls;
}

// Returns 0 if every roll is right.
async function firstWrongTurn(game, openingRule, throwAt) {
  const rolls = game.moves.filter((move) => move.dice), opening = [];
  do opening.push(await throwAt(opening.length + 1));
  while (opening.at(-1)[0] === opening.at(-1)[1]);
  const [first, second] = opening.at(-1);
  const isAsRecorded = (game.opening_throws ?? []).every((thrown, index) => String(thrown) === String(opening[index]));
  if (!isAsRecorded || (rolls.length && (game.start || rolls[0].player !== (first > second ? 0 : 1)))) return 1;
  const firstThrow = openingRule === "shared_roll" ? opening.length : opening.length + 1;
  for (const [index, { dice }] of rolls.entries()) {
    if (String(dice.toSorted()) !== String((await throwAt(firstThrow + index)).toSorted())) return index + 1;
  }
  return game.damage ? rolls.length + 1 : 0;
}

function showProof(place, record, promise) {
  const proof = record && proofOf(record), wasOpen = place.firstChild?.open;
  place.replaceChildren();
  if (!proof) return;
  const facts = [
    [say("Commitment"), proof.commitment],
    ...proof.seeds.map((seed, seat) => [say("Seed of {player}", { player: record.players[seat] }), seed ?? ""]),
    [say("Secret"), proof.secret ?? say("It is revealed when the match ends.")],
  ];
  const list = node("dl", {}, ...facts.flatMap(([name, value]) => [node("dt", {}, name), node("dd", {}, value)]));
  const outcome = node("p", { role: "status" });
  const check = async () => {
    try {
      const rolls = await verifyDice(record, promise);
      outcome.textContent = say("Every roll follows from the secret and the seeds. Rolls checked: {rolls}.", { rolls });
      outcome.dataset.mark = "right";
    } catch (error) {
      outcome.textContent = error.message;
      outcome.dataset.mark = "very bad";
    }
  };
  const button = node("button", { hidden: proof.secret === undefined, onclick: check }, say("Check the dice"));
  const heading = node("summary", {}, say("Verifiable dice"));
  place.append(node("details", { className: "proof", open: wasOpen || proof.secret !== undefined }, heading, list, button, outcome));
}
