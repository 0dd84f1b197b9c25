// Where in a match the page is, and whose view it shows.

/** More than the rounding of a time in a URL, and less than any tick. */
export const SLACK_S = 0.0006;

export class Player {
  /** @type {import("./match.js").Match | null} */ match = null;
  /** @type {Frame | null} */ frame = null;
  /** The selected bot's id. @type {string | null} */ selected = null;
  time = 0;
  speed = 1;
  isPlaying = false;
  isFollowing = false;
  isTracking = false;
  isSummingUp = false;
  isConnected = true;
  /** Why the page is not showing what was asked for. */
  notice = "";
  /** Something has changed since the page was drawn. */
  isStale = true;
  #steps = 0;
  #fetchedFor = "";
  #isFetching = false;

  /** The selected bot, if it has an intent. */
  get bot() {
    return this.frame?.bots.find((bot) => this.frame?.entities[bot.entity].id === this.selected);
  }

  /** The selected bot, if it has none. */
  get absentee() {
    return this.frame?.absent.find(({ id }) => id === this.selected);
  }

  /** @param {string | null} selected */
  select(selected) {
    this.set({ selected, isSummingUp: false });
  }

  /** @param {Partial<Player>} changes */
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

  toggle() {
    if (this.isPlaying || this.isFollowing) return this.seek(this.time);
    if (this.match?.label.ended && this.time >= (this.match.range?.[1] ?? 0)) this.seek(-Infinity);
    this.set({ isPlaying: true });
  }

  /** Moves the clock on, and fetches the frame for it, one at a time. @param {number} seconds */
  async advance(seconds) {
    const match = this.match;
    if (!match?.range || !this.isConnected) return;
    const [start, end] = match.range;
    if (this.isFollowing) {
      this.time = match.isLive ? Math.min(Math.max(this.time + seconds, end - 0.3), end) : end;
      if (!match.isLive) this.seek(end);
    } else if (this.isPlaying) {
      this.time = Math.min(Math.max(this.time + seconds * this.speed, start), end);
      if (this.time >= end && match.label.ended) this.seek(end);
    }

    // A linked time may lie beyond what has been read so far.
    const wanted = `${match.label.key} ${Math.min(this.time, end)}`;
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
}
