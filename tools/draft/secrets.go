package draft

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
)

// secretSearch looks at the real files only: one that the draft made holds nothing of the user's.
type secretSearch struct {
	d *Draft
	// hidden lists the folders that are masked whole.
	hidden []string
	found  []string
}

// secrets returns the project's files that commands must find empty, with links resolved.
func (d *Draft) secrets(ctx context.Context, hidden []string) []string {
	if d.o.Secret == nil {
		return nil
	}
	s := &secretSearch{d: d, hidden: hidden}
	for _, top := range d.o.Workspace.Dirs() {
		s.below(ctx, top, tree.RulesAt(d.diskRules, top), 0)
	}
	// A package of a larger repository often reads the .env at its top.
	for dir := d.o.Workspace.Root(); dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		s.in(dir)
	}
	return s.found
}

// below is given the number of ignored folders on the way to dir, and the ignore rules inside it.
func (s *secretSearch) below(ctx context.Context, dir string, rules tree.Rules, depth int) {
	for _, entry := range s.in(dir) {
		if !entry.IsDir() || entry.Name() == ".git" || entry.Name() == "node_modules" {
			continue
		}
		child := filepath.Join(dir, entry.Name())
		childDepth := depth
		if depth > 0 || rules.Ignores(child, true) {
			childDepth++
		}
		if childDepth <= tree.SecretDepth && !slices.Contains(s.hidden, child) && ctx.Err() == nil {
			s.below(ctx, child, rules.Enter(child), childDepth)
		}
	}
}

func (s *secretSearch) in(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir) // What sayso cannot list, it cannot mask.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !entry.IsDir() && s.d.isSecret(path) {
			s.found = append(s.found, fspath.Resolved(path))
		}
	}
	return entries
}

// isSecret spares a folder called .env, which is a Python environment, also behind a link.
func (d *Draft) isSecret(abs string) bool {
	return d.o.Secret != nil && d.o.Secret(d.name(abs)) && !fspath.IsFolder(fspath.Resolved(abs))
}
