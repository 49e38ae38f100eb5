package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// batchOf plans reports that share a file and a model, and each have their own rows.
func batchOf(t *testing.T, reports int) (plan *Plan, output string) {
	folder := t.TempDir()
	document := `---
params: {k: 0}
each: each.csv
data:
  all: {file: d.csv}
  own: {from: all |> mutate(z = x + k)}
models: {shared: {formula: y ~ x, data: all}}
---
Report {{ min(own$z) - 1 }} ends here: {{ odds_ratio(shared, "x") }}, {{ auc(shared) }}.

~~~{plot}
{kind: roc, model: shared}
~~~
`
	each := "k\n"
	for k := range reports {
		each += fmt.Sprintln(k)
	}
	files := map[string]string{"doc.md": document, "each.csv": each, "d.csv": "x,y\n1,0\n2,1\n3,0\n4,1\n5,1\n"}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var disk Disk
	t.Cleanup(disk.Close)
	plan, err := disk.Plan(t.Context(), Request{Paths: []string{folder}})
	if err != nil {
		t.Fatal(err)
	}
	return plan, filepath.Join(folder, "out")
}

// wholePages checks that every file in the folder is the whole of its own report, and counts them.
func wholePages(t *testing.T, folder string) int {
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		page, _ := os.ReadFile(filepath.Join(folder, file.Name()))
		k := strings.TrimSuffix(strings.TrimPrefix(file.Name(), "doc-"), ".html")
		if !strings.Contains(string(page), "Report "+k+" ends") || !strings.HasSuffix(string(page), "</html>\n") {
			t.Errorf("%s is not its whole report", file.Name())
		}
	}
	return len(files)
}

func TestParallelReportsNeverMix(t *testing.T) {
	plan, output := batchOf(t, 60)
	summary, err := plan.Run(t.Context(), Run{Output: output, Jobs: 8})
	if written := wholePages(t, output); err != nil || summary.Failed != 0 || written != 60 {
		t.Errorf("%d pages, %d failures, %v", written, summary.Failed, err)
	}
}

func TestABatchSeesOneVersionOfAFile(t *testing.T) {
	plan, output := batchOf(t, 6)
	summary, err := plan.Run(t.Context(), Run{Output: output, Jobs: 1, Done: func(page Outcome) {
		if page.Finished == 2 {
			newRows := []byte("x,y\n11,0\n12,1\n13,0\n14,1\n15,1\n")
			if err := os.WriteFile(filepath.Join(output, "..", "d.csv"), newRows, 0o666); err != nil {
				t.Error(err)
			}
		}
		if page.Finished > 2 && !strings.Contains(fmt.Sprint(page.Err), "d.csv changed during the build") {
			t.Errorf("report %d: %v", page.Finished, page.Err)
		}
	}})
	if written := wholePages(t, output); err != nil || written != 2 || summary.Failed != 4 {
		t.Errorf("%d pages, %d failures, %v", written, summary.Failed, err)
	}
}

func TestAnInterruptedBatchLeavesWholeFiles(t *testing.T) {
	plan, output := batchOf(t, 200)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	results := filepath.Join(output, "results.json")
	_, err := plan.Run(ctx, Run{Output: output, Jobs: 8, ResultsFile: results, Done: func(page Outcome) {
		if page.Finished == 10 {
			interrupt()
		}
	}})
	if written := wholePages(t, output); !errors.Is(err, context.Canceled) || written < 10 || written > 20 {
		t.Errorf("%d pages, %v", written, err)
	}
}
