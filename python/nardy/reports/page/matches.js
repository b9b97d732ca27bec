// What is on the shelf, with the latest first, and the opening of match files.
const fileStem = (entry) => entry.file?.name.replace(/\.[^.]*$/, "") ?? `nardy-${entry.document.tags?.EventDate ?? "match"}-${entry.id}`;

// A file that was opened comes back as it was.
function saveRecord(entry) {
  download(entry.file?.name ?? `${fileStem(entry)}.json`, recordOf(entry));
}

const matches = {
  async enter() {
    const latestFirst = (entries) => entries.sort((one, other) => other.date - one.date);
    const kept = latestFirst((await shelf.matches.all()).filter(hasBegun)), rolled = latestFirst(await shelf.rollouts.all());
    showView("matches", say("Matches"));
    byId("kept-matches").replaceChildren(...kept.map((entry) => this.matchItem(entry)));
    byId("kept-rollouts").replaceChildren(...rolled.map((entry) => this.rolloutItem(entry)));
  },

  item(href, title, details, ...buttons) {
    const about = node("span", {}, node("a", { href }, title), node("small", {}, details.join(" · ")));
    return node("li", { className: "row" }, about, ...buttons);
  },

  button(label, className, onclick) {
    return node("button", { className, onclick }, label);
  },

  removeButton(store, entry, title) {
    return this.button(say("Delete"), "delete", () => {
      if (!confirm(say("Delete {title} from this browser?", { title }))) return;
      tasks.begin(async () => {
        await store.remove(entry.id);
        await this.enter();
      });
    });
  },

  matchItem(entry) {
    const { document: record, file, score = record?.games.at(-1).score } = entry;
    const title = record ? `${record.players[0]} ${score[0]} – ${score[1]} ${record.players[1]}` : entry.analysis.match.title;
    const savePage = async () => download(`${fileStem(entry)}.html`, await analysedPage(recordOf(entry), entry.rules));
    return this.item(`#m${entry.id}`, title, [sayDate(entry.date), file?.name ?? sayLength(record.length)],
      ...(record ? [this.button(say("To the board"), "resume", () => (location.hash = `play-${entry.id}`))] : []),
      this.button(say("Save the record"), "save", () => saveRecord(entry)),
      this.button(say("Save the review"), "save-page", () => tasks.begin(savePage)),
      this.removeButton(shelf.matches, entry, title));
  },

  rolloutItem(entry) {
    const details = [sayDate(entry.date), entry.result ? sayDepth([trialsOf(entry.result)]) : say(entry.state)];
    return this.item(entry.id, entry.request.id, details, this.removeButton(shelf.rollouts, entry, entry.request.id));
  },

  // A file that cannot be read does not keep the others out. One file opens for review, and several lead to the list.
  async openFiles(files) {
    const ids = [], causes = [];
    for (const [index, file] of files.entries()) {
      showProgress(`${say("Analysing")}… ${index + 1}/${files.length}`);
      try {
        ids.push(await this.add(file));
      } catch (error) {
        tasks.signal.throwIfAborted();
        causes.push(`${file.name}: ${error.message}`);
      }
    }
    if (ids.length) history.pushState(null, "", files.length === 1 ? `#m${ids[0]}` : "#matches");
    await showAddress();
    if (causes.length) throw new Error(causes.join("; "));
  },

  async add(file) {
    const fields = { file: { name: file.name, bytes: await file.arrayBuffer() }, rules: byId("file-rules").value };
    const isSame = (entry) => entry.file && entry.rules === fields.rules && indexedDB.cmp(entry.file.bytes, fields.file.bytes) === 0;
    const known = (await shelf.matches.all()).find(isSame);
    return (known ?? (await shelf.addMatch({ ...fields, analysis: await analyses.make(fields) }))).id;
  },
};

function openFiles([...files]) {
  if (files.length) tasks.begin(() => matches.openFiles(files));
}

byId("open").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  openFiles(target.files);
  target.value = "";
};
document.ondragover = document.ondrop = (event) => {
  if (!isServed || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") openFiles(event.dataTransfer.files);
};
