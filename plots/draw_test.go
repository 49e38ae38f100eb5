package plots

import (
	"cmp"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/frame"
	"report/plots/svg"
)

func TestSizeDoesNotFollowTheData(t *testing.T) {
	for name, layer := range crowdedLayers(30_000) {
		drawing, err := plotOf(layer).Draw(t.Context())
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if _, err := parse(drawing.SVG); err != nil || len(drawing.SVG) > MaxBytes {
			t.Errorf("%s: %d bytes, %v", name, len(drawing.SVG), err)
		}
	}
}

func TestALonePointSurvivesACrowd(t *testing.T) {
	layer := crowdedLayers(30_000)["point"]
	layer.Data[X].Numbers[123], layer.Data[Y].Numbers[123] = 100, 100
	// The axes end 4% beyond the outlier, in the top right corner.
	found := false
	for _, e := range must(parse(source(plotOf(layer)))) {
		for move := range strings.SplitSeq(e.attributes["d"], "M") {
			x, y, _ := strings.Cut(strings.TrimSuffix(move, "h0"), " ")
			found = found || strings.HasSuffix(move, "h0") &&
				must(strconv.ParseFloat(x, 64)) > 630 && must(strconv.ParseFloat(y, 64)) < 40
		}
	}
	if !found {
		t.Error("the outlier is not drawn")
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = `</text><b x="1">&'`
	levels := frame.Texts(hostile, "\x00\xff\uffff")
	p := plotOf(Layer{Geom: Text{}, Data: data{X: levels, Y: frame.Doubles(1, 2), Label: levels, Facet: levels}})
	p.Title = svg.Plain(hostile)
	picture := source(p)
	elements := must(parse(picture))
	if !strings.Contains(elements[0].attributes["aria-label"], hostile) || !slices.Contains(texts(picture), hostile) {
		t.Error(picture)
	}
	for _, e := range elements {
		isPlain := slices.Contains([]string{"svg", "g", "path", "text"}, e.name)
		if !isPlain || e.attributes["style"]+e.attributes["id"] != "" {
			t.Errorf("unexpected %v", e)
		}
	}
}

func TestAwkwardNumbersGiveAFigureOrAnError(t *testing.T) {
	extremes := []float64{0, 1, -1, 1e-310, 1e308, -1e308, math.NaN(), math.Inf(1), math.Inf(-1)}
	awkward := rapid.OneOf(rapid.SampledFrom(extremes), rapid.Float64Range(-5, 5))
	names := slices.Sorted(maps.Keys(crowdedLayers(1)))
	law.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 6).Draw(t, "rows")
		layer := crowdedLayers(n)[rapid.SampledFrom(names).Draw(t, "layer")]
		for a, v := range layer.Data {
			if v != nil && !v.Coded() {
				layer.Data[a] = frame.Doubles(rapid.SliceOfN(awkward, n, n).Draw(t, Aesthetic(a).String())...)
			}
		}
		p := plotOf(layer)
		for _, a := range []Aesthetic{X, Y} {
			p.Scales[a].Log = rapid.IntRange(0, 3).Draw(t, "log") == 0
			p.Scales[a].Reverse = rapid.Bool().Draw(t, "reverse")
		}
		p.Facet.FreeX = rapid.Bool().Draw(t, "free")
		drawing, err := p.Draw(t.Context())
		if err != nil {
			return
		}
		for _, e := range must(parse(drawing.SVG)) {
			places := e.attributes["d"] + " " + e.attributes["x"] + " " + e.attributes["y"]
			for _, place := range strings.FieldsFunc(places, func(r rune) bool { return r == ' ' || r >= 'A' }) {
				if x, err := strconv.ParseFloat(place, 64); err != nil || math.Abs(x) > 1000 {
					t.Fatalf("%s is no place in the picture: %v", place, e)
				}
			}
		}
	})
}

