package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"report/engine"
	"report/engine/base/limit"
	"report/engine/internal/document/compose"
	"report/engine/internal/document/results"
)

// Stdout is the output that means standard output.
const Stdout = "-"

// Run says how a plan is carried out.
type Run struct {
	Output string    // a file, a folder or Stdout; by default beside each document
	Stdout io.Writer // where Stdout goes
	DryRun bool      // build everything and write nothing
	Strict bool      // a page with a warning fails
	Jobs   int       // pages built at once; by default one for each core
	// Shard, from 1 to Shards, picks every Shards-th report.
	Shard, Shards int
	// Results asks for Summary.Results, and ResultsFile has them written once every page is.
	Results     bool
	ResultsFile string
	// Index adds a page that lists the others, for each edition. The first shard writes it.
	Index bool
	// Done hears of each page as it is finished, one at a time.
	Done func(Outcome)
}

// Outcome is what became of one page.
type Outcome struct {
	Page *Page
	// Path is where it was written, if it was.
	Path      string
	Unchanged bool
	// Withheld counts the blocks that a plain build left out.
	Withheld int
	Warnings []*engine.Problem
	Err      error
	// Finished pages, with this one, of the Total that this run builds.
	Finished, Total int

	// These are for an index.
	listed         []compose.Listed
	withheldParams []string
}

// errStrict fails a page whose only problems are warnings.
var errStrict = errors.New("with --strict, a warning is a failure")

// Run builds the pages. A page that fails does not stop the others: it is counted,
// and passed to Done. The error is for what stops them all.
func (p *Plan) Run(ctx context.Context, run Run) (Summary, error) {
	inputs := p.inputs()
	destinations, err := p.destinations(run.Output, inputs)
	if run.ResultsFile != "" {
		err = errors.Join(err, cmp.Or(inputs.Protect(run.ResultsFile), protectFromResults(run.ResultsFile)),
			refuseAmong(destinations, run.ResultsFile, "the results"))
	}
	var indexes map[string]index
	if run.Index && err == nil {
		indexes, err = p.indexes(run, destinations, inputs)
	}
	if err != nil {
		return Summary{}, err
	}
	r := &runner{
		Run: run, pages: p.Pages, destinations: destinations, indexes: indexes,
		reports: make([]results.Report, len(p.Pages)), outcomes: make([]Outcome, len(p.Pages)),
	}
	r.summary.plan, r.planned = p, map[string]bool{}
	for _, page := range p.Pages {
		r.planned[page.Name] = true
	}
	if !run.DryRun && run.Output != Stdout {
		clearTemporaries(append(destinations, DestinationOf(run.ResultsFile)))
		if err := p.withdraw(run.Output, &r.summary); err != nil {
			return r.summary, err
		}
	}
	r.buildShard(ctx)
	amendErr := r.amendIndexes()
	r.summary.Warnings = append(r.summary.Warnings, batchWarnings(r.outcomes)...)
	if err = ctx.Err(); err == nil {
		err = errors.Join(r.writeIndexes(ctx), r.gatherResults())
	}
	return r.summary, errors.Join(err, amendErr)
}

// buildShard builds the pages that fall to this run. A course's index comes last, since it holds its lessons' text.
func (r *runner) buildShard(ctx context.Context) {
	var pages, indexes []int
	for i, page := range r.pages {
		switch {
		case r.Shards > 0 && page.Report%r.Shards != r.Shard-1:
		case page.IsIndex():
			indexes = append(indexes, i)
		default:
			pages = append(pages, i)
		}
	}
	r.summary.Total = len(pages) + len(indexes)
	r.buildAll(ctx, pages)
	r.retryAlone(ctx)
	for _, i := range indexes {
		if !r.DryRun {
			_, _ = r.pages[i].ReadLessons(ctx, &r.cache) // those of other shards, which report their mistakes
		}
		r.finish(ctx, i)
	}
}

// buildAll builds the pages that have these places in the plan.
func (r *runner) buildAll(ctx context.Context, chosen []int) {
	var workers sync.WaitGroup
	defer workers.Wait()
	queue := make(chan int)
	defer close(queue)
	// The workers last, since a goroutine for each page would grow its stack anew.
	for range min(cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)), len(chosen)) {
		workers.Go(func() {
			for i := range queue {
				r.finish(ctx, i)
			}
		})
	}
	documentOf := func(n int) *document { return r.pages[chosen[n]].document }
	for n, i := range chosen {
		if ctx.Err() != nil {
			return
		}
		if n > 0 && documentOf(n) != documentOf(n-1) {
			r.cache.Sweep()
		}
		if n == 0 && len(chosen) > 1 && documentOf(0) == documentOf(1) {
			// Alone, so that the others find what they share already computed.
			r.finish(ctx, i)
			continue
		}
		queue <- i
	}
}

