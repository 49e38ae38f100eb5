package templates

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"strings"
	"sync"
)

//go:embed *.html *.css *.js fonts/*.woff2 fonts/*.txt
var files embed.FS

// assets lists each style sheet and script with the markup that needs it. Text
// cannot be taken for markup, since its < and " are escaped.
var assets = []struct {
	neededBy string
	content  func() []byte
	isScript bool
}{
	{"", file("page.css"), false},
	{"", file("page.js"), true},
	{`<div class="table-wrap"`, file("tables.css"), false},
	{` data-r="`, file("chunks.css"), false},
	{`<svg`, file("plots.css"), false},
	{`<div class="roc"`, file("roc.js"), true},
	{`<div class="interactive `, file("controls.css"), false},
	{`<div class="interactive `, file("controls.js"), true},
	{`<div class="interactive sigmoid"`, file("sigmoid.js"), true},
	{`<div class="interactive calculator"`, file("calculator.js"), true},
	{`<math`, file("math.css"), false},
	{`<main class="deck"`, file("slides.css"), false},
	{`<div class="course-search"`, file("search.css"), false},
	{`<div class="course-search"`, file("search.js"), true},
	{`<body class="pandoc"`, file("pandoc.css"), false},
	{`<main class="deck"`, file("fit.js"), true},
	{`<main class="deck"`, file("slides.js"), true},
	{`<main class="deck"`, file("speaker.js"), true},
	{`<main class="deck"`, file("remote.js"), true},
}

func file(name string) func() []byte {
	return sync.OnceValue(func() []byte {
		content, _ := files.ReadFile(name) // embedded, so it is there
		return content
	})
}

func assetsFor(content []byte, p *Page) (styles, scripts [][]byte) {
	for _, asset := range assets {
		switch {
		case !bytes.Contains(content, []byte(asset.neededBy)):
		case asset.isScript:
			scripts = append(scripts, asset.content())
		default:
			styles = append(styles, asset.content())
		}
	}
	styles = append(styles, mathFont(content)...)
	if p.Script != "" {
		scripts = append(scripts, []byte(p.Script))
	}
	return append(styles, []byte(p.Theme.css()+p.Style)), scripts
}

// policy gives the Content-Security-Policy: no request at all, and no script but these.
func policy(scripts [][]byte, mayCallServer bool) string {
	var rules strings.Builder
	rules.WriteString("default-src 'none'; base-uri 'none'; form-action 'none'; ")
	rules.WriteString("img-src data:; font-src data:; style-src 'unsafe-inline'; script-src")
	for _, script := range scripts {
		hash := sha256.Sum256(script)
		rules.WriteString(" 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'")
	}
	if mayCallServer {
		rules.WriteString("; connect-src 'self'")
	}
	return rules.String()
}

// FigureStyle gives the CSS that a figure needs on a light page that is not ours.
func FigureStyle() string {
	return ".plot-frame, .plot-panels, .roc, .interactive { color-scheme: light; --paper: white; --wash: #f4f4f4; " +
		"--rule: #ddd; --ink: #222; --muted: #555; --accent: #17598f; --sans: sans-serif; }\n" +
		string(file("plots.css")()) + string(file("controls.css")())
}
