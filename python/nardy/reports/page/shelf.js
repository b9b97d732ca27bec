// What the browser keeps: settings in localStorage, and matches and rollouts in IndexedDB. docs/formats.md describes them.
const SHELF_VERSION = 1;

const settings = {
  values: isServed ? JSON.parse(localStorage.getItem("nardy") ?? "{}") : {},

  change(changes) {
    Object.assign(this.values, changes);
    if (isServed) localStorage.setItem("nardy", JSON.stringify(this.values));
  },
};

class Store {
  static #database = null;

  constructor(name) {
    this.name = name;
  }

  static #open() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open("nardy", SHELF_VERSION);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("matches", { keyPath: "id", autoIncrement: true });
        request.result.createObjectStore("rollouts", { keyPath: "id" });
      };
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }

  // Resolves once all that `work` asked for has been stored, with the result of the request that it returned.
  async #transact(mode, work) {
    const transaction = (await (Store.#database ??= Store.#open())).transaction(this.name, mode);
    const request = work(transaction.objectStore(this.name));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(new Error(say("The browser could not keep this: {cause}", { cause: transaction.error })));
    });
  }

  all() {
    return this.#transact("readonly", (store) => store.getAll());
  }

  get(id) {
    return this.#transact("readonly", (store) => store.get(id));
  }

  // Returns the entry's id.
  put(entry) {
    return this.#transact("readwrite", (store) => store.put(entry));
  }

  remove(id) {
    return this.#transact("readwrite", (store) => store.delete(id));
  }

  // Stores `changes` to an entry unless another tab has changed its revision since it was read. Returns whether it did.
  async change(entry, changes) {
    let isCurrent = false;
    await this.#transact("readwrite", (store) => {
      const request = store.get(entry.id);
      request.onsuccess = () => {
        isCurrent = request.result?.revision === entry.revision;
        if (isCurrent) store.put({ ...request.result, ...changes });
      };
      return request;
    });
    if (isCurrent) Object.assign(entry, changes);
    return isCurrent;
  }
}

const shelf = {
  matches: new Store("matches"),
  rollouts: new Store("rollouts"),

  async addMatch(fields) {
    const entry = { date: Date.now(), revision: 0, ...fields };
    return { ...entry, id: await this.matches.put(entry) };
  },

  async match(id) {
    const entry = await this.matches.get(id);
    if (!entry) throw new Error(say("This browser does not have that match."));
    return entry;
  },

  // Before there was a shelf, the one match in play was kept among the settings.
  async migrate() {
    const { document: record, level } = settings.values;
    if (!record) return;
    const { id } = await this.addMatch({ document: record, level, seat: 1 });
    settings.change({ current: id, document: undefined, log: undefined });
  },
};
