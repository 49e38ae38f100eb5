package figure

import (
	"errors"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
	"report/engine/internal/text/tex"
	"report/plots"
	"report/plots/svg"
)

// chart holds the keys that every plot has.
type chart struct {
	Kind string `key:"kind" doc:"A preset of layers: sigmoid, logit, odds, roc, calibration, effect, forest, residuals, predictions, survival or influence; or calculator."`
	source
	mappings
	Layers   []*layer       `key:"layers" doc:"What to draw, first at the back. Each is a word, or a word with options. Left out, it follows from x and y."`
	Scales   scales         `key:"scales" doc:"Titles, limits, ticks and colours, under x, y, color, fill, shape, linetype or size."`
	Facet    *facet         `key:"facet" doc:"Repeats the plot for each value of an expression."`
	Legend   legendPosition `key:"legend,legend.position" doc:"Where the legends go: top (the default), bottom, left, right or none; or within the panel, top-left, top-right, bottom-left or bottom-right."`
	Panels   []*spec.Node   `key:"panels" doc:"A list of plots, side by side. Each takes from this one the keys that it lacks."`
	Title    *words         `key:"title" doc:"A heading within the figure."`
	Subtitle *words         `key:"subtitle" doc:"A line beneath the title."`
	XLab     *words         `key:"xlab" doc:"Short for the title of the x scale."`
	YLab     *words         `key:"ylab" doc:"Short for the title of the y scale."`
	Alt      *words         `key:"alt" doc:"What a screen reader says. Left out, it is written from the figure's numbers."`
	Width    float64        `key:"width" doc:"In pixels; the usual is 680. A narrower column scales the figure down."`
	Height   float64        `key:"height" doc:"In pixels; the usual is 420, or what the levels and facets need."`
	spec.Shown

	pos      diag.Pos
	square   bool
	remark   string       // said beneath the figure
	labelled *frame.Frame // a model's data, whose labels a preset's own frames lack
	movable  *layer       // the curve of a sigmoid
	band     *layer       // and its band, with a model
	controls controls
	tally    plots.Tally
	tallyInR func(*rcode.Writer) string
	// presetErr is the first failure to parse an expression that a preset wrote.
	presetErr error
}

func (c *chart) keys() *chart { return c }

// checkSize takes a size of up to 20 as inches, as knitr's fig.width is.
func (c *chart) checkSize(body *spec.Node) error {
	const mostInches, pixelsPerInch, least, most = 20, 96, 150, 4000
	for i, size := range []*float64{&c.Width, &c.Height} {
		key := [...]string{"width", "height"}[i]
		if *size <= mostInches {
			*size *= pixelsPerInch
		}
		if body.Get(key) != nil && (*size < least || *size > most) {
			return diag.Errorf(body.Get(key).Pos(),
				"`%s` is from %d to %d pixels, or up to %d inches", key, least, most, mostInches)
		}
	}
	return nil
}

// source is where a plot or a layer gets its rows.
type source struct {
	From  *expr.Node `key:"from,data" doc:"An expression that gives the data."`
	Steps spec.Steps `key:"steps" doc:"Steps that reshape the data first."`
}

// pipe gives the expression for the rows, starting from inherited if there is no `from`.
func (s source) pipe(inherited *expr.Node, env expr.Env) (*expr.Node, error) {
	if s.From != nil {
		inherited = s.From
	}
	if inherited == nil && len(s.Steps) > 0 {
		return nil, diag.Errorf(s.Steps[0].Pos(), "`steps` need a `from` to start with")
	}
	return s.Steps.Pipe(inherited, env.Functions)
}

// words is a label: an author's text with math and inline values, or a preset's finished one.
type words struct {
	text  diag.Text
	ready svg.Label
}

// UnmarshalSpec reads text.
func (w *words) UnmarshalSpec(node *spec.Node) error { return spec.Decode(node, &w.text) }

func plainWords(text string) *words { return &words{ready: svg.Plain(text)} }

func (w *words) fill(host spec.Host) (svg.Label, error) {
	switch {
	case w == nil:
		return nil, nil
	case w.text.Value == "":
		return w.ready, nil
	}
	text, err := host.Label(w.text)
	if err != nil {
		return nil, err
	}
	label, err := typeset(text)
	return label, diag.At(w.text.Pos, err)
}

func fillAll(host spec.Host, all []*words) ([]svg.Label, error) {
	var labels []svg.Label
	var problems []error
	for _, w := range all {
		label, err := w.fill(host)
		labels = append(labels, label)
		problems = append(problems, err)
	}
	return labels, errors.Join(problems...)
}

// typeset reads the $math$ of a label.
func typeset(text string) (svg.Label, error) {
	runs, err := tex.Runs(text)
	label := make(svg.Label, len(runs))
	for i, run := range runs {
		rise := [...]float64{-0.22, 0, 0.38}[run.Shift+1] // of a subscript, plain text and a superscript
		label[i] = svg.Run{Text: run.Text, Italic: run.Italic, Bold: run.Bold, Rise: rise}
	}
	return label, err
}

// variableWords is a variable's label, whose dollar signs may not be math.
func variableWords(text string) *words {
	label, err := typeset(text)
	if err != nil {
		return plainWords(text)
	}
	return &words{ready: label}
}
