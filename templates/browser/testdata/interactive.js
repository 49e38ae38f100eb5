// Sets a figure's controls to both ends and then to scattered positions, and gives what it shows at each.
function sweep(selector, count) {
  const figure = $(selector);
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: count }, (_, turn) => {
    for (const input of $$("input, select", figure)) {
      const share = turn < 2 ? turn : random();
      if (input.options) input.selectedIndex = Math.round(share * (input.length - 1));
      else input.value = Number(input.min) + share * (input.max - input.min);
      input.dispatchEvent(new Event("input"));
    }
    return reading(selector);
  });
}

// The name and value of each control, and the numbers of the result.
function reading(selector) {
  const texts = (part) => $$(part, $(selector)).map((element) => element.textContent);
  return { names: texts(".control > span"), values: texts(".control > b"), result: texts("output b, output span").join(" ") };
}

// How far, in pixels, the curve that moves strays from the one that was drawn.
function curveGap(selector) {
  const [drawn, moved] = $$(".sigmoid-curve path, .sigmoid-curve + svg path", $(selector));
  const along = (path, count) => Array.from({ length: count + 1 }, (_, i) => path.getPointAtLength((i / count) * path.getTotalLength()));
  const points = along(moved, 1500);
  return Math.max(...along(drawn, 20).map((a) => Math.min(...points.map((b) => Math.hypot(a.x - b.x, a.y - b.y)))));
}

const smallTargets = () =>
  $$(".interactive :is(input, select, button)").filter((part) => seen(part) && Math.min(part.offsetWidth, part.offsetHeight) < 44).map(describe);
