package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting/design"
	"report/engine/internal/lang/expr"
)

// dial is a calculator's control for one predictor: a list of categories, or a slider over amounts.
type dial struct {
	name, label string
	values      *frame.Vector
	start       int
	isList      bool
	low, high   float64 // of the amounts in the rows used
}

// newDial offers the categories that the rows used have or, of an amount, up to so many round values within their
// range. The author may give one value to start at, or several to offer.
func newDial(m fitted, input string, given *expr.Node, env expr.Env, positions float64) (d dial, err error) {
	column := m.Data().Get(input)
	d = dial{name: input, label: input}
	if column.Label != "" {
		d.label = variableWords(column.Label).ready.String()
	}
	if isCategory(m.Model, input) {
		d.values, err = m.Groups(input)
		d.isList = err == nil // and not a measurement that the formula cuts into groups
	}
	wanted := m.Typical(input)
	if !d.isList {
		amounts := countedAmounts(column.Numbers, m.Weights())
		if len(amounts) == 0 {
			return d, fmt.Errorf("no row that has any weight in %s has a value of %s", m.Name, input)
		}
		wanted = frame.Doubles(stat.Mean(amounts, nil))
		slices.Sort(amounts)
		d.low, d.high = amounts[0], amounts[len(amounts)-1]
		values := d.roundValues(slices.Compact(amounts), positions)
		d.values = &frame.Vector{Kind: max(column.Kind, frame.Double), Numbers: values}
	}
	if given != nil {
		chosen, err := env.EvalVector(given)
		if err == nil {
			err = d.take(chosen)
		}
		if err != nil {
			return d, diag.At(given.Pos, err)
		}
		if chosen.Len() == 1 {
			wanted = chosen
		}
	}
	if d.isList {
		d.start = max(0, int(frame.Match(wanted, d.values)[0]))
	} else {
		d.start = floats.NearestIdx(d.values.Numbers, wanted.Numbers[0])
	}
	return d, nil
}

// countedAmounts leaves out rows with no weight or no trials, of which the model has learnt nothing.
func countedAmounts(column, weights []float64) (amounts []float64) {
	for row, x := range column {
		if weights[row] > 0 && number.IsFinite(x) {
			amounts = append(amounts, x)
		}
	}
	return amounts
}

// take adds one value of the author's to those on offer, or puts several in their place.
func (d *dial) take(chosen *frame.Vector) error {
	if d.isList {
		places := frame.Match(chosen, d.values)
		if len(places) == 0 || slices.Contains(places, frame.NACode) {
			return fmt.Errorf("in the model's rows, %s is one of %s", d.name, design.Listed(d.labels()))
		}
		if len(places) > 1 {
			d.values = d.values.Take(places)
		}
		return nil
	}
	if chosen.Coded() || chosen.Len() == 0 || slices.ContainsFunc(chosen.Numbers, d.isOutside) {
		ends := &frame.Vector{Kind: d.values.Kind, Numbers: []float64{d.low, d.high}}
		return fmt.Errorf("a calculator stays within the model's rows, where %s is from %s to %s",
			d.name, ends.String(0), ends.String(1))
	}
	values := lists.Map(chosen.Numbers, asShown)
	if len(values) == 1 {
		values = append(values, d.values.Numbers...)
	}
	slices.Sort(values)
	d.values = &frame.Vector{Kind: d.values.Kind, Numbers: slices.Compact(values)}
	return nil
}

// asShown rounds away the noise of arithmetic, so that a value is the number that its label reads as.
func asShown(x float64) float64 {
	shown, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64)
	return shown
}

func (d *dial) isOutside(x float64) bool {
	return !(asShown(x) >= asShown(d.low) && asShown(x) <= asShown(d.high))
}

// roundValues gives the multiples of a round step that lie within the range of the amounts, which are sorted and
// distinct. The step is a power of ten, unless that leaves too few.
func (d *dial) roundValues(amounts []float64, most float64) (values []float64) {
	if asShown(d.low) == asShown(d.high) {
		return []float64{asShown(d.low)}
	}
	span := d.high - d.low
	step := math.Pow10(int(math.Ceil(number.Log10(span / most))))
	if fewest := min(most/2.5, 40); span/step < fewest {
		step, _ = roundStep(span / fewest)
	}
	if !slices.ContainsFunc(amounts, func(x float64) bool { return x != math.Trunc(x) }) {
		step = max(step, 1)
	}
	for i := range int(span/step) + 3 {
		values = append(values, asShown((math.Floor(d.low/step)+float64(i))*step))
	}
	// A crowd is a tenth of the amounts at 400 positions, and more than there are at 40, where size matters most. It is
	// never under ten, so whole numbers keep whole steps.
	crowd := max(10, len(amounts)*40/int(most))
	values = append(values, finerValues(amounts, step, crowd)...)
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), d.isOutside)
}

// finerValues cuts into tenths each step that passes over a crowd of amounts. A skewed measurement such as CRP may have
// a quarter of its values below the first multiple of a step that suits its range.
func finerValues(amounts []float64, step float64, crowd int) (values []float64) {
	for len(amounts) > crowd {
		multiple := math.Floor(amounts[0] / step)
		passed, _ := slices.BinarySearch(amounts, (multiple+1)*step)
		if passed > crowd {
			for tenth := range 10 {
				values = append(values, asShown((10*multiple+float64(tenth))*step/10))
			}
			values = append(values, finerValues(amounts[:passed], step/10, crowd)...)
		}
		amounts = amounts[max(passed, 1):]
	}
	return values
}

// first gives the value at which the dial starts, as an author would type it.
func (d dial) first() *frame.Vector {
	if d.values.Coded() {
		return frame.Texts(d.values.String(d.start))
	}
	return &frame.Vector{Kind: d.values.Kind, Numbers: []float64{d.values.Numbers[d.start]}}
}

// labels shows amounts to the decimals of their step, and any that lies between steps in full.
func (d dial) labels() []string {
	if d.isList || d.values.Kind != frame.Double {
		return lists.Map(lists.UpTo(d.values.Len()), d.values.String)
	}
	decimalsOf := func(x float64) int {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
		return len(fraction)
	}
	all := slices.Sorted(slices.Values(lists.Map(d.values.Numbers, decimalsOf)))
	usual := all[max(0, len(all)-2)]
	return lists.Map(d.values.Numbers, func(x float64) string {
		shown := fixedText(x, max(usual, decimalsOf(x)))
		if math.Abs(x) < 10_000 { // it may be a year
			return number.Ungrouped(shown)
		}
		return shown
	})
}

// sliderLabels is labels for the script, which finds those of a list in the page.
func (d dial) sliderLabels() []string {
	if d.isList {
		return nil
	}
	return d.labels()
}

func (d dial) html() string {
	labels := d.labels()
	if d.isList {
		return control(d.label, labels[d.start], selectInput(d.label, labels, d.start))
	}
	return control(d.label, labels[d.start], rangeInput(d.label, 0, float64(len(labels)-1), 1, float64(d.start)))
}
