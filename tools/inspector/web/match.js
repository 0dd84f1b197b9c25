// One match on the server, and the page's copy of its timeline.

/** @param {string} path */
export async function ask(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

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

  /** @param {string} part */
  #get(part) {
    return ask(`matches/${this.label.id}/${part}`);
  }

  /** Says whether there may be anything new. @param {Label} label */
  async catchUp(label) {
    this.label = label;
    if (this.#isComplete) return false;
    /** @type {News} */
    const news = await (await this.#get(`timeline?after=${this.#next}`)).json();
    const start = news.range?.[0] ?? 0;
    this.#closed = this.#closed.concat(news.closed).filter((span) => span.to >= start);
    this.spans = this.#closed.concat(news.open);
    this.lanes = news.lanes.sort((a, b) => a.team - b.team || a.name.localeCompare(b.name, "en", { numeric: true }));
    [this.range, this.stride, this.isFull] = [news.range, news.stride, news.full];
    [this.#next, this.#isComplete] = [news.next, label.ended];
    return true;
  }

  /** @returns {Promise<[Plan, Float32Array]>} */
  async level() {
    const [plan, triangles] = await Promise.all([this.#get("plan"), this.#get("triangles")]);
    return [await plan.json(), new Float32Array(await triangles.arrayBuffer())];
  }

  /** @param {number} time @param {number} step @returns {Promise<Frame>} */
  async frame(time, step) {
    return (await this.#get(`frame?at=${time.toFixed(9)}&step=${step}`)).json();
  }
}
