package site

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkCourse gives the time for one lesson, which should not grow with their number.
func BenchmarkCourse(b *testing.B) {
	kinds := []struct{ extension, text string }{
		{"md", "---\ntitle: Lesson OWN\n---\n## Sums\n\nIt is {{ NEXT + 1 }}.\n"},
		{"qmd", "# Chapter OWN\n\n## Sums {#sec-OWN}\n\nSee @sec-NEXT.\n"},
	}
	for _, kind := range kinds {
		for _, lessons := range []int{200, 2000} {
			b.Run(fmt.Sprint(kind.extension, "/", lessons), func(b *testing.B) {
				files := map[string]string{"course.yaml": "title: Long\nlessons:\n"}
				for i := range lessons {
					name := fmt.Sprint(i, ".", kind.extension)
					numbers := strings.NewReplacer("OWN", fmt.Sprint(i), "NEXT", fmt.Sprint((i+1)%lessons))
					files[name] = numbers.Replace(kind.text)
					files["course.yaml"] += "  - " + name + "\n"
				}
				benchmarkBuild(b, files, lessons)
			})
		}
	}
}

func BenchmarkBatch(b *testing.B) {
	const reports = 2000
	var roster strings.Builder
	for i := range reports {
		fmt.Fprintln(&roster, i)
	}
	benchmarkBuild(b, map[string]string{
		"each.csv": "k\n" + roster.String(),
		"a.md":     "---\ntitle: Report {{ k }}\nparams: {k: 0}\neach: each.csv\n---\n## Sums\n\nIt is {{ k + 1 }}.\n",
	}, reports)
}

func benchmarkBuild(b *testing.B, files map[string]string, pages int) {
	folder := b.TempDir()
	writeFiles(b, folder, files)
	for b.Loop() {
		if summary := buildTo(b, Request{Paths: []string{folder}}, Run{Output: b.TempDir()}); summary.Failed > 0 {
			b.Fatal(summary.Lines())
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*pages), "µs/page")
}
