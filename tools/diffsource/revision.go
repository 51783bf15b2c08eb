package diffsource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sayso/tools/gitattr"
)

func (s Source) fromGit(ctx context.Context, word string) (Set, error) {
	top, _, ok := s.Workspace.Repository(s.Workspace.Root())
	if !ok {
		return Set{}, errNoRepository
	}
	r := repository{s, top}
	switch {
	case word == "" || word == ".":
		return r.workingTree(ctx)
	case word == Staged:
		return r.index(ctx)
	case strings.Contains(word, ".."):
		return r.span(ctx, word)
	}
	return r.commit(ctx, word)
}

type commit struct{ id, parents, title string }

// resolve returns the commit that a revision names.
func (r repository) resolve(ctx context.Context, revision string) (commit, error) {
	unknown := fmt.Errorf("%s %w", revision, errUnknown)
	if strings.HasPrefix(revision, "-") {
		return commit{}, unknown
	}
	out, err := r.git(ctx, "", "rev-list", "-1", "--format=%x00%H%x00%P%x00%h %s", revision, "--")
	if err != nil {
		// This tells a bad name from a repository that cannot be read, in whatever language git speaks.
		if id, again := r.line(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}"); id == "" && again == nil {
			return commit{}, unknown
		}
		return commit{}, fmt.Errorf("cannot look up %s: %w", revision, err)
	}
	fields := strings.Split(strings.TrimSuffix(string(out), "\n"), "\x00")
	if len(fields) < 4 {
		return commit{}, unknown
	}
	return commit{fields[1], fields[2], fields[3]}, nil
}

// orEmptyTree returns the commit or, where there is none, the tree with nothing in it.
func (r repository) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.line(ctx, "hash-object", "-t", "tree", "--stdin")
}

func (r repository) head(ctx context.Context) (string, error) {
	commit, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return "", err
	}
	return r.orEmptyTree(ctx, commit)
}

func (r repository) index(ctx context.Context) (Set, error) {
	head, err := r.head(ctx)
	if err != nil {
		return Set{}, err
	}
	entries, err := r.entries(ctx, "diff-index", "--cached", "--ita-invisible-in-index", head, "--")
	if err != nil {
		return Set{}, err
	}
	set := Set{Title: "Staged changes"}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		if e.unmerged {
			set.Warnings = append(set.Warnings, r.fromTop(r.top, e.path)+" has a conflict, and is left out.")
		}
		return e.unmerged
	})
	set.Files, err = r.stored(ctx, head, entries)
	return set, err
}

// commit compares a commit with its first parent.
func (r repository) commit(ctx context.Context, revision string) (Set, error) {
	c, err := r.resolve(ctx, revision)
	if err != nil {
		return Set{}, err
	}
	first, _, isMerge := strings.Cut(c.parents, " ")
	if first, err = r.orEmptyTree(ctx, first); err != nil {
		return Set{}, err
	}
	set, err := r.between(ctx, c.title, first, c.id)
	if isMerge {
		set.Warnings = append(set.Warnings, "This is a merge. It is compared with its first parent.")
	}
	return set, err
}

// span reads A..B and A...B as git diff does.
func (r repository) span(ctx context.Context, word string) (Set, error) {
	left, right, _ := strings.Cut(word, "..")
	right, fromBase := strings.CutPrefix(right, ".")
	start, err := r.resolve(ctx, cmp.Or(left, "HEAD"))
	if err != nil {
		return Set{}, err
	}
	to, err := r.resolve(ctx, cmp.Or(right, "HEAD"))
	if err != nil {
		return Set{}, err
	}
	from := start.id
	if fromBase {
		if from, err = r.line(ctx, "merge-base", from, to.id); err != nil {
			return Set{}, err
		} else if from == "" {
			return Set{}, fmt.Errorf("the two ends of %s have no commit in common; with two dots they are compared as they are", word)
		}
	}
	return r.between(ctx, word, from, to.id)
}

func (r repository) between(ctx context.Context, title, from, to string) (Set, error) {
	entries, err := r.entries(ctx, "diff-tree", from, to, "--")
	if err != nil {
		return Set{}, err
	}
	files, err := r.stored(ctx, from, entries)
	return Set{Title: title, Files: files}, err
}

// stored reads both sides of each entry from git, and the attributes from the tree base.
func (r repository) stored(ctx context.Context, base string, entries []entry) ([]File, error) {
	if len(entries) > maxFiles {
		return nil, errTooLarge
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.old.id, e.new.id)
	}
	attributes := map[string]int{}
	for _, e := range entries {
		for _, name := range gitattr.Files(e.path) {
			if _, listed := attributes[name]; !listed {
				attributes[name] = len(names)
				names = append(names, base+":"+name)
			}
		}
	}
	blobs, err := r.blobs(ctx, names, nil)
	if err != nil {
		return nil, err
	}
	rules := gitattr.New(func(name string) []byte { return blobs[attributes[name]].data })
	files := make([]File, len(entries))
	for i, e := range entries {
		f := &files[i]
		f.Path = r.fromTop(r.top, e.path)
		f.Charset = r.Workspace.Charset(f.Path)
		f.Generated = rules.Generated(e.path)
		var oldStands, newStands string
		if f.Before, oldStands, err = e.old.file(blobs[2*i]); err == nil {
			f.After, newStands, err = e.new.file(blobs[2*i+1])
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
		}
		f.StandIn = cmp.Or(oldStands, newStands)
	}
	return files, nil
}
