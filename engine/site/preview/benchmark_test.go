package preview

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkSaveToPage times lessons from a save until a listener has the new page.
func BenchmarkSaveToPage(b *testing.B) {
	course := os.DirFS("../../../lectures")
	for _, name := range []string{"clinical", "introduction", "lab", "evaluation", "confounding"} {
		lesson, page := name+"/"+name+".md", name+"/"+name+".html"
		b.Run(name, func(b *testing.B) {
			s := &previewed{TB: b, folder: b.TempDir()}
			s.check(os.CopyFS(s.folder, course))
			text, err := os.ReadFile(filepath.Join(s.folder, lesson))
			s.check(err)
			s.serve(".")
			next := s.versions(page)
			next()
			for i := 0; b.Loop(); i++ {
				added := fmt.Sprintf("Edit number %d.", i)
				s.save(lesson, string(text)+"\n"+added)
				next()
				s.await(page, added)
			}
		})
	}
}

// BenchmarkLongCourse times a save of one lesson among many, seen from its own page and from the index.
func BenchmarkLongCourse(b *testing.B) {
	for _, lessons := range []int{200, 2000} {
		for _, page := range []string{"0.html", "index.html"} {
			b.Run(fmt.Sprint(page, "/", lessons), func(b *testing.B) {
				files := map[string]string{"course.yaml": "lessons:\n"}
				for i := range lessons {
					files[fmt.Sprint(i, ".md")] = "A lesson."
					files["course.yaml"] += fmt.Sprintf("  - %d.md\n", i)
				}
				s := start(b, ".", files)
				next := s.versions(page)
				next()
				for i := 0; b.Loop(); i++ {
					s.save("0.md", fmt.Sprint("Edit number ", i))
					next()
				}
			})
		}
	}
}
