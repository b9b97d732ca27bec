// Shows what the address names: #play-1, #m1-g2-15, #m1-summary, #study?id=…, #matches, #players or #drill?player=….
function address(place, params) {
  // An id is easier to read, and to paste, with its colons as they are.
  return `#${place}?${new URLSearchParams(params)}`.replaceAll("%3A", ":").replaceAll("%3D", "=");
}

function showTitle(title) {
  document.title = byId("title").textContent = title;
}

function showView(name, title) {
  if (name !== document.body.dataset.view) scrollTo(0, 0);
  document.body.dataset.view = name;
  for (const each of findAll("[data-in]")) each.toggleAttribute("data-is-elsewhere", !each.dataset.in.split(" ").includes(name));
  for (const each of findAll("main")) each.hidden = false;
  for (const link of findAll("header a")) link.ariaCurrent = link.id === `to-${name}` ? "page" : null;
  showTitle(title);
  pointer.offer();
  evidence.show();
}

let hasAskedServer = false;

async function prepare() {
  await shelf.migrate();
  const { needs_token: needsToken, limits } = await call("health");
  byId("token").hidden = !needsToken;
  byId("trials").max = limits.max_trials;
  byId("trials").value = Math.min(byId("trials").value, limits.max_trials);
  hasAskedServer = true;
}

async function showAddress() {
  const [, place, query] = location.hash.match(/^#?([^?]*)\??(.*)$/), params = new URLSearchParams(query);
  const [, matchId, step] = place.match(/^m(\d+)-?(.*)$/) ?? [], [, playId] = place.match(/^play-(\d+)$/) ?? [];
  if (isServed && !hasAskedServer) await prepare();
  if (!isServed && !review.match) await review.open(1);

  if (place === "players") await players.enter(params);
  else if (place === "drill") await drill.enter(params);
  else if (matchId || !isServed) await review.enter(Number(matchId ?? 1), step);
  else if (place === "matches") await matches.enter();
  else if (place === "study" || (!place && location.pathname.endsWith("/position"))) await study.enter(params);
  else await play.enter(playId && Number(playId));
}

const follow = () => tasks.begin(showAddress);

function useLanguage(code) {
  document.documentElement.lang = byId("language").value = code;
  translate();
  follow();
}

function turnBoard(changes) {
  settings.change(changes);
  board.isFlipped = settings.values.isFlipped ?? false;
  board.isMirrored = settings.values.isMirrored ?? false;
  board.redraw();
  pointer.redraw();
}

byId("flip").onclick = () => turnBoard({ isFlipped: !board.isFlipped });
byId("mirror").onclick = () => turnBoard({ isMirrored: !board.isMirrored });
byId("retry").onclick = follow;
byId("language").onchange = ({ target }) => {
  settings.change({ language: target.value });
  useLanguage(target.value);
};
byId("token").onchange = ({ target }) => {
  sessionStorage.setItem("nardy-token", target.value);
  follow();
};
addEventListener("hashchange", follow);
addEventListener("keydown", () => document.body.classList.add("uses-keyboard"), true);
addEventListener("pointerdown", () => document.body.classList.remove("uses-keyboard"), true);

turnBoard({});
if (isServed) {
  byId("token").value = sessionStorage.getItem("nardy-token") ?? "";
  byId("name").value = settings.values.name ?? "";
  byId("level").value = settings.values.level ?? byId("level").value;
  useLanguage(settings.values.language ?? (navigator.language.startsWith("ru") ? "ru" : "en"));
} else {
  document.body.classList.add("unserved");
  byId("match").append(...data.matches.map((match, index) => new Option(match.title, index + 1)));
  byId("match").hidden = data.matches.length === 1;
  byId("title").hidden = data.matches.length > 1;
  useLanguage(language());
}
