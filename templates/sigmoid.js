// @ts-check
// Moves a sigmoid by its intercept and slope. The numbers are those of engine/internal/show/figure/kind_sigmoid.go.

/**
 * @typedef {{ values: number[], weights: number[] }} Weighted
 * @typedef {{ events: Weighted, others: Weighted, maximum: number }} Likelihood
 * @typedef {object} Sigmoid
 * @property {"logit" | "probit" | "cloglog"} link
 * @property {number[]} drawn The intercept and slope of the picture, which with a likelihood are at its maximum.
 * @property {number[]} start
 * @property {number[]} decimals
 * @property {Likelihood | null} likelihood
 * @property {[left: number, term: number][]} course
 * @property {number} bottom Where a probability of 0 lies in the picture.
 * @property {number} top
 * @property {number[]} panel Its x, y, width and height.
 */

/**
 * log p and log(1 - p) under each link, which stay finite where p itself rounds to 0 or 1.
 * @type {Record<Sigmoid["link"], ((eta: number) => number)[]>}
 */
const logChances = {
  logit: [logLogistic, (eta) => logLogistic(-eta)],
  probit: [logNormal, (eta) => logNormal(-eta)],
  cloglog: [(eta) => (eta < -36 ? eta : Math.log(inverseLinks.cloglog(eta))), (eta) => -Math.exp(eta)],
};

/**
 * Gives the log-likelihood of an intercept and a slope, but for a constant.
 * @param {Sigmoid["link"]} link
 * @param {Likelihood} likelihood
 * @param {number[]} coefficients
 * @returns {number}
 */
function logLikelihood(link, { events, others }, [intercept, slope]) {
  let sum = 0;
  [events, others].forEach(({ values, weights }, outcome) => {
    values.forEach((term, i) => (sum += weights[i] * logChances[link][outcome](intercept + slope * term)));
  });
  return sum;
}

/**
 * Lays a copy of the drawn curve over it, in a frame that keeps it within the panel.
 * @param {HTMLElement} figure
 * @param {number[]} panel
 * @returns {Element | null}
 */
function copyCurve(figure, panel) {
  const drawn = figure.querySelector(".sigmoid-curve");
  const frame = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  ["x", "y", "width", "height"].forEach((name, i) => frame.setAttribute(name, String(panel[i])));
  frame.setAttribute("viewBox", panel.join(" "));
  frame.append(drawn?.firstElementChild?.cloneNode() ?? "");
  drawn?.after(frame);
  return frame.firstElementChild;
}

/** @param {HTMLElement} figure */
function startSigmoid(figure) {
  /** @type {Sigmoid} */
  const { link, drawn, start, decimals, likelihood, course, bottom, top, panel } = JSON.parse(figure.dataset.numbers ?? "");
  const curve = copyCurve(figure, panel);
  // A slider rounds to its steps, so the coefficients are kept apart from it.
  let coefficients = [...start];
  const sliders = wireControls(figure, (moved) => {
    coefficients[moved] = Number(sliders[moved].value);
    show();
  });

  /** @returns {void} */
  function show() {
    const [intercept, slope] = coefficients;
    const points = course.map(([left, term]) => [left, bottom + (top - bottom) * inverseLinks[link](intercept + slope * term)]);
    curve?.setAttribute("d", `M${points.join(" ")}`);
    const shown = coefficients.map((value, i) => fixed(value, decimals[i]));
    sliders.forEach((slider, i) => showValue(slider, shown[i]));
    figure.querySelector(".sigmoid-equation b")?.replaceChildren(shown.join(" + ").replace("+ −", "− "));
    if (likelihood) showLikelihood(likelihood);
  }

  /** @param {Likelihood} likelihood */
  function showLikelihood(likelihood) {
    const loss = logLikelihood(link, likelihood, drawn) - logLikelihood(link, likelihood, coefficients);
    const isAtMaximum = coefficients.every((value, i) => value === drawn[i]);
    const isVast = loss >= 1e9;
    const below = isVast ? "far" : loss < 0.005 ? "just" : fixed(loss, 2);
    figure.querySelector("output b")?.replaceChildren(isVast ? "< −10⁹" : fixed(likelihood.maximum - loss, 2));
    figure.querySelector("output span")?.replaceChildren(isAtMaximum ? "at the maximum" : `${below} below the maximum`);
  }

  // Sliders that start elsewhere set a puzzle, which the fit would give away.
  figure.classList.toggle("unsolved", String(start) !== String(drawn));
  figure.querySelector(".sigmoid-likelihood button")?.addEventListener("click", () => {
    coefficients = [...drawn];
    figure.classList.remove("unsolved");
    sliders.forEach((slider, i) => (slider.value = String(drawn[i])));
    show();
  });
  show();
}

all(".interactive.sigmoid").forEach(startSigmoid);
