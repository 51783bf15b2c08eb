package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sayso/diffview/diff/phrase"
	"sayso/tools/workspace"
)

type glob struct{}

func (glob) Definition() Definition {
	return Definition{
		Name:        "glob",
		Effect:      Reads,
		Description: "Find files by a pattern such as **/*.go. Skips ignored files.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string"}},"required":["pattern"]}`),
	}
}

func (glob) Plan(env *Env, args Args) (Plan, error) {
	pattern, patternErr := args.String("pattern")
	pattern = filepath.ToSlash(pattern)
	dir, dirErr := optionalPath(env, args)
	if err := cmp.Or(patternErr, dirErr, checkGlob(pattern)); err != nil {
		return Plan{}, err
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	pattern = strings.Replace(pattern, "**.", "**/*.", 1)
	// The folders that the pattern starts with are a path like any other, and may lead outside.
	start, rest := doublestar.SplitPattern(pattern)
	if !filepath.IsAbs(start) && !strings.HasPrefix(pattern, "~/") {
		start = dir.Abs + "/" + start
	}
	base, err := resolve(env, start)
	if err != nil {
		return Plan{}, err
	}
	run := func(ctx context.Context, _ func(string)) (Result, error) {
		// Only base is judged, so a pattern that leads away from dir must not tell of it.
		if err := requireFolder(env, dir); err != nil && strings.HasPrefix(base.Abs, dir.Abs) {
			return Result{}, err
		}
		paths, err := matchFiles(ctx, env, base, rest)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Result{}, err
		}
		return globResult(env, pattern, paths), nil
	}
	return Plan{Path: base, Run: run}, nil
}

func checkGlob(pattern string) error {
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return Errorf("%.200q is not a valid glob. Give a pattern such as **/*.go, and close every [ and {.", pattern)
	}
	return nil
}

// matchesGlob also takes brackets as they stand, as web frameworks put them in names.
func matchesGlob(pattern, name string) bool {
	if pattern == name || doublestar.MatchUnvalidated(pattern, name) {
		return true
	}
	return strings.Contains(name, "[") && doublestar.MatchUnvalidated(strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pattern), name)
}

func matchFiles(ctx context.Context, env *Env, base workspace.Path, pattern string) ([]workspace.Path, error) {
	keep := func(entry workspace.Entry) bool { return matchesGlob(pattern, below(base, entry.Path)) }
	if strings.Contains(pattern, "/") || strings.Contains(pattern, "**") {
		return findFiles(ctx, env, base, keep)
	}
	var paths []workspace.Path
	entries, _, err := env.Workspace.List(base)
	for _, entry := range entries {
		if !entry.IsDir() && keep(entry) {
			paths = append(paths, entry.Path)
		}
	}
	return paths, err
}

func globResult(env *Env, pattern string, paths []workspace.Path) Result {
	if len(paths) == 0 {
		output := "No files match. Folders and ignored files are left out."
		if !strings.Contains(pattern, "/") && !strings.Contains(pattern, "**") {
			output += " To look in subfolders too, use **/" + pattern
		}
		return Result{Output: output, Summary: "no files"}
	}
	out := newPage(env)
	for _, p := range paths {
		if !out.add(shown(p.Name)) {
			out.note("%d of %d files, cut at %s. Narrow the pattern or the path.", out.lines, len(paths), out.limit())
			break
		}
	}
	return Result{Output: out.String(), Summary: phrase.Count(len(paths), "file")}
}
