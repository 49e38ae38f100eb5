// Text is too small if, after every zoom and a figure's scale, it has fewer pixels than this. Indices may be smaller,
// and so may a table that no sheet could hold.
function smallText(within, pixels) {
  const size = (element) => {
    const { a, b } = element.getCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom * Math.hypot(a, b);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  return $$(`:is(${within}) :not(math *, sup, sup *, sub, tspan, button, #wider-than-paper *)`)
    .filter((element) => hasText(element) && seen(element) && size(element) < pixels - 0.05)
    .slice(0, 3)
    .map((element) => `${size(element).toFixed(1)}px at ${describe(element)}`);
}
