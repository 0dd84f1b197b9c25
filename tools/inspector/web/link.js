// The URL, which names a match, a moment and a bot. What it names and is not here, the page says.

import { SLACK_S } from "./player.js";

/** @typedef {import("./player.js").Player} Player */

/** Browsers refuse to have the URL changed much more often. */
const WRITE_MS = 350;

export class Link {
  #player;
  /** What the URL asks for, until the page has gone to its match. @type {URLSearchParams | null} */
  #asked = new URLSearchParams(location.hash.slice(1));
  /** Its moment and its bot, until enough of the match has been read to tell whether they are in it. */
  /** @type {number | null} */ #time = null;
  /** @type {string | null} */ #bot = null;
  #isById = false;
  #writtenAt = -Infinity;
  #known = location.hash;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    addEventListener("hashchange", ({ newURL }) => {
      this.#known = new URL(newURL).hash;
      this.open(new URLSearchParams(this.#known.slice(1)));
    });
  }

  /** @param {URLSearchParams} asked */
  open(asked) {
    this.#asked = asked;
  }

  /**
   * The match to show, of those that the server has.
   * @param {Label[]} all @param {(label: Label | undefined) => void} show
   */
  choose(all, show) {
    const [player, asked, shown] = [this.#player, this.#asked, this.#player.match?.label];
    const wanted = asked?.get("match");
    const label = asked
      ? (wanted ? all.find(({ id }) => String(id) === wanted) : all.at(-1))
      : all.find(({ key }) => key === shown?.key);
    const chosen = label ?? all.at(-1);
    show(chosen);
    if (!asked && chosen?.key === shown?.key) return;

    const instead = chosen ? ` This is match ${chosen.id}.` : "";
    let notice = "";
    if (!label && wanted) notice = `The link is to match ${wanted}, which is not here.${instead}`;
    if (!label && !asked && shown) notice = `The match that was on show has gone, since Hindbrain restarted or made room.${instead}`;
    if (notice !== player.notice) player.set({ notice });
    if (!chosen && asked) return;
    this.#asked = null;
    // A time and a bot mean nothing in another match.
    this.#begin(label && asked ? asked : new URLSearchParams());
  }

  /** @param {URLSearchParams} asked */
  #begin(asked) {
    const [player, given] = [this.#player, asked.get("t")];
    this.#time = given?.trim() && Math.abs(Number(given)) < 1e12 ? Number(given) : null;
    this.#isById = asked.has("id");
    this.#bot = asked.get("id") ?? asked.get("bot");
    if (given !== null && this.#time === null) this.#say(`The link's time, "${given}", is not a number of seconds.`);
    const isFollowing = this.#time === null && player.match?.label.source === "live";
    player.set({ time: this.#time ?? -1e12, isFollowing, isPlaying: false, selected: null });
  }

  /** Call it whenever more of the match has been read. */
  settle() {
    const [player, match, time, bot] = [this.#player, this.#player.match, this.#time, this.#bot];
    if (!match?.range) return;
    const [start, end] = match.range;
    const isAllRead = match.label.ended || match.isLive;
    if (time === null && player.time < start && !player.frame) player.set({ time: start });
    if (time !== null && (isAllRead || time <= end)) {
      this.#time = null;
      if (time < start - SLACK_S || time > end + SLACK_S) {
        this.#say(`The link is to ${time} s, but there is only ${start.toFixed(2)} to ${end.toFixed(2)} s. This is the nearest moment.`);
        player.seek(time);
      }
    }
    const lane = match.lanes.find(({ name }) => name === bot && !this.#isById) ?? match.lane(bot);
    if (bot !== null && (lane || isAllRead)) {
      this.#bot = null;
      if (lane) player.select(lane.id);
      else this.#say(`The link is to a bot called "${bot}", and this match has none.`);
    }
  }

  /** @param {string} sentence */
  #say(sentence) {
    this.#player.set({ notice: `${this.#player.notice} ${sentence}`.trim() });
  }

  /** Keeps the URL on what is shown. @param {number} now in milliseconds */
  write(now) {
    const { match, frame, isFollowing, time, selected } = this.#player;
    // The URL may have been changed by hand, and its event has yet to come.
    const isPending = this.#asked || this.#time !== null || this.#bot !== null || location.hash !== this.#known;
    if (isPending || (match && !frame) || now - this.#writtenAt < WRITE_MS) return;
    const parts = new URLSearchParams(match ? { match: String(match.label.id) } : {});
    if (match && !isFollowing) parts.set("t", time.toFixed(3));
    // `bot` is taken as a name first.
    const isAnothersName = match?.lanes.some(({ id, name }) => name === selected && id !== selected);
    if (selected !== null) parts.set(isAnothersName ? "id" : "bot", selected);
    if (String(parts) === location.hash.slice(1)) return;
    history.replaceState(null, "", `#${parts}`);
    [this.#writtenAt, this.#known] = [now, location.hash];
  }
}
