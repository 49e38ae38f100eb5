// @ts-check
// What the sigmoid's sliders and the calculator share: their controls, their links and how they show a number.

/** @typedef {"logit" | "probit" | "cloglog" | "log" | "identity"} Link */

/**
 * The logarithm of the normal distribution function: by its series near 0, and by Laplace's continued fraction
 * in the tails.
 * @param {number} z
 * @returns {number}
 */
function logNormal(z) {
  const [logDensity, size, terms] = [-(z * z + Math.log(2 * Math.PI)) / 2, Math.abs(z), 60];
  if (size < 3) {
    let series = 1; // 1 + z²/3 + z⁴/(3·5) + …
    for (let k = terms; k > 0; k--) series = 1 + (series * z * z) / (2 * k + 1);
    return Math.log(0.5 + Math.exp(logDensity) * z * series);
  }
  let fraction = size; // z + 1/(z + 2/(z + …))
  for (let k = terms; k > 0; k--) fraction = size + k / fraction;
  return z < 0 ? logDensity - Math.log(fraction) : Math.log1p(-Math.exp(logDensity) / fraction);
}

/**
 * The logarithm of the logistic function, which never overflows.
 * @param {number} eta
 * @returns {number}
 */
const logLogistic = (eta) => Math.min(eta, 0) - Math.log1p(Math.exp(-Math.abs(eta)));

/**
 * The mean that each link gives to a linear predictor.
 * @type {Record<Link, (eta: number) => number>}
 */
const inverseLinks = {
  logit: (eta) => Math.exp(logLogistic(eta)),
  probit: (eta) => Math.exp(logNormal(eta)),
  cloglog: (eta) => -Math.expm1(-Math.exp(eta)),
  log: Math.exp,
  identity: (eta) => eta,
};

/**
 * Shows a number as the rest of the page does, with commas and a true minus sign.
 * @param {number} x
 * @param {number} decimals
 * @returns {string}
 */
function fixed(x, decimals) {
  const digits = Math.min(decimals, 20);
  const size = Math.abs(x).toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return x < 0 && /[^0.]/.test(size) ? `−${size}` : size;
}

/**
 * Reveals a figure's controls, and has each tell of a change.
 * @param {HTMLElement} figure
 * @param {(place: number) => void} onChange
 * @returns {(HTMLInputElement | HTMLSelectElement)[]}
 */
function wireControls(figure, onChange) {
  for (const part of all("[hidden]", figure)) part.hidden = false;
  return all(".control", figure).map((control, place) => {
    const input = /** @type {HTMLInputElement | HTMLSelectElement} */ (control.querySelector("input, select"));
    input.addEventListener("input", () => onChange(place));
    for (const button of all("button", control)) {
      button.addEventListener("click", () => {
        /** @type {HTMLInputElement} */ (input).stepUp(Number(button.getAttribute("value")));
        onChange(place);
      });
    }
    return input;
  });
}

/**
 * Shows a control's value, to the eye and to a screen reader.
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {string} value
 */
function showValue(input, value) {
  input.closest(".control")?.querySelector("b")?.replaceChildren(value);
  if (input instanceof HTMLInputElement) input.setAttribute("aria-valuetext", value);
}
