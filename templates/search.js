// @ts-check
// Searches a course's lessons from its index, which holds their text.
(() => {
  /** @typedef {{page: string, id?: string, slide?: number, heading?: string, lines?: string[]}} Passage */
  /**
   * A passage as it is shown, and in `folded` its lesson, heading and text as they are compared.
   * @typedef {{address: string, lesson: string, slide?: number, heading: string, lines: string[], folded: string[]}} Entry
   */

  const [search] = all(".course-search");
  const [input, status, list, more] = all(":scope > *", search);
  const field = /** @type {HTMLInputElement} */ (input);

  // Unicode does not decompose these.
  /** @type {Record<string, string>} */
  const plain = { ß: "ss", ς: "σ", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "–": "-", "−": "-", "‐": "-" };
  const special = new RegExp(`[${Object.keys(plain).join("")}]`, "g");
  // Accents, the points of Hebrew and Arabic, and what is invisible. The marks of other scripts are their vowels.
  const ignored = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\p{Cf}]/gu;

  /**
   * Gives text without case and accents. Each character folds by itself, so that a match can be traced back.
   * @param {string} text
   */
  const fold = (text) => text.normalize("NFKD").toLowerCase().replace(ignored, "").replace(special, (letter) => plain[letter]);

  /** @returns {Entry[]} */
  const readEntries = () => all("[data-lesson]", search).flatMap((data) => {
    /** @type {{title: string, passages: Passage[] | null}} */
    const { title, passages } = JSON.parse(data.textContent ?? "");
    return (passages ?? []).map(({ page, id, slide, heading = "", lines = [] }) => {
      const address = id ? `${page}#${encodeURIComponent(id)}` : page;
      return { address, lesson: title, slide, heading, lines, folded: [title, heading, lines.join(" ")].map(fold) };
    });
  });

  /**
   * Says how well folded text matches. A word may be anywhere, since many scripts have no spaces, but it counts more at
   * the start of a word, and so do the words together.
   * @param {string} text
   * @param {string[]} words
   */
  const weight = (text, words) =>
    [...words, words.join(" ")].reduce((sum, word) => sum + (!text.includes(word) ? 0 : ` ${text}`.includes(` ${word}`) ? 3 : 1), 0);

  /**
   * Gives 0 unless each word is in the passage or in its lesson's title, and one is in the passage.
   * @param {Entry} entry
   * @param {string[]} words
   */
  function score({ folded: [lesson, heading, text] }, words) {
    const hasAll = words.every((word) => heading.includes(word) || text.includes(word) || lesson.includes(word));
    return hasAll ? 3 * weight(heading, words) + weight(text, words) : 0;
  }

  /**
   * Cuts text into characters with their accents, and tells which belong to a match, and where the best match starts.
   * @param {string} text
   * @param {string[]} words
   */
  function locate(text, words) {
    const characters = [...(text.match(/\P{M}\p{M}*/gu) ?? [])];
    const pieces = characters.map(fold);
    const [folded, origin] = [pieces.join(""), pieces.flatMap((piece, i) => Array(piece.length).fill(i))];
    const isMatch = characters.map(() => false);
    for (const word of words) {
      for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) {
        isMatch.fill(true, origin[at], origin[at + word.length - 1] + 1);
      }
    }
    const byPreference = [words.join(" "), ...words.toSorted((a, b) => b.length - a.length)];
    const best = byPreference.flatMap((word) => [" " + word, word]).find((word) => folded.includes(word));
    return { characters, isMatch, best: best ? origin[folded.indexOf(best)] : 0 };
  }

  /**
   * Gives an element with the text around its best match, and the matches marked.
   * @param {string} tag
   * @param {string} text
   * @param {string[]} words
   */
  function excerpt(tag, text, words) {
    const [lead, length, longestWord] = [50, 170, 20];
    const { characters, isMatch, best } = locate(text, words);
    /** @param {number} at */
    const wordStart = (at) => {
      const space = characters.lastIndexOf(" ", at);
      return at <= 0 ? 0 : at >= characters.length ? characters.length : space > at - longestWord ? space + 1 : at;
    };
    const start = wordStart(Math.min(best - lead, characters.length - length));
    const end = wordStart(start + length);
    const element = Object.assign(document.createElement(tag), { dir: "auto", textContent: start ? "… " : "" });
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && isMatch[to] === isMatch[from]) to++;
      const run = characters.slice(from, to).join("");
      element.append(isMatch[from] ? Object.assign(document.createElement("mark"), { textContent: run }) : run);
    }
    if (end < characters.length) element.append("…");
    return element;
  }

  /**
   * @param {Entry} entry
   * @param {string[]} words
   */
  function result({ address, lesson, slide, heading, lines }, words) {
    const weights = lines.map((line) => weight(fold(line), words));
    const text = lines[weights.indexOf(weights.reduce((a, b) => Math.max(a, b), 0))] ?? "";
    const place = slide ? `${lesson} · Slide ${slide}` : heading && heading !== lesson ? lesson : "Lesson";
    const link = Object.assign(document.createElement("a"), { href: address });
    link.append(excerpt("small", place, words), excerpt("strong", heading || lesson, words), excerpt("span", text, words));
    const item = document.createElement("li");
    item.append(link);
    return item;
  }

  /** @type {Entry[] | undefined} */
  let entries;
  /** @type {{words: string[], found: Entry[]}} */
  let latest = { words: [], found: [] };

  function showMore() {
    const [shown, atOnce] = [list.children.length, 20];
    list.append(...latest.found.slice(shown, shown + atOnce).map((entry) => result(entry, latest.words)));
    more.hidden = list.children.length === latest.found.length;
  }

  function find() {
    const words = fold(field.value).split(/[\s"“”„«»、。]+|[,;?](?!\d)/).filter(Boolean);
    const scored = (words.length ? (entries ??= readEntries()) : []).map((entry) => ({ entry, score: score(entry, words) }));
    const found = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score).map(({ entry }) => entry);
    const count = found.length === 1 ? "1 result" : `${found.length.toLocaleString("en")} results`;
    status.textContent = !words.length ? "" : found.length ? count : `Nothing found for “${field.value.trim()}”`;
    latest = { words, found };
    list.replaceChildren();
    showMore();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const stops = [field, ...all("a", list)];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    if (event.isComposing || at < 0) return;
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.focus(); // which also puts a phone's keyboard away
    else if (event.key === "Escape") {
      Object.assign(field, { value: "" }).focus();
      find();
    } else return;
    event.preventDefault();
  }

  field.addEventListener("input", find);
  search.addEventListener("keydown", onKey);
  more.addEventListener("click", () => {
    const shown = list.children.length;
    showMore();
    all("a", list)[shown].focus();
  });
  // On the way back from a lesson, the browser fills the field in again.
  addEventListener("pageshow", () => list.children.length || setTimeout(find));
  search.hidden = false;
})();
