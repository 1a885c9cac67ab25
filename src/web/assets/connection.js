// A page's connection to its session: who it comes in as, and what it says while it has none.

import { byId, make, pageOf } from "./dom.js";
import { Link } from "./link.js";
import { Memory } from "./memory.js";

/** @typedef {import("./memory.js").Identity} Identity */
/** @typedef {(message: unknown) => void} Send */
/** @typedef {{identity?: Identity, ticket?: string, bye?: string, then?: "retry" | "ask" | "forget"}} Envelope */
/**
 * @template T
 * @typedef {object} Page
 * @property {(identity: Identity, isReturning: boolean) => object} hello The fields of the first message.
 *   `isReturning` is false on a fresh visit.
 * @property {(message: T & Envelope) => void} onMessage
 * @property {() => void} [onHangUp]
 */

/** @template T */
export class Connection {
  #memory;
  #link;
  #isReturning = false;

  /**
   * @param {string} path
   * @param {Page<T>} page
   * @param {boolean} remembers Whether the tab's player is this page's too.
   */
  constructor(path, page, remembers = true) {
    this.page = page;
    this.#memory = new Memory(remembers);
    /** @type {Link<T & Envelope>} */
    this.#link = new Link(path, {
      onOpen: () => this.#greet(),
      onMessage: (message) => this.#receive(message),
      onLost: explainLoss,
      beat: "beat",
    });
    /** @type {Send} */
    this.send = (message) => this.#link.send(message);
  }

  start() {
    document.addEventListener("visibilitychange", () => document.hidden && this.send("away"));
    addEventListener("hashchange", () => location.hash && location.reload());
    // Back can bring up this page as it was left, with a player who has gone since.
    addEventListener("pageshow", (event) => {
      if (!event.persisted) return;
      this.#memory.load();
      this.#begin(false);
    });
    addEventListener("pagehide", () => this.#hangUp());
    this.#begin(this.#memory.isReload());
  }

  /** @param {boolean} isReload After Back or in a reopened tab, somebody else may be at the computer. */
  #begin(isReload) {
    const { identity } = this.#memory;
    const code = takeLinkCode();
    const hasSecret = identity.student ?? (identity.key && identity.name);
    const question = `This tab was last used by ${hasSecret}.`;
    this.#isReturning = isReload && !code;
    if (code && code === identity.join_code) this.#ask(question, identity, { code });
    else if (code) this.#connect({ code });
    else if (hasSecret && !isReload) this.#ask(question, identity);
    else this.#connect(identity);
  }

  /**
   * Connects as somebody, or with nobody at the first screen.
   * @param {Identity} identity
   */
  #connect(identity) {
    this.#memory.keep({ identity });
    tell("");
    this.#link.open();
  }

  /**
   * Waits for whoever is at the computer to say who they are. Meanwhile the tab has forgotten
   * its player, so a reload is a fresh start.
   * @param {string} text
   * @param {Identity} earlier
   * @param {Identity} fresh Who somebody else comes in as.
   */
  #ask(text, earlier, fresh = {}) {
    this.#memory.keep({ identity: fresh });
    this.#isReturning = false;
    const owner = earlier.student ?? earlier.name;
    // A click asks for the seat, so it may be taken from another device.
    const again = () => this.#connect({ ...earlier, occupancy: null });
    const afresh = () => {
      // The ticket would send away the tab that this one is a copy of.
      this.#memory.keep({ ticket: undefined });
      this.#connect(fresh);
    };
    // A guest has nothing to come back to, and on a full server may need to give a seat code.
    if (!owner) return tell(text, [["Connect again", earlier.code ? again : afresh]]);
    tell(text, [
      ["Start afresh", afresh],
      [`Continue as ${owner}`, again],
    ]);
  }

  /** Also hides the last screen, which may show a code, a key or a map. */
  #hangUp() {
    this.#link.close();
    document.body.classList.remove("seated");
    document.body.classList.add("closed");
    this.page.onHangUp?.();
  }

  #greet() {
    const { identity, ticket } = this.#memory;
    this.send({ hello: { ...this.page.hello(identity, this.#isReturning), ticket } });
  }

  /** @param {T & Envelope} message */
  #receive(message) {
    const { bye, then, identity, ticket } = message;
    if (bye !== undefined) {
      if (then === "retry") return;
      this.#hangUp();
      return this.#ask(bye, then === "forget" ? {} : this.#memory.identity);
    }
    if (ticket) {
      this.#memory.keep({ ticket });
      this.#isReturning = true;
      document.body.classList.remove("closed");
      tell("");
    }
    if (identity) {
      this.#memory.keep({ identity });
      document.body.classList.toggle("seated", Boolean(identity.student));
    }
    this.page.onMessage(message);
  }
}

/** @returns {boolean} Whether the page has no connection, and says so. */
export function isOffline() {
  return !byId("notice", HTMLElement).hidden;
}

/** @returns {string | undefined} The code in an address like `/#join=CODE`. */
function takeLinkCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("join");
  if (!code) return undefined;
  // The next desk can read the address bar.
  history.replaceState(null, "", location.pathname);
  return code;
}

async function explainLoss() {
  tell("The connection is lost. Trying again…");
  // A WebSocket that is refused does not say why, but a page does.
  const answer = await fetch("/").catch(() => null);
  const why = answer && !answer.ok && (await pageOf(answer)).getElementById("problem")?.textContent;
  if (why && isOffline()) tell(why);
}

/**
 * @param {string} text Empty to take the notice away.
 * @param {[label: string, action: () => void][]} answers The first is the one that Enter gives.
 */
function tell(text, answers = []) {
  byId("notice-text", HTMLElement).textContent = text;
  byId("notice", HTMLElement).hidden = !text;
  const buttons = answers.map(([label, onclick], index) =>
    Object.assign(make("button", index ? "" : "primary", label), { onclick }),
  );
  byId("answers", HTMLElement).replaceChildren(...buttons);
  buttons[0]?.focus();
}