// retryAlone builds the pages that ran out of memory again, one at a time and with nothing cached. Their neighbours
// may have been the ones that spent it.
func (r *runner) retryAlone(ctx context.Context) {
	r.isAlone = true
	slices.Sort(r.crowdedOut)
	for _, i := range r.crowdedOut {
		r.cache.Clear()
		r.finish(ctx, i)
	}
}

func refuseAmong(destinations []Destination, file, what string) error {
	for _, destination := range destinations {
		if strings.EqualFold(destination.Path(), DestinationOf(file).Path()) {
			return fmt.Errorf("%w: %s cannot be both a page and %s", ErrUsage, file, what)
		}
	}
	return nil
}

type runner struct {
	Run
	cache   engine.Cache
	indexes map[string]index // by edition
	planned map[string]bool  // the pages' names
	// These have an entry for each page of the plan.
	pages        []*Page
	destinations []Destination
	reports      []results.Report
	outcomes     []Outcome

	mutex    sync.Mutex
	finished int
	summary  Summary
	// crowdedOut lists the pages that ran out of memory while isAlone was not yet set.
	crowdedOut []int
	isAlone    bool
}

func (r *runner) wantsResults() bool { return r.Results || r.ResultsFile != "" }

// finish builds and writes the i-th page, and tells what became of it.
func (r *runner) finish(ctx context.Context, i int) {
	page, to := r.pages[i], r.destinations[i]
	options := engine.Options{Cache: &r.cache, Results: r.wantsResults(), Index: r.Index}
	if page.plain { // another edition is built to stand beside the published pages, which this run may lack
		options.Reaches = func(link string) bool { return r.reaches(i, link) }
	}
	output, err := page.Build(ctx, options)
	if ctx.Err() != nil {
		return
	}
	if limit.IsMemory(err) && !r.isAlone && r.summary.Total > 1 {
		r.cache.Clear()
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.crowdedOut = append(r.crowdedOut, i)
		return
	}
	if err == nil && r.Strict && len(output.Warnings) > 0 {
		err = errStrict
	}
	outcome := Outcome{Page: page, Warnings: output.Warnings, Err: err}
	outcome.listed, outcome.withheldParams = output.Listed, output.WithheldParams
	if err == nil && page.plain {
		outcome.Withheld = output.Withheld
	}
	if err == nil && r.wantsResults() {
		r.reports[i], outcome.Err = results.New(page.Name, page.document.file.Path, page.options, output.Results)
	}
	if outcome.Err == nil && !r.DryRun {
		outcome.Path, output.HTML = to.Path(), page.stamped(output.HTML)
		outcome.Unchanged, outcome.Err = r.write(output, to)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.finished++
	if outcome.Err != nil {
		r.summary.Failed++
	} else if outcome.Unchanged {
		r.summary.Unchanged++
	}
	r.summary.Withheld = max(r.summary.Withheld, outcome.Withheld)
	outcome.Finished, outcome.Total = r.finished, r.summary.Total
	r.outcomes[i] = outcome
	if r.Done != nil {
		r.Done(outcome)
	}
}

func (r *runner) write(output *engine.Output, to Destination) (unchanged bool, err error) {
	if r.Output == Stdout {
		_, err := r.Stdout.Write(output.HTML)
		return false, err
	}
	// Only a build knows the files whose names depend on a parameter.
	inputs := Inputs{}
	inputs.Add(output.Inputs...)
	if err := errors.Join(inputs.Protect(to.Path()), inputs.Protect(r.ResultsFile)); err != nil {
		return false, err
	}
	changed, err := to.Save(output.HTML)
	return !changed, err
}

func (r *runner) gatherResults() error {
	r.summary.Results = slices.DeleteFunc(r.reports, func(report results.Report) bool { return report.Output == "" })
	if r.ResultsFile == "" || r.summary.Failed > 0 {
		return nil
	}
	content, err := results.Encode(r.summary.Results)
	if err == nil {
		_, err = DestinationOf(r.ResultsFile).Save(content)
	}
	return err
}
