package fitting

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/fitting/printout"
	"report/engine/internal/lang/formula"
	"report/engine/internal/parallel"
	"report/engine/internal/stats"
)

// Wald is Wald's statistic b'V⁻¹b for the hypothesis that some coefficients are all 0, with its degrees of freedom.
// Aliased coefficients are passed over. The statistic is missing where one is infinite, or where V is singular.
func (m *Model) Wald(coefs []int) (chisq float64, df int, err error) {
	// V is scaled to correlations, so that its condition does not depend on the predictors' units.
	const worstCondition = 1e12
	covariance, err := m.covariance()
	if coefs = m.estimable(coefs); err != nil || len(coefs) == 0 {
		return 0, 0, err
	}
	// The scores of G clusters sum to 0, so their sandwich has a rank of G - 1 at most. They do so only as nearly as
	// the fit converged, which hides that from the condition.
	tooMany := m.cluster != nil && len(coefs) >= len(m.Sample.ByCell(m.cluster).AsFactor().Levels)
	var factored mat.Cholesky
	if tooMany || slices.ContainsFunc(coefs, m.separated) || !factored.Factorize(m.correlation(covariance, coefs)) ||
		factored.Cond() > worstCondition {
		return frame.NA, len(coefs), nil
	}
	z := mat.NewVecDense(len(coefs), lists.Map(coefs, func(j int) float64 { return m.coefs[j].Value / m.coefs[j].SE }))
	var solved mat.VecDense
	err = factored.SolveVecTo(&solved, z)
	return mat.Dot(z, &solved), len(coefs), err
}

// correlation gives the correlations of some finite coefficients.
func (m *Model) correlation(covariance [][]float64, coefs []int) *mat.SymDense {
	correlation := mat.NewSymDense(len(coefs), nil)
	for a, i := range coefs {
		for b, j := range coefs[:a+1] {
			correlation.SetSym(a, b, covariance[i][j]/m.coefs[i].SE/m.coefs[j].SE)
		}
	}
	return correlation
}

// JointP tests that some coefficients are all 0, by the method that Estimates uses for each alone. It is missing for
// a model that has no tests.
func (m *Model) JointP(ctx context.Context, coefs []int, how Inference) (float64, error) {
	if coefs = m.estimable(coefs); len(coefs) == 0 || !Has[Uncertain](m) {
		return frame.NA, nil
	}
	if fit, ok := m.Fit.(Penalised); ok && !how.Wald() {
		chisq, err := fit.PenalisedTest(ctx, coefs)
		return stats.Pchisq(chisq, float64(len(coefs)), stats.Upper), err
	}
	row, err := m.waldRow(coefs)
	return row.p(m.UsualWald()), err
}

// UsualWald gives the form of a joint Wald test that agrees with the model's test of one coefficient.
func (m *Model) UsualWald() Test {
	if m.Reference().TestDF != 0 {
		return F
	}
	return Chisq
}

// waldRow is one joint test.
type waldRow struct{ chisq, df, residualDF float64 }

func (m *Model) waldRow(coefs []int) (waldRow, error) {
	chisq, df, err := m.Wald(coefs)
	row := waldRow{chisq, float64(df), m.Reference().TestDF}
	if row.residualDF == 0 {
		row.residualDF = float64(m.about.DFResidual)
	}
	return row, err
}

func (r waldRow) statistic(test Test) float64 {
	switch {
	case r.df == 0:
		return frame.NA
	case test == F:
		return r.chisq / r.df
	}
	return r.chisq
}

func (r waldRow) p(test Test) float64 {
	if test == F {
		return OrNA(stats.Pf(r.statistic(F), r.df, r.residualDF, stats.Upper))
	}
	return OrNA(stats.Pchisq(r.statistic(Chisq), r.df, stats.Upper))
}

// addWald adds the statistics and their p-values, and gives the notes that explain them.
func (t *testTable) addWald(m *Model, test Test, rows []waldRow, chisqP string) []string {
	names := [2]string{"Chisq", chisqP}
	if test == F {
		names = [2]string{"F", "Pr(>F)"}
	}
	t.add(names[0], printout.Statistic, lists.Map(rows, func(r waldRow) float64 { return r.statistic(test) }))
	t.add(names[1], printout.PValue, lists.Map(rows, func(r waldRow) float64 { return r.p(test) }))
	notes := append(m.RowNotes(), "Wald tests.", m.about.Estimator)
	if slices.ContainsFunc(rows, func(r waldRow) bool { return r.df > 0 && math.IsNaN(r.chisq) }) {
		notes = append(notes, "There is no test where an estimate is infinite, or where the covariance is singular, "+
			"as it is with too few clusters.")
	}
	return notes
}

