package script

import (
	"cmp"
	"strings"

	"report/engine/internal/lang/rcode"
)

// addHelpers defines the functions that are new. One that has the name of a
// document's value takes another, since in R the value would replace it.
func (s *Script) addHelpers(p *Passage, sources []string) {
	var added []string
	for _, source := range sources {
		for _, function := range statements(source) {
			if !s.isNew("function", function) {
				continue
			}
			added = append(added, function)
			if _, name := firstWord(function); s.Names.Get(name) != nil {
				other := name + "_of"
				for s.Names.Get(other) != nil {
					other += "_"
				}
				s.renamed[name] = other
			}
		}
	}
	for _, function := range added {
		if at, name := firstWord(function); s.renamed[name] != "" {
			function = function[:at] + s.renamed[name] + function[at+len(name):]
		}
		p.Helpers = append(p.Helpers, s.withRenamedCalls(function))
	}
}

func firstWord(code string) (at int, word string) {
	for at, word := range rcode.Words(code) {
		return at, word
	}
	return 0, ""
}

// statements splits source at the margin, keeping a comment with what follows it.
func statements(source string) []string {
	var parts []string
	hasCode := true
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if hasCode && !strings.ContainsAny(line[:1], " })") || parts == nil {
			parts = append(parts, "")
		}
		parts[len(parts)-1] += line
		hasCode = line[0] != '#'
	}
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

func (s *Script) withRenamedCalls(code string) string {
	var changed strings.Builder
	done := 0
	for at, word := range rcode.Words(code) {
		if other := s.renamed[word]; other != "" && strings.HasPrefix(code[at+len(word):], "(") {
			changed.WriteString(code[done:at] + other)
			done = at + len(word)
		}
	}
	return changed.String() + code[done:]
}

// Function gives the name under which the script has defined a function.
func (s *Script) Function(name string) string { return cmp.Or(s.renamed[name], name) }

// withoutPrefixes leaves out `package::` where that package is attached.
func (s *Script) withoutPrefixes(code string) string {
	var changed strings.Builder
	done := 0
	for at, word := range rcode.Words(code) {
		if s.has("package", word) && strings.HasPrefix(code[at+len(word):], "::") {
			changed.WriteString(code[done:at])
			done = at + len(word+"::")
		}
	}
	return changed.String() + code[done:]
}
