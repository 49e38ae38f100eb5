// @ts-check
// What the page gains from a script. Without it, everything is still there to read.

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * Gives the element that an address's #fragment names.
 * @param {string} hash
 * @returns {HTMLElement | null}
 */
const addressed = (hash) => document.getElementById(new URLSearchParams("id=" + hash.slice(1)).get("id") ?? "");

/**
 * Gives the share of an element's width that shows without scrolling.
 * @param {Element} part
 * @returns {number}
 */
const shareInSight = (part) => (part.scrollWidth > part.clientWidth + 1 ? part.clientWidth / part.scrollWidth : 1);

/**
 * Sets --fits, by which the style sheets zoom each block that may be too wide, and marks those that still scroll.
 * @param {HTMLElement} within
 * @param {(share: number) => number} size the zoom for a block of which this share shows
 */
function shrinkWide(within, size) {
  const blocks = all("pre, .formula, .table-wrap", within);
  blocks.forEach((block) => block.style.removeProperty("--fits"));
  const shares = blocks.map(shareInSight); // all are measured first, so that the page is laid out once
  shares.forEach((share, i) => {
    const zoom = Math.min(1, size(share < 1 ? 0.97 * share : 1));
    blocks[i].style.setProperty("--fits", String(zoom));
    blocks[i].classList.toggle("cut", zoom > share);
  });
}

(() => {
  const [main] = all("main");

  /**
   * @param {string} tag
   * @param {Partial<HTMLButtonElement>} properties
   */
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** @param {Element} button */
  async function copyCode(button) {
    const code = /** @type {Element} */ (button.previousElementSibling);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  /**
   * @param {HTMLElement} set
   * @param {number} setIndex
   */
  function makeTabs(set, setIndex) {
    const panels = all(":scope > .tab", set);
    if (!panels.length) return;
    const list = make("div", { role: "tablist" });
    /** @param {number} chosen */
    const select = (chosen) => {
      tabs.forEach((tab, i) => {
        tab.ariaSelected = String(i === chosen);
        tab.tabIndex = i === chosen ? 0 : -1;
        panels[i].classList.toggle("away", i !== chosen);
      });
      set.dispatchEvent(new Event("toggle")); // as a fold does, so that a slide is fitted again
    };
    const tabs = panels.map((panel, i) => {
      const tab = make("button", { role: "tab", id: `tab:${setIndex}:${i}` });
      tab.append(...all(".tab-title", panel)[0].cloneNode(true).childNodes);
      panel.role = "tabpanel";
      panel.id ||= `panel:${setIndex}:${i}`;
      panel.setAttribute("aria-labelledby", tab.id);
      tab.setAttribute("aria-controls", panel.id);
      tab.addEventListener("click", () => select(i));
      panel.addEventListener("reveal", () => select(i));
      tab.addEventListener("keydown", (event) => {
        const next = { ArrowRight: i + 1, ArrowLeft: i - 1, Home: 0, End: -1 }[event.key];
        if (next === undefined) return;
        event.preventDefault();
        event.stopPropagation();
        const chosen = (next + panels.length) % panels.length;
        select(chosen);
        tabs[chosen].focus();
      });
      return tab;
    });
    list.append(...tabs);
    panels[0].before(list);
    select(0);
  }

  // A link into a closed tab or fold opens it.
  function revealTarget() {
    const target = addressed(location.hash);
    if (!target?.closest(".away, details:not([open])")) return;
    all("details").forEach((fold) => fold.contains(target) && fold.setAttribute("open", ""));
    target.dispatchEvent(new Event("reveal", { bubbles: true }));
    target.scrollIntoView();
  }

  /** @param {HTMLElement} contents */
  function followReader(contents) {
    const links = /** @type {HTMLAnchorElement[]} */ (all("a", contents));
    const headings = links.map((link) => addressed(link.hash));
    const mark = () => {
      const atEnd = scrollY > 0 && innerHeight + scrollY >= document.documentElement.scrollHeight - 2;
      const line = atEnd ? innerHeight : innerHeight / 4;
      const tops = headings.map((heading) => heading?.getBoundingClientRect().top ?? Infinity);
      const chosen = headings.findIndex((heading, i) => heading?.matches(":target") && tops[i] >= 0 && tops[i] < line);
      const current = chosen >= 0 ? chosen : Math.max(0, tops.findLastIndex((top) => top < line));
      if (links[current].ariaCurrent) return;
      links.forEach((link, i) => (link.ariaCurrent = i === current ? "location" : null));
      contents.scrollTop = links[current].offsetTop - contents.clientHeight / 2;
    };
    addEventListener("scroll", mark, { passive: true });
    addEventListener("hashchange", mark);
    mark();
    const isInTheWay = getComputedStyle(contents).position !== "sticky" && links.length > 10;
    if (isInTheWay) all("details", contents)[0].removeAttribute("open");
  }

  // A block that is a little too wide shrinks; a wider one scrolls.
  function fitToScreen() {
    if (!document.documentElement.matches(".paper")) shrinkWide(main, (share) => (share > 0.78 ? share : 1));
  }

  // Paper neither unfolds nor scrolls, so what is too wide for it shrinks.
  function prepareForPaper() {
    const folded = all("details:not([open])");
    /** @param {boolean} on */
    const unfold = (on) => {
      document.documentElement.classList.toggle("paper", on);
      folded.forEach((fold) => fold.toggleAttribute("open", on));
    };
    unfold(true);
    addEventListener("afterprint", () => unfold(false), { once: true });
    if (main.matches(".deck")) return;
    const emsOnPaper = 42;
    const gain = (emsOnPaper * parseFloat(getComputedStyle(document.body).fontSize)) / main.clientWidth;
    shrinkWide(main, (share) => gain * share);
  }

  for (const citation of all('a[href^="#work:"]')) {
    citation.title = addressed(citation.getAttribute("href") ?? "")?.textContent ?? "";
  }
  all(".code").forEach((code) => code.append(make("button", { className: "copy", textContent: "Copy" })));
  all(".panel-tabset").forEach(makeTabs);
  all(".contents").forEach(followReader);
  addEventListener("beforeprint", prepareForPaper);
  if (!main.matches(".deck")) {
    for (const change of ["resize", "toggle"]) addEventListener(change, fitToScreen, true);
    addEventListener("afterprint", () => setTimeout(fitToScreen));
    document.fonts.addEventListener("loadingdone", fitToScreen);
    fitToScreen();
  }
  addEventListener("hashchange", revealTarget);
  addEventListener("click", ({ target }) => {
    const clicked = /** @type {Element} */ (target);
    if (clicked.matches(".copy")) copyCode(clicked);
    if (clicked.closest("a")?.hash === location.hash) revealTarget(); // following it again changes no address
  });
  revealTarget();
})();
