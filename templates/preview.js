// @ts-check
// Reloads a page under `report serve` when its version changes, and puts the reader back where they were.
addEventListener("DOMContentLoaded", () => {
  /**
   * One kind of thing that a reader can change, such as whether a fold is open.
   * @typedef {object} Kind
   * @property {string} selector
   * @property {(part: any) => string} read gives "" for a part that is as it was built
   * @property {(part: any, value: string, index: number) => void} write
   */
  /**
   * The text of each part of a kind, by which it is known again, and the index and value of those that were changed.
   * @typedef {{texts: string[], changed: [number, string][]}} State
   */

  const openAtFirst = new Set(all("details[open]"));
  const valueAtFirst = new Map(all("input, select").map((field) => [field, /** @type {HTMLInputElement} */ (field).value]));
  /** @param {HTMLElement} panel */
  const tabOf = (panel) => document.getElementById(panel.getAttribute("aria-labelledby") ?? "");

  /** @type {Kind[]} */
  const choices = [
    {
      selector: ".slide",
      read: (slide) => (slide.matches(".current") ? String(history.state?.items ?? 0) : ""),
      write(slide, items, index) {
        history.replaceState({ slide: index, items: Number(items) }, "", "#" + (all(":scope > h2", slide)[0]?.id || index + 1));
        dispatchEvent(new HashChangeEvent("hashchange"));
      },
    },
    {
      selector: ".deck-controls [aria-pressed]",
      read: (button) => (button.ariaPressed === "true" ? "pressed" : ""),
      write: (button) => button.ariaPressed === "true" || button.click(),
    },
    {
      selector: "details:not(.problems)",
      read: (fold) => (fold.open === openAtFirst.has(fold) ? "" : String(fold.open)),
      write: (fold, open) => (fold.open = open === "true"),
    },
    {
      selector: '[role="tabpanel"]',
      read: (panel) => (tabOf(panel)?.matches('[aria-selected="true"]:not(:first-child)') ? "chosen" : ""),
      write: (panel) => tabOf(panel)?.click(),
    },
    {
      selector: "input, select",
      read: (field) => (field.value === valueAtFirst.get(field) ? "" : field.value),
      write: (field, value) => Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true })),
    },
    {
      selector: '[type="search"]',
      read: (input) => (input === document.activeElement ? "focused" : ""),
      write: (input) => input.focus({ preventScroll: true }),
    },
  ];
  /** @type {Kind[]} */
  const scrolls = ["html", ".slide-body", ".speaker-notes"].map((selector) => ({
    selector,
    read: (part) => String(Math.round(part.scrollTop) || ""),
    write: (part, top) => (part.scrollTop = Number(top)),
  }));

  /** @param {HTMLElement} part */
  const textOf = (part) => (part.textContent ?? "").slice(0, 2000);

  /**
   * @param {Kind} kind
   * @returns {State}
   */
  function stateOf({ selector, read }) {
    const parts = all(selector);
    const changed = parts.map((part, i) => /** @type {[number, string]} */ ([i, read(part)])).filter(([, value]) => value);
    return { texts: changed.length ? parts.map(textOf) : [], changed };
  }

  /**
   * Finds what has become of a part in an edit, or gives -1. Neither its index nor its id will do: a part may have been
   * added above it, and its heading renamed. Of the parts that are not plainly some other one, it is the one that
   * shares the most words with it (Jaccard's index), then the one with its neighbours, then the nearest.
   * @param {number} index
   * @param {string[]} before the texts of all parts
   * @param {string[]} after
   */
  function follow(index, before, after) {
    /** @param {string} text */
    const wordsOf = (text) => new Set(text.split(/\s+/));
    const own = wordsOf(before[index]);
    const scores = after.map((text, i) => {
      if (text !== before[index] && before.includes(text)) return -Infinity;
      const words = wordsOf(text);
      const shared = [...words].filter((word) => own.has(word)).length;
      const neighbours = [-1, 1].filter((side) => after[i + side] === before[index + side]).length;
      return shared / (own.size + words.size - shared) + neighbours / 10 - Math.abs(i - index) / 1e4;
    });
    return scores.findIndex((score) => score > -Infinity && score === Math.max(...scores));
  }

  const storageKey = () => "preview " + location.pathname;
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  /** @type {Record<string, State>} */
  const saved = JSON.parse((arrival?.type === "reload" && sessionStorage.getItem(storageKey())) || "{}");
  // A page from a half-written file lacks some parts. What is saved of their kind then waits for the next page, unless
  // the reader moves on. This holds the state of each such kind as it was left, to tell whether they have.
  /** @type {Map<Kind, string>} */
  const unfinished = new Map(scrolls.map((kind) => [kind, ""]));

  /** @param {Kind} kind */
  function restore(kind) {
    const { texts, changed } = saved[kind.selector] ?? { texts: [], changed: [] };
    const parts = all(kind.selector);
    const restored = changed.filter(([index, value]) => {
      const found = follow(index, texts, parts.map(textOf));
      if (found >= 0) kind.write(parts[found], value, found);
      return found >= 0 && kind.read(parts[found]) === value;
    });
    if (restored.length < changed.length) unfinished.set(kind, JSON.stringify(stateOf(kind)));
    else unfinished.delete(kind);
  }

  function save() {
    for (const kind of [...choices, ...scrolls]) {
      const [state, left] = [stateOf(kind), unfinished.get(kind)];
      if (left !== "" && left !== JSON.stringify(state)) saved[kind.selector] = state;
    }
    sessionStorage.setItem(storageKey(), JSON.stringify(saved));
  }

  const shown = document.getElementById("page:preview")?.dataset.version;
  const stopped = document.getElementById("page:stopped");
  /** @type {EventSource | undefined} */
  let changes;
  // A browser allows six connections to one server, so a hidden tab gives its up.
  function listen() {
    changes?.close();
    if (document.hidden) return;
    changes = new EventSource(location.pathname + "?changes");
    changes.onmessage = ({ data }) => data === shown || location.reload();
    changes.addEventListener("moved", ({ data }) => {
      history.replaceState(history.state, "", data + location.hash);
      location.reload();
      changes?.close();
    });
    changes.onopen = changes.onerror = ({ type }) => stopped?.toggleAttribute("hidden", type === "open");
  }

  document.addEventListener("visibilitychange", listen);
  listen();
  choices.forEach(restore);
  // A slide is fitted again once the fonts and the folds have settled, and only then can be scrolled.
  document.fonts.ready.then(() => requestAnimationFrame(() => {
    scrolls.forEach(restore);
    addEventListener("pagehide", save);
  }));
});
