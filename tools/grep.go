package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sayso/diffview/diff/phrase"
	"sayso/tools/search"
	"sayso/tools/workspace"
)

type grep struct{}

func (grep) Definition() Definition {
	return Definition{
		Name:        "grep",
		Effect:      Reads,
		Description: "Search lines by regular expression (RE2). Skips ignored files.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string"},` +
			`"glob":{"type":"string"},"ignore_case":{"type":"boolean"},` +
			`"context":{"type":"integer"}},"required":["pattern"]}`),
	}
}

func (grep) Plan(env *Env, args Args) (Plan, error) {
	start, pathErr := optionalPath(env, args)
	o, err := grepOptionsOf(args)
	if err := cmp.Or(err, pathErr); err != nil {
		return Plan{}, err
	}
	run := func(ctx context.Context, _ func(string)) (Result, error) {
		paths, err := filesToSearch(ctx, env, start, o.glob)
		if err != nil {
			return Result{}, err
		}
		if len(paths) == 0 && o.glob != "" {
			output := fmt.Sprintf("No matches: no file fits the glob %.200q. To search a folder, even an ignored one, give it as path.", o.glob)
			return Result{Output: output, Summary: "no matches"}, nil
		}
		paths = slices.DeleteFunc(paths, func(p workspace.Path) bool { return p != start && !o.ofType(p.Name) })
		query := o.query
		if _, query.MaxBytes = env.Limits(); o.namesOnly {
			query.MaxBytes = 1
		}
		report := &grepReport{env: env, start: start, page: newPage(env), options: o}
		if o.limit > 0 {
			report.page.maxLines = min(report.page.maxLines, o.limit)
		}
		if err := search.Files(ctx, env.Workspace, paths, query, report.add); err != nil {
			return Result{}, err
		}
		return report.result(o.expression)
	}
	return Plan{Path: start, Saved: env.spool().Holds(start.Abs), Run: run}, nil
}

func filesToSearch(ctx context.Context, env *Env, start workspace.Path, filter string) ([]workspace.Path, error) {
	info, err := stat(env, start)
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []workspace.Path{start}, nil
	case !info.IsDir():
		return nil, Errorf("%s is a %s, which cannot be searched. Give a file or a folder.", start.Name, workspace.Kind(info.Mode()))
	}
	filter, negated := strings.CutPrefix(filter, "!")
	filter = strings.TrimPrefix(filter, "./")
	if strings.Contains(filter, ",") && !strings.Contains(filter, "{") {
		filter = "{" + strings.ReplaceAll(filter, ", ", ",") + "}"
	}
	return findFiles(ctx, env, start, func(entry workspace.Entry) bool {
		switch {
		case !entry.Type().IsRegular():
			return false
		case filter == "":
			return true
		case !strings.Contains(filter, "/"):
			return matchesGlob(filter, entry.DirEntry.Name()) != negated
		}
		return (matchesGlob(filter, below(start, entry.Path)) || matchesGlob(filter, entry.Path.Name)) != negated
	})
}

// grepReport words the outcomes of a search as they come.
type grepReport struct {
	env               *Env
	start             workspace.Path
	page              *page
	options           grepOptions
	searched, matches int
	unreadable        int
	// cutIn names the file in which the page became full.
	cutIn string
	// failure is why the one file that was asked for could not be searched.
	failure error
}

func (r *grepReport) add(file search.File) bool {
	// A file that was asked for by name has passed the policy already.
	named := file.Path == r.start
	switch {
	case named && file.Binary:
		r.failure = Errorf("%s is a binary file, so it was not searched. Use bash (grep -a, strings).", file.Path.Name)
	case named && file.Err != nil:
		r.failure = file.Err
	case file.Err != nil:
		r.unreadable++
	case !file.Binary:
		r.searched++
	}
	if len(file.Lines) == 0 || !named && !r.env.readable(file.Path) {
		return true
	}
	name := shown(file.Path.Name)
	if r.options.namesOnly {
		if !r.page.add(name) {
			r.cutIn = name
			return false
		}
		r.matches++
		return true
	}
	separate := r.options.query.Before+r.options.query.After > 0
	for i, line := range file.Lines {
		mark := "-"
		if line.Match {
			mark = ":"
		}
		gap := separate && r.page.lines > 0 && (i == 0 || file.Lines[i-1].Number+1 < line.Number)
		if gap && !r.page.add("--") || !r.page.add(name+mark+strconv.Itoa(line.Number)+mark+valid(line.Text)) {
			r.cutIn = name
			return false
		}
		if line.Match {
			r.matches++
		}
	}
	return true
}

func (r *grepReport) result(expression string) (Result, error) {
	if r.failure != nil {
		return Result{}, r.failure
	}
	summary := phrase.Count(r.matches, "match")
	switch {
	case r.cutIn != "":
		r.page.note("Cut at %s, after %s, in %s; there is more. Narrow the pattern, path or glob.", r.page.limit(), summary, r.cutIn)
		summary = strconv.Itoa(r.matches) + "+ matches"
	case r.matches == 0:
		summary = "no matches"
		r.page.add("No matches in " + phrase.Count(r.searched, "file") + ". Ignored, binary and protected files are left out.")
		if strings.Contains(expression, `\n`) || strings.Contains(expression, "\n") {
			r.page.note("A pattern is matched against one line at a time.")
		}
		if strings.Contains(expression, `\|`) || strings.Contains(expression, `\<`) {
			r.page.note(`In RE2, \| and \< are plain characters: write a|b for either, and \b for the edge of a word.`)
		}
	}
	if r.unreadable > 0 {
		r.page.note("%s could not be read.", phrase.Count(r.unreadable, "file"))
	}
	return Result{Output: r.page.String(), Summary: summary}, nil
}
