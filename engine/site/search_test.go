package site

import (
	"os"
	"path/filepath"
	"reflect"
	"report/templates"
	"strings"
	"testing"
)

func writeFiles(t testing.TB, folder string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if _, err := (Destination{folder, name}).Save([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
}

func buildTo(t testing.TB, request Request, run Run) Summary {
	t.Helper()
	var disk Disk
	defer disk.Close()
	plan, err := disk.Plan(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	summary, err := plan.Run(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// course is a folder of lessons, each with a word that only its fuller editions have.
type course struct {
	*testing.T
	folder, site string
}

const courseLessons = "title: C\nlessons: [week/a.md, batch.md, book.qmd"

func newCourse(t *testing.T) course {
	c := course{t, t.TempDir(), t.TempDir()}
	writeFiles(t, c.folder, map[string]string{
		"course.yaml": courseLessons + ", {file: released.md, edition: solutions}, staff.md]\n",
		"week/a.md": "---\ntitle: A\nformat: [page, slides]\n---\n## One\n\n" +
			"OPEN [INLINE]{.solution} <!-- COMMENT -->\n\n" +
			"::: {.solution}\nKEY\n:::\n\n::: {.instructor}\nHINT\n:::\n\n::: {.notes}\nSPOKEN\n:::\n\n" +
			"::: {if=\"format == 'slides'\"}\nPROJECTED\n:::\n",
		"batch.md": "---\nparams: {who: x}\neach: [{who: ann}, {who: bob}]\n---\nFor {{ toupper(who) }}.\n\n" +
			"::: {.solution}\nOWN\n:::\n",
		"book.qmd":    "# Chapter\n\nPRINTED\n\n::: {.content-visible when-profile=\"key\"}\nPROFILED\n:::\n",
		"released.md": "::: {.solution}\nRELEASED\n:::\n",
		"staff.md":    "---\nedition: instructor\n---\n::: {.notes}\nSTAFF\n:::\n",
		"held.md":     "---\ntitle: Held\n---\nHELD\n",
	})
	return c
}

func (c course) build(edition string, run Run) {
	c.Helper()
	run.Output = c.site
	buildTo(c, Request{Paths: []string{c.folder}, Edition: edition}, run)
}

func (c course) read(name string) string {
	c.Helper()
	page, err := os.ReadFile(filepath.Join(c.site, name))
	if err != nil {
		c.Fatal(err)
	}
	return string(page)
}

// expect checks that an index has these of the lessons' words, each once, and no other.
func (c course) expect(name, words string) {
	c.Helper()
	const all = "OPEN INLINE COMMENT KEY HINT SPOKEN PROJECTED ANN BOB OWN PRINTED PROFILED RELEASED STAFF HELD LATER"
	_, body, _ := strings.Cut(c.read(name), "<body")
	body, _, _ = strings.Cut(body, "</main>")
	var found []string
	for word := range strings.FieldsSeq(all) {
		for range strings.Count(body, word) {
			found = append(found, word)
		}
	}
	if got := strings.Join(found, " "); got != words {
		c.Errorf("%s has %q, want %q", name, got, words)
	}
}

func TestEachEditionSearchesItsOwnText(t *testing.T) {
	c := newCourse(t)
	c.build("", Run{})
	c.expect("index.html", "OPEN PROJECTED ANN PRINTED RELEASED")
	c.build(AllEditions, Run{})
	c.expect("index.html", "OPEN PROJECTED ANN PRINTED")
	c.expect("index-solutions.html", "OPEN INLINE KEY PROJECTED ANN OWN PRINTED RELEASED")
	c.expect("index-instructor.html", "OPEN INLINE KEY HINT SPOKEN PROJECTED ANN OWN PRINTED RELEASED STAFF")
	if strings.Contains(c.read("week/a.html")+c.read("week/a-slides.html"), "course-search") {
		t.Error("a lesson pays for the search")
	}
}

func TestAShardWritesTheWholeIndex(t *testing.T) {
	c := newCourse(t)
	c.build("", Run{})
	whole := c.read("index.html")
	c.site = t.TempDir()
	for shard := range 3 {
		c.build("", Run{Shard: shard + 1, Shards: 3})
	}
	if c.read("index.html") != whole {
		t.Error("the shards' index differs")
	}
}

func TestWithdrawnTextLeavesAnIndexThatIsNotBuilt(t *testing.T) {
	c := newCourse(t)
	c.build("", Run{})
	writeFiles(t, c.folder, map[string]string{"course.yaml": courseLessons + ", released.md]\n"})
	c.build("", Run{Shard: 1, Shards: 100})
	c.expect("index.html", "")
	c.build("", Run{})
	c.expect("index.html", "OPEN PROJECTED ANN PRINTED")
}

func TestALessonBuiltAloneAmendsTheIndex(t *testing.T) {
	c := newCourse(t)
	c.build("", Run{})
	writeFiles(t, c.folder, map[string]string{
		"week/a.md": "---\ntitle: A\nformat: [page, slides]\n---\nLATER\n\n::: {.solution}\nOPEN\n:::\n",
	})
	lesson := Request{Paths: []string{filepath.Join(c.folder, "week/a.md")}, Edition: AllEditions}
	buildTo(t, lesson, Run{Output: c.site + "/week/"})
	c.expect("index.html", "ANN PRINTED RELEASED LATER")
	amended := c.read("index.html")
	if c.build("", Run{}); c.read("index.html") != amended {
		t.Error("the amended index differs from one that is built")
	}
}

func TestALessonBuiltAloneTakesItsWithdrawnKeyFromTheSearch(t *testing.T) {
	c := newCourse(t)
	lesson := Request{Paths: []string{filepath.Join(c.folder, "released.md")}}
	c.build(AllEditions, Run{})
	buildTo(t, lesson, Run{Output: c.site})
	c.expect("index.html", "OPEN PROJECTED ANN PRINTED") // which lists only the students' pages

	c.build("", Run{})
	writeFiles(t, c.folder, map[string]string{
		"course.yaml": courseLessons + ", released.md]\n", "released.md": "LATER [RELEASED]{.solution}\n",
	})
	for range 2 {
		if warnings := buildTo(t, lesson, Run{Output: c.site}).Warnings; len(warnings) != 1 {
			t.Errorf("the key is still listed, and the warnings are %v", warnings)
		}
		c.expect("index.html", "OPEN PROJECTED ANN PRINTED LATER")
	}
}

func TestTextIsReadAsItIsShown(t *testing.T) {
	c := course{t, t.TempDir(), t.TempDir()}
	writeFiles(t, c.folder, map[string]string{
		"course.yaml": "title: C\nlessons: [a.md]\n",
		"a.md": "---\ntitle: R & 1 < 2\nauthor: Me\n---\n## Über\n\n" +
			"Un*cut*[^1] $\\frac{p}{1-p} = e^{x_1} \\sqrt{a+b}$\n\n" +
			"| a | b |\n|---|---|\n| 1 | 2 |\n\n[^1]: Noted.\n",
	})
	c.build("", Run{})
	text := templates.ReadText([]byte(c.read("a.html")))
	want := []templates.Passage{
		{Heading: text.Title},
		{ID: "über", Heading: "Über", Lines: []string{"Uncut p/(1−p)=e^x_1√(a+b)", "a b", "1 2"}},
		{ID: "note:1", Lines: []string{"Noted."}},
	}
	if text.Title != "R & 1 < 2" || !reflect.DeepEqual(text.Passages, want) {
		t.Errorf("read %+v", text)
	}
}
