package tex

import "strings"

func addAccents(add adder) {
	for name, mark := range map[string]string{
		`\hat`: "ˆ", `\tilde`: "˜", `\bar`: "¯", `\dot`: "˙", `\ddot`: "¨", `\check`: "ˇ", `\breve`: "˘",
		`\acute`: "´", `\grave`: "`", `\mathring`: "˚", `\vec`: "\u20D7",
	} {
		add(accent(mark, false), name)
	}
	add(accent("ˆ", true), `\widehat`)
	add(accent("˜", true), `\widetilde`)
	add(accent("→", true), `\overrightarrow`)
	add(accent("←", true), `\overleftarrow`)
	add(boxIn("tex-overline"), `\overline`)
	add(boxIn("tex-underline"), `\underline`)
	add(brace("mover", accentAttribute+` class="tex-overbrace"`, "⏞"), `\overbrace`)
	add(brace("munder", ` accentunder="true" class="tex-underbrace"`, "⏟"), `\underbrace`)
	add(stack("mover"), `\overset`, `\stackrel`)
	add(stack("munder"), `\underset`)
	add(labelledArrow("→"), `\xrightarrow`)
	add(labelledArrow("←"), `\xleftarrow`)
	add(labelledArrow("⇒"), `\xRightarrow`)
	add(labelledArrow("↔"), `\xleftrightarrow`)
}

const accentAttribute = ` accent="true"`

func accent(mark string, wide bool) command {
	return func(p *parser, t token) *node {
		base := p.argument(t)
		if wide {
			return element("mover", accentAttribute, base, sign(mark, ordinary, ` stretchy="true"`))
		}
		return element("mover", accentAttribute, base, sign(mark, ordinary, ` stretchy="false"`+lean(base.alone())))
	}
}

// lean moves an accent to the right, over the top of an italic letter.
func lean(base *node) string {
	switch {
	case base.tag != "mi" || !base.slants():
		return ""
	case strings.ContainsAny(base.text, "ACEFGJKSUVXYdfjβδζθξψ"):
		return ` class="tex-lean2"`
	}
	return ` class="tex-lean1"`
}

// brace makes \underbrace or \overbrace, whose script becomes its label.
func brace(tag, attributes, mark string) command {
	return func(p *parser, t token) *node {
		n := element(tag, attributes, row(p.argument(t)), sign(mark, ordinary, ` stretchy="true"`))
		n.limits = stacked
		return n
	}
}

// stack makes \overset or \underset, which keep the spacing of a relation.
func stack(tag string) command {
	return func(p *parser, t token) *node {
		note := p.argument(t)
		base := p.argument(t).alone()
		n := element(tag, "", base, note)
		if t.text == `\stackrel` {
			return n.as(relation)
		}
		return n.as(base.class)
	}
}

func labelledArrow(arrow string) command {
	return func(p *parser, t token) *node {
		padded := func(label *node) *node {
			if label == nil {
				return nil
			}
			return row(space(0.5), label, space(0.5))
		}
		base := sign(arrow, ordinary, ` stretchy="true"`)
		base.limits = stacked
		// Alone in a row, the arrow would be stretched to the row's height and not to its label.
		return row(attach(base, padded(p.option(t)), padded(p.argument(t))), &node{tag: "mi"}).as(relation)
	}
}