// waldTerms is the table of drop1 or anova for a model with robust errors, whose likelihood would take no account of
// the clusters, the weights or the design.
func (m *Model) waldTerms(title string, terms []Term, rows []waldRow, test Test) (*frame.Frame, error) {
	if test == NoTest {
		return nil, fmt.Errorf("%s has robust errors, so its deviance and AIC cannot rank its terms; "+
			"leave `test` out for Wald tests", m.Name)
	}
	if test == DefaultTest {
		test = m.UsualWald()
	}
	t := &testTable{terms: termNames(terms), heading: title + "\n\nModel:\n" + printout.Wrap(m.Formula()) + "\n"}
	t.add("Df", printout.Plain, lists.Map(rows, func(r waldRow) float64 { return r.df }))
	notes := t.addWald(m, test, rows, "Pr(>Chi)")
	return t.frame(notes), nil
}

func (m *Model) dropByWald(terms []Term, test Test) (*frame.Frame, error) {
	rows := make([]waldRow, len(terms))
	for i, term := range terms {
		var err error
		if rows[i], err = m.waldRow(term.Columns); err != nil {
			return nil, err
		}
	}
	return m.waldTerms("Wald tests of single terms", terms, rows, test)
}

// anovaByWald tests each term in the model that ends with it.
func (m *Model) anovaByWald(ctx context.Context, test Test) (*frame.Frame, error) {
	last := func(ctx context.Context, i int) (waldRow, error) {
		upTo, err := m.fit(ctx, m.formula.With(m.formula.Terms[:i+1]))
		if err != nil {
			return waldRow{}, err
		}
		return upTo.waldRow(upTo.Terms()[i].Columns)
	}
	rows, err := parallel.Map(ctx, "testing terms", lists.UpTo(len(m.formula.Terms)), last)
	if err != nil {
		return nil, err
	}
	return m.waldTerms("Wald tests of terms added sequentially (first to last)", m.Terms(), rows, test)
}

// WaldTest tests each of some nested models against the one before it, with lmtest's columns. Each test uses the
// covariance of the larger of its two models. One model alone is tested against the model with no terms.
func WaldTest(ctx context.Context, models []*Model, test Test) (*frame.Frame, error) {
	if test == NoTest {
		return nil, errors.New(`a Wald test is "Chisq" or "F"`)
	}
	models, err := nestedSeries(ctx, models)
	if err != nil {
		return nil, err
	}
	largest := largestOf(models)
	if test == DefaultTest {
		test = largest.UsualWald()
	}
	rows, dfs := []waldRow{{}}, []float64{frame.NA}
	for i, large := range models[1:] {
		small, sign := models[i], 1.0
		if len(small.coefs) > len(large.coefs) {
			small, large, sign = large, small, -1
		}
		if small.Reference().Robust && !large.Reference().Robust {
			return nil, fmt.Errorf("the test takes its errors from the larger model, %s, and only %s has robust ones; "+
				"give both the same `vcov` and `cluster`", large.Name, small.Name)
		}
		if small.parameters()-small.Rank() != large.parameters()-large.Rank() {
			return nil, fmt.Errorf("%s and %s differ in more than their coefficients, which are all that a Wald test "+
				"compares", small.Name, large.Name)
		}
		tested, err := large.beyond(small, "models by a Wald test")
		if err != nil {
			return nil, err
		}
		row, err := large.waldRow(tested)
		if err != nil {
			return nil, err
		}
		rows, dfs = append(rows, row), append(dfs, sign*row.df)
	}
	t := comparison("Wald test", models)
	t.add("Res.Df", printout.Plain, lists.Map(models, func(m *Model) float64 { return float64(m.about.DFResidual) }))
	t.add("Df", printout.Plain, dfs)
	notes := t.addWald(largest, test, rows, "Pr(>Chisq)")
	return t.frame(notes), nil
}

// Without fits the model without the named terms, on the same rows.
func (m *Model) Without(ctx context.Context, names []string) (*Model, error) {
	known := termNames(m.Terms())
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, diag.Unknown(diag.Pos{}, "term", name, known)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(m.formula.Terms), func(t formula.Term) bool {
		return slices.Contains(names, t.Label())
	})
	return m.fit(ctx, m.formula.With(kept))
}

// anyRobust gives the first of the models that has robust errors, or nil.
func anyRobust(models []*Model) *Model {
	for _, m := range models {
		if m.Reference().Robust {
			return m
		}
	}
	return nil
}

// notByLikelihood refuses something that would take a robust model's likelihood at its word.
func (m *Model) notByLikelihood(what, instead string) error {
	return fmt.Errorf("%s has robust errors, for its clusters, weights, design or `vcov`, and %s would ignore them; %s",
		m.Name, what, instead)
}
