// @ts-check
// Makes a slide's content fit the stage, or its sheet of paper.

const fitSlide = (() => {
  const modes = document.documentElement.classList;
  // Shares of the usual size of text. At the smallest, a table's notes print at 7.8 pt.
  const [smallestText, scrollingText, comfortableText] = [0.6, 0.8, 0.85];
  // Text starts smaller on a .smaller slide and beside code, where this share of it is about the smallest size.
  const smallestInSmaller = 0.72;
  const [smallestPicture, largestPicture] = [340, 600];

  /**
   * Finds by bisection, and leaves applied, the largest size that fits, or else `low`.
   * @param {number} low
   * @param {number} high
   * @param {(size: number) => void} apply
   * @param {() => boolean} overflows
   * @returns {number}
   */
  function largest(low, high, apply, overflows) {
    apply(high);
    if (!overflows()) return high;
    while (high / low > 1.015) {
      const middle = Math.sqrt(low * high);
      apply(middle);
      if (overflows()) high = middle;
      else low = middle;
    }
    apply(low);
    return low;
  }

  /** @param {HTMLElement} body */
  const isTooTall = (body) => body.scrollHeight > body.clientHeight;

  /**
   * Shrinks whatever is too wide, then the pictures, then the text, and tells whether all fits.
   * @param {HTMLElement} body
   * @param {number} least the share of its size to which the text may shrink
   * @returns {boolean}
   */
  function shrink(body, least) {
    /** @type {(text: number, picture?: number) => void} */
    const resize = (text, picture = text * smallestPicture) => {
      body.style.setProperty("--text", String(text));
      body.style.setProperty("--picture", `${picture}px`);
    };
    const tooTall = () => isTooTall(body);
    resize(1);
    shrinkWide(body, (share) => (modes.contains("sheets") ? share : Math.max(share, smallestText)));
    resize(least);
    if (tooTall()) { // it must scroll, and the smallest text would not spare it that
      resize(Math.max(least, scrollingText), smallestPicture);
      return false;
    }
    const narrowest = body.scrollWidth; // smaller text is no cure for a block of a set width
    const text = largest(least, 1, resize, () => tooTall() || body.scrollWidth > narrowest);
    largest(text * smallestPicture, largestPicture, (size) => resize(text, size), tooTall);
    return true;
  }

  /**
   * Shows the code of some folds in a column of its own, in place of any that was there.
   * @param {HTMLElement} slide
   * @param {HTMLElement[]} folds
   * @returns {HTMLElement}
   */
  function setCodeAside(slide, folds) {
    const aside = Object.assign(document.createElement("div"), { className: "code-aside" });
    all(".code-aside", slide).forEach((earlier) => earlier.remove());
    all(".folded-code", slide).forEach((fold) => fold.classList.toggle("set-aside", folds.includes(fold)));
    aside.append(...folds.flatMap((fold) => all(".code", fold)).map((code) => code.cloneNode(true)));
    if (slide.classList.toggle("with-code", folds.length > 0)) slide.append(aside);
    return aside;
  }

  /**
   * Opened code stays in its place while the slide is comfortable to read. Longer code would push its result out of
   * sight, so it goes aside. What paper cannot hold at a readable size runs on to more sheets.
   * @param {HTMLElement} slide
   * @param {HTMLElement} body
   */
  function fitStage(slide, body) {
    const onPaper = modes.contains("sheets");
    const isOutOfSight = onPaper ? ".box, .tab" : ".away, details:not([open]), .notes"; // paper has room for these
    const code = all(".folded-code[open]", body).filter((fold) => !fold.closest(isOutOfSight));
    const keepsSize = slide.matches(".scrollable") && !onPaper;
    const least = slide.matches(".smaller") ? smallestInSmaller : smallestText;
    if (!code.length || keepsSize) return shrink(body, keepsSize ? 1 : least);
    if (shrink(body, comfortableText)) return true;
    const aside = setCodeAside(slide, code);
    const fits = shrink(body, scrollingText);
    if (fits && !(onPaper && isTooTall(aside))) return true;
    if (!onPaper) { // a wide result may fit above its code, or beside a narrower column; if not, it scrolls
      const fitsAs = (/** @type {string} */ layout) => {
        slide.classList.add(layout);
        return slide.classList.toggle(layout, shrink(body, smallestInSmaller));
      };
      return fitsAs("code-below") || fitsAs("code-narrow") || shrink(body, scrollingText);
    }
    slide.classList.remove("with-code"); // the code follows the result
    if (!shrink(body, least)) setCodeAside(slide, []); // or stays with it, if the slide itself takes several sheets
    return false;
  }

  /** @param {HTMLElement} slide */
  return (slide) => {
    const [body] = all(".slide-body", slide);
    slide.classList.remove("runs-on", "code-below", "code-narrow");
    body.classList.remove("scrolls");
    setCodeAside(slide, []);
    for (const plot of all(".plot", body)) { // by these slides.css keeps its labels readable
      const frame = plot.parentElement?.style;
      for (const side of ["width", "height"]) frame?.setProperty(`--${side}`, plot.getAttribute(side));
    }
    if (!modes.contains("stage")) shrinkWide(body, () => 1);
    else if (!fitStage(slide, body)) slide.classList.toggle("runs-on", modes.contains("sheets"));
    if (body.classList.toggle("scrolls", isTooTall(body))) body.tabIndex = 0;
    else body.removeAttribute("tabindex");
  };
})();
