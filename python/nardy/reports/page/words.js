// The page's words and figures. An English phrase is its own key, and whole_page.py finds the phrases in these files.
const language = () => document.documentElement.lang;

function say(phrase, values = {}) {
  const words = data.words[language()];
  return (Object.hasOwn(words, phrase) ? words[phrase] : phrase).replace(/{(\w+)}/g, (_, name) => values[name]);
}

const sayPlay = (play) => play.replaceAll("bar", say("bar")).replaceAll("off", say("off")) || say("no move");
const sayAction = (action) => action.split("/").map((part) => say(part)).join("/");
const sayLength = (length) => (length ? say("Match to {length}", { length }) : say("Money game"));
const sayDate = (date) => new Date(date).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
const colours = () => [say("Dark"), say("Light")];

// A depth is a number of plies, a list that holds a number of trials, or the name of a level or a method.
function sayDepth(depth) {
  if (typeof depth === "number") return say("{plies}-ply", { plies: depth });
  if (!Array.isArray(depth)) return depth;
  return depth[0] ? say("{trials} trials", { trials: depth[0] }) : say("rollout");
}

const signed = (value) => (value < -0.0005 ? "−" : "+") + Math.abs(value).toFixed(3);
const withMargin = (value, margin) => signed(value) + (Number.isFinite(margin) ? ` ±${margin.toFixed(3)}` : "");
const percents = (...chances) => chances.map((chance) => (100 * chance).toFixed(1)).join(" ");

function translate() {
  for (const each of findAll("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of findAll("[data-label]")) {
    each.ariaLabel = each.title = say(each.dataset.label);
    if (each.matches("input")) each.placeholder = each.ariaLabel;
  }
}
