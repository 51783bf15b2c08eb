// Package search finds the lines of many files that match a regular expression. It is fast because
// a prefilter of required literals keeps nearly all text away from the regexp package.
package search

import (
	"context"
	"regexp"
	"regexp/syntax"
	"runtime"
	"sync"

	"sayso/config/crash"
	"sayso/tools/workspace"
)

// lookAhead is how many files may be searched beyond the one whose turn it is. It bounds memory.
const lookAhead = 256

// Pattern is a compiled expression, matched against one line at a time.
type Pattern struct {
	re     *regexp.Regexp
	filter *prefilter
}

// Compile reads an expression in the syntax of Go's regexp package.
func Compile(expression string, ignoreCase bool) (*Pattern, error) {
	flags, prefix := syntax.Perl, ""
	if ignoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?i)"
	}
	tree, err := syntax.Parse(expression, flags)
	if err != nil {
		return nil, err
	}
	re, err := regexp.Compile(prefix + expression)
	if err != nil {
		return nil, err
	}
	return &Pattern{re: re, filter: newPrefilter(tree)}, nil
}

// Query says what to look for.
type Query struct {
	Pattern *Pattern
	// Before and After are the numbers of lines wanted round each match.
	Before, After int
	// MaxBytes, if positive, ends the search of a file once its lines hold more.
	MaxBytes int
}

// Line is a matching line or one of its context. A very long one is cut to a window round the match.
type Line struct {
	Number int
	Text   string
	Match  bool
}

// File is the outcome for one file.
type File struct {
	Path  workspace.Path
	Lines []Line
	// Binary files are not searched. Err is set for one that could not be read.
	Binary bool
	Err    error
}

// Files searches regular files side by side, and gives each outcome to yield, one at a time and in the order
// of paths, until it returns false.
func Files(ctx context.Context, w *workspace.Workspace, paths []workspace.Path, q Query, yield func(File) bool) error {
	inner, stop := context.WithCancel(ctx)
	defer stop()
	line := &queue{yield: yield, stop: stop, total: len(paths)}
	line.moved.L = &line.mu
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8, len(paths)) {
		workers.Go(func() {
			defer crash.Catch()
			s := &scanner{query: &q}
			for i, ok := line.take(); ok; i, ok = line.take() {
				line.deliver(inner, i, s.file(inner, w, paths[i]))
			}
		})
	}
	workers.Wait()
	if line.err != nil {
		return line.err
	}
	return ctx.Err()
}

func (s *scanner) file(ctx context.Context, w *workspace.Workspace, p workspace.Path) File {
	f, err := w.OpenFile(p)
	if err != nil {
		return File{Path: p, Err: err}
	}
	defer f.Close()
	found, binary, err := s.scan(ctx, f, func() string { return w.Charset(p.Name) })
	return File{Path: p, Lines: found, Binary: binary, Err: err}
}

// queue hands out the indexes of files and puts their outcomes back in order.
type queue struct {
	yield func(File) bool
	stop  context.CancelFunc

	mu                      sync.Mutex
	moved                   sync.Cond
	total, taken, delivered int
	waiting                 [lookAhead]*File
	ended                   bool
	err                     error
}

func (q *queue) take() (int, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.ended && q.taken-q.delivered >= lookAhead {
		q.moved.Wait()
	}
	q.taken++
	return q.taken - 1, !q.ended && q.taken <= q.total
}

func (q *queue) deliver(ctx context.Context, i int, f File) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.moved.Broadcast()
	q.waiting[i%lookAhead] = &f
	for q.ended = q.ended || ctx.Err() != nil; !q.ended && q.waiting[q.delivered%lookAhead] != nil; q.delivered++ {
		slot := &q.waiting[q.delivered%lookAhead]
		q.ended, *slot = !q.yield(**slot), nil
	}
	if q.ended {
		q.stop()
	}
}
