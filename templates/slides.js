// @ts-check
// Presents a deck one slide at a time. slides.css says what the root's classes mean.

/**
 * Where a talk stands: a slide's index, and how many of its incremental items are shown.
 * @typedef {{slide: number, items: number}} Place
 */

/** Moves the deck for remote.js and speaker.js. The window hears a "move" after each move. */
const presenter = (() => {
  const modes = document.documentElement.classList;
  const slides = all(".slide");
  const [deck] = all(".deck");
  const [logo] = all(".title-slide .logo");
  const [controls] = all(".deck-controls");
  const [counter] = all('[value="overview"]', controls);
  let current = 0;

  const incremental = ".pause, .fragment, .incremental li:not(.nonincremental *, .notes *, .footnotes *)";
  const items = () => all(incremental, slides[current]);
  /** @returns {Place} */
  const place = () => ({ slide: current, items: items().filter((item) => !item.matches(".waiting")).length });

  /** @param {HTMLElement} slide */
  function prepare(slide) {
    if (logo && !slide.querySelector(".logo")) slide.append(logo.cloneNode());
    fitSlide(slide);
  }

  function layOut() {
    if (modes.contains("sheets")) return;
    const overview = modes.contains("overview");
    modes.toggle("stage", overview || innerWidth >= 640);
    const { clientWidth: width, clientHeight: height } = deck;
    const columns = Math.max(1, Math.round(width / 320));
    const shownWidth = overview ? (width - 21 * (columns + 1)) / columns : Math.min(width, (height * 16) / 9);
    deck.style.setProperty("--scale", String(shownWidth / 1280));
    prepare(slides[current]);
  }

  /** @param {HTMLElement} slide */
  function bringForward(slide) {
    all(".slide.current").forEach((before) => before.classList.remove("current"));
    slide.classList.add("current");
    prepare(slide);
    counter.textContent = `${current + 1} / ${slides.length}`;
    all(".deck-progress")[0].style.width = `${(100 * (current + 1)) / slides.length}%`;
    all(".speaker-notes")[0].replaceChildren(...all(".notes", slide).map((note) => note.cloneNode(true)));
    if (!controls.contains(document.activeElement)) slide.focus({ preventScroll: true });
    if (modes.contains("overview")) slide.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {number} index
   * @param {number} [itemCount] how many of its incremental items are shown
   * @param {string} [address] by default, that of its heading
   */
  function go(index, itemCount = 0, address) {
    current = Math.max(0, Math.min(index, slides.length - 1));
    const slide = slides[current];
    items().forEach((item, i) => item.classList.toggle("waiting", i >= itemCount));
    if (!slide.matches(".current")) bringForward(slide);
    dispatchEvent(new Event("move"));
    history.replaceState(place(), "", address ?? "#" + (all(":scope > h2", slide)[0]?.id || current + 1));
  }

  function followAddress() {
    const target = addressed(location.hash);
    const numbered = Number(location.hash.slice(1) || 1) - 1;
    const index = target ? slides.findIndex((slide) => slide.contains(target)) : numbered;
    const inBody = target?.closest(".slide-body");
    // A reload may have renamed the heading; the slide's number is then the best guess.
    const known = [index, history.state?.slide, current].find((candidate) => slides[candidate]);
    go(known, history.state?.items ?? (inBody ? Infinity : 0), location.href);
    if (inBody) target?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} item */
  const isUnfolded = (item) => !item.closest(".away, details:not([open]), .notes");

  /**
   * Moves by an item or a slide. Items in a closed fold or tab are passed over.
   * @param {1 | -1} direction
   */
  function step(direction) {
    if (modes.contains("overview")) return go(current + direction);
    const [list, shown] = [items(), place().items];
    if (direction > 0) {
      const next = list.findIndex((item, i) => i >= shown && isUnfolded(item));
      if (next >= 0 || current + 1 < slides.length) go(next < 0 ? current + 1 : current, next + 1);
      list[next]?.scrollIntoView({ block: "nearest" });
    } else {
      const last = list.findLastIndex((item, i) => i < shown && isUnfolded(item));
      if (last >= 0) go(current, last);
      else if (current > 0) go(current - 1, Infinity);
    }
  }

  /**
   * Moves as `step` does, but scrolls through a long slide first; in the overview, by a row.
   * @param {1 | -1} direction
   */
  function read(direction) {
    if (modes.contains("overview")) {
      const firstRow = slides.filter((slide) => slide.offsetTop === slides[0].offsetTop);
      return go(current + direction * firstRow.length);
    }
    const [body] = all(".slide-body", slides[current]);
    const before = body.scrollTop;
    const itemIsNext = direction > 0 && all(".waiting", body).some(isUnfolded);
    if (!itemIsNext) body.scrollTop += direction * body.clientHeight * 0.8;
    if (Math.abs(body.scrollTop - before) < 1) step(direction);
  }

  // The overview fits only the slides that come into sight.
  const inSight = new IntersectionObserver((entries) => {
    for (const { isIntersecting, target } of entries) if (isIntersecting) prepare(/** @type {HTMLElement} */ (target));
  });

  function toggleOverview() {
    const on = modes.toggle("overview");
    counter.ariaPressed = String(on);
    all(".slide-body").forEach((body) => (body.inert = on));
    layOut();
    if (!on) return inSight.disconnect();
    slides.forEach((slide) => inSight.observe(slide));
    slides[current].scrollIntoView({ block: "center" });
  }

  // page.js, which hears first, opens the folds and tabs.
  addEventListener("beforeprint", () => {
    if (modes.contains("overview")) toggleOverview();
    modes.add("stage", "sheets");
    slides.forEach(prepare);
  });
  addEventListener("afterprint", () => {
    modes.remove("sheets");
    setTimeout(layOut); // once the folds are closed again
  });
  addEventListener("hashchange", followAddress);
  for (const change of ["toggle", "load"]) deck.addEventListener(change, layOut, true);
  deck.addEventListener("toggle", ({ target }) => {
    const fold = /** @type {Element} */ (target);
    if (fold.matches(".set-aside")) fold.scrollIntoView(); // its result comes next
  }, true);
  document.fonts.forEach((font) => font.load().then(layOut));
  new ResizeObserver(layOut).observe(deck);

  slides.forEach((slide, i) => {
    slide.dataset.number = String(i + 1);
    slide.tabIndex = -1;
    slide.addEventListener("click", () => {
      if (!modes.contains("overview")) return;
      go(i);
      toggleOverview();
    });
  });
  modes.add("live");
  controls.hidden = false;
  layOut();
  followAddress();
  return { place, go, step, read, toggleOverview };
})();
