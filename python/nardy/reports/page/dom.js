// The page's data, and the making of elements. Users' text is only ever set as text, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
// The file that `nardy analyse --html` writes has its matches within it, and no server to ask.
const isServed = data.matches === undefined;

const byId = (id) => document.getElementById(id);
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];

function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const row = (cells, tag = "td") => node("tr", {}, ...cells.map((cell) => node(tag, {}, cell)));

// The first of the rows is the headings.
function fillTable(table, [headings = [], ...rows]) {
  table.replaceChildren(node("thead", {}, row(headings, "th")), node("tbody", {}, ...rows.map((cells) => row(cells))));
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  node("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
