// @ts-check
// Turns keys, buttons and swipes into a deck's actions.
(() => {
  const modes = document.documentElement.classList;
  const help = /** @type {HTMLDialogElement} */ (all(".deck-help")[0]);

  /** @type {Record<string, () => unknown>} */
  const actions = {
    forward: () => presenter.step(1),
    back: () => presenter.step(-1),
    down: () => presenter.read(1),
    up: () => presenter.read(-1),
    first: () => presenter.go(0),
    last: () => presenter.go(Infinity),
    overview: presenter.toggleOverview,
    help: () => (help.open ? help.close() : help.showModal()),
    fullScreen() {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    },
    notes: speaker.toggleNotes,
    speaker: speaker.openWindow,
  };
  /** @type {Record<string, string>} */
  const keys = {
    arrowright: "forward", arrowdown: "down", pagedown: "down", " ": "down", home: "first", end: "last",
    arrowleft: "back", arrowup: "up", pageup: "up",
    o: "overview", escape: "overview", "?": "help", f: "fullScreen", n: "notes", s: "speaker",
  };

  /**
   * The keys that work each kind of control. None has Page Up and Page Down, which a clicker sends.
   * @type {Record<string, RegExp>}
   */
  const ownKeys = {
    "button, summary": /^( |enter)$/,
    '[role="tab"]': /left|right|home|end/,
    "input, .speaker-notes, .code-aside pre": /arrow|home|end/,
    select: /^(?!page)/,
  };

  // A click leaves the focus on a control, but the presenter's next key is meant for the deck.
  // So a control has its keys only where the keyboard reached it.
  let focusIsFromClick = false;

  /** @param {Element} element */
  function scrollsSideways(element) {
    const block = element.closest("pre, .formula, .table-wrap");
    return !!block && shareInSight(block) < 1;
  }

  /** @type {(focused: Element, key: string) => boolean} */
  const isWorkedBy = (focused, key) =>
    Object.entries(ownKeys).some(([control, own]) => focused.matches(control) && own.test(key)) ||
    (/left|right/.test(key) && scrollsSideways(focused));

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [key, focused] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
    if (key === "tab") focusIsFromClick = false;
    let action = key === " " && event.shiftKey ? "up" : keys[key];
    if (modes.contains("overview") && (key === "enter" || key === " ")) action = "overview";
    const isTaken = help.open ? action !== "help" : !focusIsFromClick && isWorkedBy(focused, key);
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (focusIsFromClick) all(".slide.current")[0].focus({ preventScroll: true });
    focusIsFromClick &&= help.open;
    actions[action]();
  }

  /** @param {HTMLElement} deck */
  function followSwipes(deck) {
    /** @type {Touch | null} */
    let start = null;
    visualViewport?.addEventListener("resize", () => modes.toggle("zoomed", Number(visualViewport?.scale) > 1.01));
    deck.addEventListener("touchstart", ({ touches, target }) => {
      const touched = /** @type {Element} */ (target);
      const isTaken = modes.contains("zoomed") || touched.closest("input, select") || scrollsSideways(touched);
      start = touches.length > 1 || isTaken ? null : touches[0];
    }, { passive: true });
    deck.addEventListener("touchend", ({ changedTouches: [end] }) => {
      if (!start) return;
      const [across, down] = [start.clientX - end.clientX, start.clientY - end.clientY];
      if (Math.abs(across) > Math.max(40, 2 * Math.abs(down))) presenter.step(across > 0 ? 1 : -1);
    });
  }

  addEventListener("pointerdown", () => (focusIsFromClick = true));
  addEventListener("keydown", onKey, true); // before a tab can hear it
  for (const button of all(".deck-controls button, .deck-help button")) {
    button.addEventListener("click", actions[button.getAttribute("value") ?? ""]);
  }
  followSwipes(all(".deck")[0]);
})();