func TestWhatIsNotDrawnIsStated(t *testing.T) {
	for want, layer := range map[string]Layer{
		"No data": {Geom: Point{}, Data: data{X: frame.Doubles(), Y: frame.Doubles()}},
		"2 rows with missing or infinite values are not shown.": {
			Geom: Point{}, Data: data{X: frame.Doubles(1, 2, math.Inf(1)), Y: frame.Doubles(1, frame.NA, 1)},
		},
		"NA": {Geom: Bar{}, Data: data{X: frame.Texts("a").Take([]int32{0, -1})}},
		"Shading shows the density of 9,000 points.": crowdedLayers(9000)["point"],
	} {
		if got := texts(source(plotOf(layer))); !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

func TestLongLevelsStayInsideAndApart(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		phrase := rapid.StringMatching(`[A-Za-z]{1,18}( [a-z]{1,12}){0,6}`)
		names := rapid.SliceOfNDistinct(phrase, 1, 30, rapid.ID).Draw(t, "levels")
		var layer Layer
		layer.Geom, layer.Data[rapid.SampledFrom([]Aesthetic{X, Y}).Draw(t, "axis")] = Bar{}, frame.Texts(names...)
		layer.Data[Fill] = frame.Texts(names...)
		p := plotOf(layer)
		p.Width = rapid.SampledFrom([]float64{350, 0}).Draw(t, "width")
		elements := must(parse(source(p)))
		number := func(e *element, name string) vg.Length {
			x, _ := strconv.ParseFloat(strings.TrimSuffix(e.attributes[name], "em"), 64)
			return vg.Length(x)
		}
		var boxes []vg.Rectangle
		for _, e := range elements {
			class := e.attributes["class"]
			if e.name != "text" || e.attributes["transform"] != "" || strings.Contains(class, "on-screen") {
				continue
			}
			em := svg.Em * vg.Length(cmp.Or(float64(number(e, "font-size")), 1))
			if p.Width == 0 && !strings.Contains(class, "steady") {
				em *= 1.25 // as on a phone
			}
			width := svg.Plain(e.text).Width(em)
			left := number(e, "x") - width*map[string]vg.Length{"middle": 0.5, "end": 1}[e.attributes["text-anchor"]]
			base := number(e, "y") + number(e, "dy")*em
			box := vg.Rectangle{Min: vg.Point{X: 1, Y: -0.65 * em}, Max: vg.Point{X: width - 1}}
			box = box.Add(vg.Point{X: left, Y: base})
			right, bottom := number(elements[0], "width"), number(elements[0], "height")
			if box.Min.X < 0 || box.Min.Y < 0 || box.Max.X > right || box.Max.Y > bottom {
				t.Fatalf("%q is clipped: %v", e.text, box)
			}
			if slices.ContainsFunc(boxes, func(other vg.Rectangle) bool { return overlap(box, other) }) {
				t.Fatalf("%q overlaps another label", e.text)
			}
			boxes = append(boxes, box)
		}
	})
}

func TestJitterIsSeeded(t *testing.T) {
	layer := crowdedLayers(50)["jitter"]
	first, again := source(plotOf(layer)), source(plotOf(layer))
	layer.Position.Seed = 2
	if first != again || first == source(plotOf(layer)) {
		t.Error("the scatter does not follow the seed")
	}
}

func TestStyleSheetHasThePalette(t *testing.T) {
	css := string(must(os.ReadFile("../templates/plots.css")))
	for i := range tones {
		class := tone(i, tones).Class
		if !regexp.MustCompile(`\.` + class + ` \{.* color: light-dark\(`).MatchString(css) {
			t.Errorf("%s has no colours", class)
		}
	}
}

func TestColorsAreRs(t *testing.T) {
	// From R's col2rgb.
	for name, want := range map[string]string{
		"steelblue": "#4682b4", "gray40": "#666666", "grey": "#bebebe", "Dark Red": "#8b0000", "red3": "#cd0000",
		"dodgerblue4": "#104e8b", "#0aF": "#00aaff",
	} {
		if paint, ok := ParseColor(name); !ok || paint.Hex() != want {
			t.Errorf("%s is %s, want %s", name, paint.Hex(), want)
		}
	}
	for _, name := range []string{"", "#12", "gray101", "red5", `red" x="`} {
		if _, ok := ParseColor(name); ok {
			t.Errorf("%q is taken for a colour", name)
		}
	}
}

func BenchmarkLayers(b *testing.B) {
	for _, rows := range []int{500, 1_000_000} {
		layers := crowdedLayers(rows)
		for _, name := range slices.Sorted(maps.Keys(layers)) {
			b.Run(name+"/"+strconv.Itoa(rows), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(float64(len(source(plotOf(layers[name])))), "svg-bytes")
				}
			})
		}
	}
}
