// @ts-check
// Works a calculator. The model is tables, which engine/internal/fitting/tabulate.go describes; here their
// numbers are only multiplied and added.

/**
 * @typedef {object} Tabulation
 * @property {Link} link
 * @property {{ inputs: number[], rows: (number[] | null)[] }[]} variables
 * @property {[variable: number, part: number][][]} columns
 * @property {number[]} offsets
 * @property {number[]} coefficients
 * @property {number[][] | null} covariance
 * @property {number} critical
 * @property {number[][]} nulls
 */

/**
 * @param {number[]} a
 * @param {number[]} b At least as long.
 * @returns {number}
 */
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/**
 * Gives the prediction, and then any limits; or nothing, where the model has none.
 * @param {Tabulation} model
 * @param {{ at: number, of: number }[]} positions Where each control is, among how many values.
 * @returns {number[]}
 */
function predict(model, positions) {
  const rows = model.variables.map(({ inputs, rows }) => rows[inputs.reduce((row, i) => row * positions[i].of + positions[i].at, 0)]);
  const x = model.columns.map((parts) => parts.reduce((product, [variable, part]) => product * (rows[variable]?.[part] ?? NaN), 1));
  const eta = model.offsets.reduce((sum, variable) => sum + (rows[variable]?.[0] ?? NaN), dot(model.coefficients, x));
  const isEstimable = model.nulls.every((way) => Math.abs(dot(way, x)) <= 1e-6 * dot(way.map(Math.abs), x.map(Math.abs)));
  if (Number.isNaN(eta) || !isEstimable) return [];
  if (!model.covariance) return [inverseLinks[model.link](eta)];
  const variance = model.covariance.reduce((sum, row, i) => sum + x[i] * (2 * dot(row, x) - row[i] * x[i]), 0);
  const reach = model.critical * Math.sqrt(Math.max(variance, 0));
  return [eta, eta - reach, eta + reach].map(inverseLinks[model.link]);
}

/**
 * Shows a risk as a percentage, which never reads as impossible or certain.
 * @param {number} risk
 * @param {number} decimals
 * @returns {string}
 */
function percentage(risk, decimals) {
  const [shown, least] = [fixed(100 * risk, decimals), 10 ** -decimals];
  if (risk >= 0 && shown === fixed(0, decimals)) return `<${fixed(least, decimals)}%`;
  if (risk <= 1 && shown === fixed(100, decimals)) return `>${fixed(100 - least, decimals)}%`;
  return `${shown}%`;
}

/** @param {HTMLElement} figure */
function startCalculator(figure) {
  /** @type {{ model: Tabulation, isRisk: boolean, decimals: number, labels: (string[] | null)[] }} */
  const { model, isRisk, decimals, labels } = JSON.parse(figure.dataset.numbers ?? "");
  const inputs = wireControls(figure, show);
  const choices = inputs.map((input, i) => labels[i] ?? all("option", input).map((option) => option.textContent ?? ""));

  /** @returns {void} */
  function show() {
    const positions = inputs.map((input, i) => ({
      at: input instanceof HTMLSelectElement ? input.selectedIndex : input.valueAsNumber,
      of: choices[i].length,
    }));
    inputs.forEach((input, i) => showValue(input, choices[i][positions[i].at]));
    const estimate = predict(model, positions);
    const [value, low, high] = estimate.map((x) => (isRisk ? percentage : fixed)(x, decimals));
    const interval = low ? `95% CI ${low} to ${high}` : "";
    figure.querySelector("output b")?.replaceChildren(value ?? "None");
    figure.querySelector("output span")?.replaceChildren(value ? interval : "The data cannot tell at these values");
    const style = estimate.map((x, i) => `--${["value", "low", "high"][i]}:${x}`).join(";");
    figure.querySelector(".gauge i")?.setAttribute("style", style || "visibility:hidden");
  }

  show();
}

all(".interactive.calculator").forEach(startCalculator);
