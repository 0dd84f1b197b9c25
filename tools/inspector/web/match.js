// One match on the server, and the page's copy of its timeline.

/** @param {string} path */
export async function ask(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error((await response.text()) || `${path}: ${response.status}`);
  return response;
}

/** The query that names a frame. @param {Frame} frame */
export const placeOf = (frame) => ({ at: (frame.place + 1e-6).toFixed(9) });

export class Match {
  /** @type {Lane[]} */ lanes = [];
  /** @type {Span[]} */ spans = [];
  /** @type {[number, number] | null} */ range = null;
  stride = 1;
  isFull = false;
  /** @type {Span[]} */ #closed = [];
  #next = 0;
  #isComplete = false;

  /** @param {Label} label */
  constructor(label) {
    this.label = label;
  }

  get isLive() {
    return this.label.source === "live" && !this.label.ended;
  }

  /** @param {string | null} id */
  lane(id) {
    return this.lanes.find((lane) => lane.id === id);
  }

  /** @param {string} part @param {Record<string, string>} query */
  #get(part, query = {}) {
    return ask(`matches/${this.label.id}/${part}?${new URLSearchParams({ key: this.label.key, ...query })}`);
  }

  /** Says whether there may be anything new. @param {Label} label */
  async catchUp(label) {
    this.label = label;
    if (this.#isComplete) return false;
    /** @type {News} */
    const news = await (await this.#get("timeline", { after: String(this.#next) })).json();
    const start = news.range?.[0] ?? 0;
    this.#closed = this.#closed.concat(news.closed).filter((span) => span.to >= start);
    this.spans = this.#closed.concat(news.open);
    this.lanes = news.lanes.sort((a, b) => (a.team ?? 2 ** 32) - (b.team ?? 2 ** 32) || a.name.localeCompare(b.name, "en", { numeric: true }));
    [this.range, this.stride, this.isFull] = [news.range, news.stride, news.full];
    [this.#next, this.#isComplete] = [news.next, label.ended];
    return true;
  }

  /** The level, or with a query one of a frame's pieces. @param {Record<string, string>} query @returns {Promise<[Plan, Float32Array]>} */
  async level(query = {}) {
    const [plan, triangles] = await Promise.all([this.#get("plan", query), this.#get("triangles", query)]);
    return [await plan.json(), new Float32Array(await triangles.arrayBuffer())];
  }

  /** @param {number} time @param {number} step @returns {Promise<Frame>} */
  async frame(time, step) {
    return (await this.#get("frame", { at: time.toFixed(9), step: String(step) })).json();
  }

  /** @param {Frame} frame @param {string | null} bot */
  async scenario(frame, bot) {
    return (await this.#get("scenario", { ...placeOf(frame), ...(bot === null ? {} : { bot }) })).blob();
  }
}
