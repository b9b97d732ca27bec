// The rollout of the position that is being studied. The shelf keeps its job and its latest result.
const POLL_PAUSE = 300;

const trialsOf = (result) => (result ? Math.max(...(result.plays ?? [result]).map((each) => each.trials)) : 0);
const isUnderWay = (entry) => ["queued", "running"].includes(entry?.state);

const rollout = {
  // `entry` is the shelf's, if the position has been rolled out. `request` is what would begin a rollout of it.
  entry: null,
  request: null,
  played: null,

  async load(question, played) {
    this.played = played;
    this.entry = await shelf.rollouts.get(studyAddress(question));
    this.render();
  },

  forget() {
    this.entry = this.request = null;
    this.render();
  },

  // The position may have been rolled out for another match, in which another play was made.
  coversPlayed() {
    return Boolean(this.entry) && (!this.played || this.entry.request.plays.includes(this.played));
  },

  // Adds trials to the position's rollout, or begins one.
  async start() {
    const { entry } = this, request = { ...(entry?.request ?? this.request) };
    if (entry && !this.coversPlayed()) request.plays = [...new Set([...request.plays, this.played])];
    const trials = Math.min(trialsOf(entry?.result) + Number(byId("trials").value), Number(byId("trials").max));
    // A request that is broken off could leave a job that nobody knows of.
    const options = { signal: null };
    let status = null;
    if (this.coversPlayed() && entry.state !== "failed") {
      status = await call(`rollouts/${entry.job}/extend`, { trials }, options).catch((error) => {
        if (error.reason !== "no_job") throw error;
      });
    }
    // In a new job, the same seed plays the earlier trials again.
    status ??= await call("rollouts", { ...request, trials, seed: entry?.result?.options.seed }, options);
    await this.keep({ ...entry, id: studyAddress(request), request, date: Date.now() }, status);
    this.watch();
  },

  async stop() {
    await this.keep(this.entry, await call(`rollouts/${this.entry.job}`, null, { method: "DELETE" }));
    this.watch();
  },

  // A result never gives way to one with fewer trials.
  async keep(entry, { job, state, result }) {
    this.entry = { ...entry, job, state, result: trialsOf(result) >= Math.max(trialsOf(entry.result), 1) ? result : entry.result };
    this.render();
    await shelf.rollouts.put(this.entry);
  },

  // Polls the job until it ends or the user asks for something else. It is no task, so the page is not busy meanwhile.
  async watch() {
    const { signal } = tasks;
    try {
      while (isUnderWay(this.entry)) {
        await pause(POLL_PAUSE, signal);
        const { entry } = this;
        const status = await call(`rollouts/${entry.job}`, null, { signal }).catch((error) => {
          if (error.reason !== "no_job") throw error;
          return { job: entry.job, state: "cancelled", result: null };
        });
        signal.throwIfAborted();
        await this.keep(entry, status);
        if (status.error) throw new Error(status.error);
      }
    } catch (error) {
      showError(error);
    }
  },

  render() {
    const { entry } = this;
    if (entry?.result) evidence.update(evidenceOfRollout(entry.result), this.played);
    byId("roll-out").textContent = entry?.result ? say("More trials") : say("Roll out");
    byId("roll-out").disabled = isUnderWay(entry) || !(entry ?? this.request);
    byId("stop").hidden = !isUnderWay(entry);
    byId("state").textContent = entry ? say(entry.state) : "";
    byId("state").dataset.state = entry?.state ?? "";
  },
};

byId("rollout").onsubmit = (event) => {
  event.preventDefault();
  tasks.begin(() => rollout.start());
};
byId("stop").onclick = () => tasks.begin(() => rollout.stop());
