package digest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sayso/diffview/diff"
)

// headerLines is how far down a file may say that it is generated. A licence often comes first.
const headerLines = 30

var lockFiles = []string{
	"go.sum", "go.work.sum", "Cargo.lock", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock",
	"deno.lock", "poetry.lock", "Pipfile.lock", "pdm.lock", "uv.lock", "pixi.lock", "Gemfile.lock", "composer.lock", "mix.lock",
	"pubspec.lock", "Podfile.lock", "Package.resolved", "packages.lock.json", "gradle.lockfile", "flake.lock", ".terraform.lock.hcl",
}

func isLockFile(name string) bool { return slices.Contains(lockFiles, path.Base(name)) }

// isGenerated goes by what stood before the change, so that no change can hide itself.
func isGenerated(f File) bool {
	switch {
	case len(f.Hunks) == 0 || f.Before.IsLink() || f.After.IsLink():
		return false
	case f.Generated != nil:
		return *f.Generated
	case isLockFile(f.Path):
		return f.Before.Exists
	}
	// A file that loses its header is written by hand from now on.
	return saysGenerated(f.Path, f.Old) && (!f.After.Exists || saysGenerated(f.Path, f.New))
}

// saysGenerated looks in the comments that open the file. One further down may only be speaking of such headers.
func saysGenerated(name string, lines []diff.Line) bool {
	for _, line := range lines[:min(len(lines), headerLines)] {
		text := strings.TrimSpace(line.Text)
		if text != "" && !isComment(name, text) {
			return false
		}
		before, _, forbids := strings.Cut(text, "DO NOT EDIT")
		if strings.HasPrefix(strings.TrimLeft(text, "/#*;<!- \t"), "@generated") || forbids && strings.Contains(strings.ToLower(before), "generated") {
			return true
		}
	}
	return false
}

// isComment goes by how a line starts. In prose, # and * start headings and lists, and in C, # starts a directive.
func isComment(name, line string) bool {
	openers := []string{"<!--", "<?", "//", "/*", "*", "# ", "#!", "##", ";", "--"}
	if slices.Contains([]string{".md", ".mdx", ".markdown"}, strings.ToLower(path.Ext(name))) {
		openers = openers[:1]
	}
	return slices.ContainsFunc(openers, func(opener string) bool { return strings.HasPrefix(line+" ", opener) })
}

// foldGenerated hides all of a file's lines. A new mode or encoding still shows.
func (b *builder) foldGenerated(i int) {
	f := b.files[i]
	what := "generated"
	if isLockFile(f.Path) {
		what = "lock file"
	}
	switch {
	case !f.Before.Exists:
		what += ", new"
	case !f.After.Exists:
		what += ", deleted"
	}
	fold := &Fold{
		Kind:    Generated,
		Summary: fmt.Sprintf("%s · %s · +%d -%d", f.Path, what, f.Added, f.Removed),
		Spans:   []Span{{i, diff.Hunk{OldEnd: len(f.Old), NewEnd: len(f.New)}}},
	}
	for _, s := range []*side{b.old[i], b.new[i]} {
		for line := range s.lines {
			s.mark(line, Mark{fold, true})
		}
	}
	b.Folds = append(b.Folds, fold)
}
