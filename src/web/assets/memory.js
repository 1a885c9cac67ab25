// What a tab remembers of its player from one load of the page to the next.

/**
 * @typedef {object} Identity As the server last told it. `docs/developers/web.md` has the fields.
 * @property {string | null} [name]
 * @property {string | null} [key]
 * @property {string | null} [code]
 * @property {string | null} [line]
 * @property {number | null} [occupancy]
 * @property {string} [student]
 * @property {string | null} [join_code]
 */
/** @typedef {{identity?: Identity, ticket?: string, leftAt?: number}} Stored */

const STORE = "boomhall";
/** Some browsers report a reopened tab as a reload, but a real reload is quicker than this. */
const RELOAD_MS = 5000;

export class Memory {
  /** @type {Stored} */
  #stored = {};
  #persists;

  /** @param {boolean} persists Whether the tab's storage is used. */
  constructor(persists) {
    this.#persists = persists;
    this.load();
    addEventListener("pagehide", () => this.keep({ leftAt: Date.now() }));
  }

  load() {
    try {
      if (this.#persists) this.#stored = JSON.parse(sessionStorage.getItem(STORE) ?? "{}");
    } catch {
      // With storage switched off, a reload forgets the player.
    }
  }

  /** @returns {boolean} Whether this load of the page is a reload of the one before. */
  isReload() {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const { leftAt = 0 } = this.#stored;
    return load?.type === "reload" && performance.timeOrigin - leftAt < RELOAD_MS;
  }

  /** @returns {Identity} */
  get identity() {
    return this.#stored.identity ?? {};
  }

  /** @returns {string | undefined} */
  get ticket() {
    return this.#stored.ticket;
  }

  /** @param {Stored} more */
  keep(more) {
    this.#stored = { ...this.#stored, ...more };
    try {
      if (this.#persists) sessionStorage.setItem(STORE, JSON.stringify(this.#stored));
    } catch {
      // Storage is switched off.
    }
  }
}
