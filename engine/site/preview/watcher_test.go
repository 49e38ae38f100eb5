package preview

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFolderIsReplacedByACopy(t *testing.T) {
	ways := map[string]func(folder string) error{
		"moved":   func(folder string) error { return os.Rename(folder, filepath.Join(folder, "../.old")) },
		"removed": os.RemoveAll,
	}
	for _, c := range []struct{ name, home, served, replaced, page string }{
		{"the served folder", ".", "top/course", "top/course", "week/a.html"},
		{"the working folder", "top/course", ".", "top/course", "week/a.html"},
		{"a lesson's folder", ".", "top/course", "top/course/week", "week/a.html"},
		{"the data's folder", ".", "top/course", "top/course/week/data", "week/a.html"},
		{"the document's folder", ".", "top/course/week/a.md", "top/course/week", "a.html"},
		{"a folder further up", ".", "top/course/week/a.md", "top", "a.html"},
	} {
		for way, takeAway := range ways {
			t.Run(c.name+" "+way, func(t *testing.T) {
				s := &previewed{TB: t, folder: t.TempDir(), client: http.Client{Timeout: time.Minute}}
				saveData := func(x int) { s.save("top/course/week/data/d.csv", fmt.Sprintf("x\n%d\n", x)) }
				s.save("top/course/course.yaml", "title: C\nlessons: [week/a.md]\n")
				s.save("top/course/week/a.md", sumOfData)
				saveData(1)
				t.Chdir(filepath.Join(s.folder, c.home))
				s.serveAt(c.served)
				s.await(c.page, "The sum is 1.")

				folder, copied := filepath.Join(s.folder, c.replaced), filepath.Join(s.folder, "copy")
				s.check(os.CopyFS(copied, os.DirFS(folder)))
				s.check(takeAway(folder))
				s.check(os.CopyFS(folder, os.DirFS(copied)))
				for _, x := range []int{22, 333} { // the second needs a watch on the copy
					saveData(x)
					s.await(c.page, fmt.Sprintf("The sum is %d.", x))
				}
			})
		}
	}
}
