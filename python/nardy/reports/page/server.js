// Calls the server's public routes. A refusal is thrown as an Error that has its `reason`.
async function send(method, route, body, type, signal = tasks.signal) {
  const headers = { "Accept-Language": language(), "Content-Type": type };
  if (byId("token").value) headers.Authorization = `Bearer ${byId("token").value.trim()}`;
  const response = await fetch(`v1/${route}`, { method, headers, body, signal }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(say("The server cannot be reached."));
  });
  if (response.ok) return response;
  // A proxy's refusal need not be JSON.
  const { detail, reason } = await response.json().catch(() => ({ detail: `HTTP ${response.status}` }));
  throw Object.assign(new Error(detail), { reason });
}

async function call(route, body, { method = body ? "POST" : "GET", signal } = {}) {
  return (await send(method, route, body && JSON.stringify(body), "application/json", signal)).json();
}

// Returns the text of the page that `nardy analyse --html` would write for the file.
async function analysedPage(file, rules) {
  const query = new URLSearchParams({ format: "html", stored: true, ...(rules && { rules }) });
  return (await send("POST", `analyse?${query}`, file, "application/octet-stream")).text();
}

// Lists where each checker of `seat` can go, with one die or with several, as the moves that a Pointer offers.
// `question` names the situation, and `made` has the steps so far.
async function movesOnOffer(question, seat, made) {
  const stepsAfter = (route) => call("steps", { ...question, made: [...made, ...route] });
  const found = [];
  const extend = async (route) => {
    const target = route.at(-1)[1];
    found.push({ seat, source: route[0][0], target, route });
    const { next_steps: next } = await stepsAfter(route);
    await Promise.all(next.filter(([source]) => source === target).map((step) => extend([...route, step])));
  };
  const { next_steps: first, board: [, opponent] } = await stepsAfter([]);
  await Promise.all(first.map((step) => extend([step])));

  // Of two ways to a point, the shorter is taken, and then one that hits nothing on the way.
  const hitsOnTheWay = ({ route }) => route.slice(0, -1).filter(([, target]) => opponent[BAR - 1 - target]).length;
  return found.sort((one, other) => one.route.length - other.route.length || hitsOnTheWay(one) - hitsOnTheWay(other));
}
