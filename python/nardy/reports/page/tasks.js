// Whatever the user asks for is a task. Tasks run one at a time, and a new one ends the requests of those before it.
const tasks = {
  running: 0,
  // It is aborted once the task that is running is no longer wanted.
  signal: null,
  latest: new AbortController(),
  queue: Promise.resolve(),

  begin(work) {
    this.latest.abort();
    const { signal } = (this.latest = new AbortController());
    this.count(+1);
    this.queue = this.queue.then(async () => {
      this.signal = signal;
      try {
        signal.throwIfAborted();
        byId("trouble").hidden = true;
        await work();
      } catch (error) {
        showError(error);
      }
      showProgress("");
      this.count(-1);
    });
  },

  count(change) {
    this.running += change;
    document.body.dataset.busy = this.running > 0;
  },
};

function showError(error) {
  if (error.name === "AbortError") return;
  byId("error").textContent = error.message;
  byId("trouble").hidden = false;
}

function showProgress(text) {
  byId("progress").textContent = text;
}

function pause(milliseconds, signal = tasks.signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = () => reject(signal.reason);
    signal.addEventListener("abort", giveUp, { once: true });
    setTimeout(() => {
      signal.removeEventListener("abort", giveUp);
      resolve();
    }, milliseconds);
  });
}
