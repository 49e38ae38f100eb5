// @ts-check
// A deck's speaker notes: under the slide, or in a second window that moves with the audience's.
//
// The audience's window decides where the talk stands, and the speaker's follows. That one reports each of its moves
// with the place from which it began, and a move from anywhere but the audience's place is corrected, not obeyed.
// A reload makes the audience's window forget the other, so the speaker's also reports while it stands still.

/** @typedef {{deck: string, from: Place, to: Place}} Move */

const speaker = (() => {
  // Either window may go on to another deck, or to another site. A file has no origin by which to address a message,
  // so each names its deck: by a hash, which tells a stranger nothing of the path.
  const [address] = location.href.split("#");
  const deck = "speaker notes " + [...address].reduce((hash, char) => (31 * hash + char.charCodeAt(0)) | 0, 0);
  const isSpeakers = window.name === deck;
  const hasNotes = all(".deck .notes").length > 0;
  const [button] = all('.deck-controls [value="notes"]');
  /** @type {Window | null} */
  let partner = isSpeakers ? window.opener : null;
  /** The place last reported or heard. */
  let agreed = presenter.place();

  /** @type {(a: Place, b: Place) => boolean} */
  const same = (a, b) => a.slide === b.slide && a.items === b.items;

  function report() {
    const from = agreed;
    agreed = presenter.place();
    partner?.postMessage({ deck, from, to: agreed }, "*");
  }

  /** @param {MessageEvent<Move>} event */
  function hear({ source, data }) {
    const sender = /** @type {Window | null} */ (source);
    if (data?.deck !== deck || !sender || (isSpeakers ? sender !== partner : sender.opener !== window)) return;
    partner = sender;
    if (same(data.to, agreed)) return;
    if (!isSpeakers && !same(data.from, agreed)) return report();
    agreed = data.to;
    presenter.go(agreed.slide, agreed.items);
  }

  function toggleNotes() {
    if (hasNotes) button.ariaPressed = String(!all(".speaker-notes")[0].toggleAttribute("hidden"));
  }

  function openWindow() {
    if (hasNotes && !isSpeakers) partner = open(location.href, deck, "popup,width=960,height=800");
  }

  addEventListener("message", hear);
  addEventListener("move", () => same(presenter.place(), agreed) || report());
  if (!hasNotes) [button, ...all(".for-speaker")].forEach((part) => (part.hidden = true));
  if (isSpeakers) {
    toggleNotes();
    report();
    setInterval(report, 200);
  }
  return { toggleNotes, openWindow };
})();
