// Questions that the tests ask of a page. Those that find faults give a line for each.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const boxOf = (selector) => $(selector).getBoundingClientRect();
const seen = (element) => element.checkVisibility({ visibilityProperty: true });
const countSeen = (selector) => $$(selector).filter(seen).length;
const slideNumber = () => $$(".slide").flatMap((slide, i) => (seen(slide) ? [i + 1] : [])).join();
const describe = (element) => `<${element.localName} class="${element.getAttribute("class") ?? ""}"> ${element.textContent.trim().slice(0, 50)}`;
const nextFrame = () => new Promise(requestAnimationFrame);
const settled = () => document.fonts.ready.then(nextFrame).then(nextFrame);

function centreOf(selector) {
  $(selector).scrollIntoView({ block: "nearest" });
  const box = $(selector).getClientRects()[0];
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function inViewport(selector) {
  const box = $(selector).getBoundingClientRect();
  return seen($(selector)) && box.top >= -1 && box.left >= -1 && box.bottom <= innerHeight + 1 && box.right <= innerWidth + 1;
}

function unfold() {
  $$("details").forEach((fold) => (fold.open = true));
  $$(".away").forEach((tab) => tab.classList.remove("away"));
}

const accessibilityFaults = (onlyColours) =>
  axeFaults(onlyColours ? ["color-contrast", "link-in-text-block"] : ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]);

// Checks the rules that depend on the window's width. A deck's slides are stacked meanwhile, so that all are seen.
async function faultsAtThisWidth() {
  const stacked = Object.assign(document.createElement("style"), {
    textContent: `.live, .live body, .live .deck { height: auto; overflow: visible; }
      .live .slide { position: relative; display: flex; height: 100vh; }`,
  });
  document.head.append(stacked);
  return axeFaults(["scrollable-region-focusable", "target-size"]).finally(() => stacked.remove());
}

async function axeFaults(runOnly) {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 150)}: ${node.failureSummary}`));
}

function sidewaysScroll(area = document.documentElement) {
  if (area.scrollWidth <= area.clientWidth) return [];
  const edge = area.getBoundingClientRect().right;
  const culprit = $$(":not(pre *, .formula *, .table-wrap *)", area).find((element) => element.getBoundingClientRect().right > edge + 1);
  return [`${area.scrollWidth - area.clientWidth}px too wide at ${describe(culprit ?? area)}`];
}

// Content is clipped if it lies outside the window and cannot be scrolled to.
function clipped() {
  const body = $(".current .slide-body");
  const faults = sidewaysScroll(body);
  if (!$$(".current > *").every((_, i) => inViewport(`.current > :nth-child(${i + 1})`))) faults.push("leaves the window");
  if (body.scrollHeight > body.clientHeight && (getComputedStyle(body).overflowY !== "auto" || body.tabIndex < 0)) faults.push("is cut short");
  return faults.map((fault) => `slide ${slideNumber()} ${fault}`);
}

// Goes through a deck by its Forward button, opening each fold and tab.
async function clippedSlides() {
  const faults = [];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Home", bubbles: true }));
  for (const slide of $$(".slide")) {
    while (!slide.matches(".current")) $('[value="forward"]').click();
    faults.push(...clipped());
    for (const opener of $$('summary, [role="tab"]', slide)) {
      opener.click();
      await nextFrame().then(nextFrame);
      faults.push(...clipped());
    }
  }
  return faults;
}

// On paper nothing scrolls, unfolds or appears later. Code that is set aside prints as a copy, and a search box not at all.
function lostOnPaper() {
  const cut = $$(".slide-body, pre, .formula, .table-wrap").filter(
    (part) => part.scrollWidth > part.clientWidth + 1 || (part.matches(".slide-body") && part.scrollHeight > part.clientHeight),
  );
  const hidden = $$("main :is(p, li, pre, figure):not(.set-aside *, .course-search *)").filter((part) => !seen(part));
  return [...cut.map((part) => `cut: ${describe(part)}`), ...hidden.map((part) => `hidden: ${describe(part)}`)];
}
