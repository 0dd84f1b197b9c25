// Where in a match the page is, and whose view it shows.

/** More than the rounding of a time in a URL, and less than any tick. */
const SLACK_S = 0.0006;

export class Player {
  /** @type {import("./match.js").Match | null} */ match = null;
  /** @type {Frame | null} */ frame = null;
  /** The selected bot's id. @type {string | null} */ selected = null;
  time = 0;
  speed = 1;
  isPlaying = false;
  isFollowing = false;
  isTracking = false;
  /** Something has changed since the page was drawn. */
  isStale = true;
  #steps = 0;
  #fetchedFor = "";
  #isFetching = false;

  /** The selected bot, if it is alive. */
  get bot() {
    return this.frame?.bots.find((bot) => this.frame?.entities[bot.entity].id === this.selected);
  }

  /** @param {Partial<Pick<Player, "match" | "frame" | "selected" | "time" | "isPlaying" | "isFollowing" | "isTracking">>} changes */
  set(changes) {
    Object.assign(this, changes, { isStale: true });
  }

  /** @param {number} time */
  seek(time) {
    const [start, end] = this.match?.range ?? [0, 0];
    this.set({ time: Math.min(Math.max(time, start), end), isPlaying: false, isFollowing: false });
  }

  /** @param {number} ticks */
  step(ticks) {
    this.seek(this.time);
    this.#steps += ticks;
  }

  /** To the next or previous change in the selected bot's lane, or in any. @param {1 | -1} way */
  skip(way) {
    const distances = (this.match?.spans ?? [])
      .filter((span) => this.selected === null || span.bot === this.selected)
      .map((span) => way * (span.from - this.time))
      .filter((distance) => distance > SLACK_S);
    if (distances.length) this.seek(this.time + way * distances.reduce((a, b) => Math.min(a, b)));
  }

  toggle() {
    if (this.isPlaying || this.isFollowing) return this.seek(this.time);
    if (this.match?.label.ended && this.time >= (this.match.range?.[1] ?? 0)) this.seek(-Infinity);
    this.set({ isPlaying: true });
  }

  /** Moves the clock on, and fetches the frame for it, one at a time. @param {number} seconds */
  async advance(seconds) {
    const match = this.match;
    if (!match?.range) return;
    const [start, end] = match.range;
    if (this.isFollowing) {
      this.time = match.isLive ? Math.min(Math.max(this.time + seconds, end - 0.3), end) : end;
      if (!match.isLive) this.seek(end);
    } else if (this.isPlaying) {
      this.time = Math.min(Math.max(this.time + seconds * this.speed, start), end);
      if (this.time >= end && match.label.ended) this.seek(end);
    }

    // A linked time may lie beyond what has been read so far.
    const wanted = `${match.label.id} ${Math.min(this.time, end)}`;
    if (this.#isFetching || (wanted === this.#fetchedFor && this.frame && !this.#steps)) return;
    const [time, steps] = [this.time, this.#steps];
    [this.#isFetching, this.#steps] = [true, 0];
    const frame = await match.frame(time + SLACK_S, steps).catch(() => null);
    // After a failure, wait rather than ask again at the screen's rate.
    if (!frame) await new Promise((resolve) => setTimeout(resolve, 1000));
    this.#isFetching = false;
    if (!frame || match !== this.match) return;
    this.#fetchedFor = wanted;
    if (steps && this.time === time) this.time = frame.place;
    if (frame.place !== this.frame?.place) this.set({ frame });
  }

  toHash() {
    const hash = new URLSearchParams({ match: String(this.match?.label.id ?? "") });
    if (!this.isFollowing) hash.set("t", this.time.toFixed(3));
    if (this.selected !== null) hash.set("bot", this.selected);
    return `#${hash}`;
  }

  /** @param {URLSearchParams} hash */
  restore(hash) {
    const time = Math.min(Math.max(Number(hash.get("t")) || 0, 0), 1e12);
    const isFollowing = !hash.has("t") && this.match?.label.source === "live";
    this.set({ time, isFollowing, isPlaying: false, selected: hash.get("bot") });
  }
}
