// A WebSocket that connects again by itself, and notices when it has died quietly.

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
/** After this much quiet, the server is asked for a sign of life. */
const QUIET_MS = 3000;
const DEAD_MS = 8000;

/**
 * @template T
 * @typedef {object} Listener
 * @property {(message: T) => void} onMessage
 * @property {() => void} [onOpen]
 * @property {() => void} [onLost]
 * @property {unknown} [beat] What to send for a sign of life, if the server gives one.
 */

/** @template T */
export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #wanted = false;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  /** Counted by the timer and not by the clock, as a sleeping tab runs no timers. */
  #quietMs = 0;

  /**
   * @param {string} path
   * @param {Listener<T>} listener
   */
  constructor(path, listener) {
    this.url = `${location.protocol.replace("http", "ws")}//${location.host}${path}`;
    this.listener = listener;
    if (listener.beat) setInterval(() => this.#check(1000), 1000);
    // A tab that nobody looks at must not take a seat back from another device.
    document.addEventListener("visibilitychange", () => this.#connect());
    addEventListener("online", () => this.#connect());
  }

  open() {
    this.#wanted = true;
    this.#connect();
  }

  close() {
    this.#wanted = false;
    this.#drop();
  }

  /** @param {unknown} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect() {
    if (!this.#wanted || this.#socket || document.hidden) return;
    clearTimeout(this.#retry);
    this.#quietMs = 0;
    this.#socket = new WebSocket(this.url);
    this.#socket.onopen = () => this.listener.onOpen?.();
    this.#socket.onclose = () => this.#lose();
    this.#socket.onmessage = ({ data }) => {
      [this.#quietMs, this.#retryMs] = [0, FIRST_RETRY_MS];
      this.listener.onMessage(JSON.parse(data));
    };
  }

  /** @param {number} passedMs */
  #check(passedMs) {
    if (!this.#socket) return;
    this.#quietMs += passedMs;
    if (this.#quietMs === QUIET_MS) this.send(this.listener.beat);
    else if (this.#quietMs >= DEAD_MS) this.#lose();
  }

  #lose() {
    this.#drop();
    this.listener.onLost?.();
    // Spread out, as a whole class loses the server at once.
    this.#retry = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  #drop() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = null;
  }
}
