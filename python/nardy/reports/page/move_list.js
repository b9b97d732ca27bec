// The list beside the board. An entry has its `href`, `place`, `label` and `player`, and perhaps more.
function moveLink({ href, place, label, player, mark, loss, isMistake = false }) {
  const parts = [node("small", {}, place), node("span", {}, label), node("b", {}, mark && loss ? loss.toFixed(3) : "")];
  const link = node("a", { href, className: `player${player}` }, ...parts);
  if (mark) link.dataset.mark = mark;
  link.classList.toggle("mistake", isMistake);
  return link;
}

const moveList = {
  // Entries that have a `game` stand under its heading.
  show(entries) {
    find(".moves").replaceChildren(...entries.flatMap((entry, index) => {
      const isFirst = entry.game !== entries[index - 1]?.game;
      return [...(isFirst ? [node("h3", {}, `${say("Game")} ${entry.game}`)] : []), moveLink(entry)];
    }));
    // The list is one stop for the Tab key, however long it is.
    findAll(".moves a").forEach((link, index) => (link.tabIndex = index ? -1 : 0));
  },

  markCurrent(index) {
    const list = find(".moves"), entry = findAll(".moves a")[index];
    if (!entry) return;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.querySelector("[tabindex='0']").tabIndex = -1;
    entry.setAttribute("aria-current", "step");
    entry.tabIndex = 0;
    // scrollIntoView would also move the page, and on a phone take the board out of sight.
    const least = entry.offsetTop + 2 * entry.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), entry.offsetTop - entry.offsetHeight);
  },
};

// In a review the arrow keys step through the moves themselves.
find(".moves").onkeydown = (event) => {
  const way = { ArrowUp: -1, ArrowDown: 1 }[event.key], links = findAll(".moves a");
  if (!way || document.body.dataset.view === "review") return;
  event.preventDefault();
  links[links.indexOf(event.target) + way]?.focus();
};
