package draft

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/tools/workspace"
)

// maxNamed is how many paths one line of leftOut names.
const maxNamed = 5

var errGit = errors.New("it belongs to git")

// Changes returns the net change to each file, in order of path, from what it held when the draft
// first changed it. leftOut has a line for each kind of thing in the draft that will not be applied.
// While a command runs, the files that it is the first to change are not included yet.
func (d *Draft) Changes() (changes []diff.Change, leftOut []string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var s *survey
	switch {
	case d.unlock == nil:
		return nil, nil, errClosed
	case d.running:
		s = d.survey("")
	default:
		if s, err = d.recordAll(nil); err != nil {
			return nil, nil, err
		}
	}
	reasons := s.leftOut()
	for _, name := range slices.Sorted(maps.Keys(d.manifest.Files)) {
		if s.covers(d.abs(name)) {
			continue
		}
		if c, err := d.change(name); err != nil {
			d.tally.forget(name)
			reason := strings.TrimLeft(strings.TrimPrefix(err.Error(), name), ": ")
			reasons[reason] = append(reasons[reason], name)
		} else if !c.Empty() {
			changes = append(changes, c)
		}
	}
	if s.git {
		leftOut = append(leftOut, "Changes under .git (commits, branches, the index) are not applied.")
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		leftOut = append(leftOut, fmt.Sprintf("Not applied: %s (%s).", some(reasons[reason]), reason))
	}
	return changes, leftOut, nil
}

func (d *Draft) change(name string) (diff.Change, error) {
	r := d.manifest.Files[name]
	if r.hidesOnly() {
		return diff.Change{}, nil
	}
	if !d.inWorkspace(d.abs(name)) {
		return diff.Change{}, errors.New("outside the workspace now; add its folder again")
	}
	if r.Unknown != "" {
		return diff.Change{}, errors.New(r.Unknown)
	}
	// One file that Commit would refuse must not hold up the others.
	_, err := d.o.Workspace.ResolveForWrite(name)
	if refusal, ok := errors.AsType[*workspace.BoundaryError](err); ok && refusal.Git {
		return diff.Change{}, errGit
	}
	c := diff.Change{Path: name, Charset: d.view.Charset(name)}
	if c.After, err = d.view.Load(name); err != nil || r.Hash == "" {
		return c, err
	}
	c.Before = diff.File{Mode: r.Mode, Exists: true}
	if c.Before.Data, err = d.befores.Get(r.Hash); err != nil {
		return c, errors.New("the draft's copy of its earlier content is missing or damaged")
	}
	return c, nil
}

// leftOut returns names by the reason for which they are not applied.
func (s *survey) leftOut() map[string][]string {
	reasons := map[string][]string{}
	add := func(reason, abs string, isDir bool) {
		name := s.d.name(abs)
		if isDir {
			name += "/"
		}
		reasons[reason] = append(reasons[reason], name)
	}
	for abs, isDir := range s.skipped {
		if filepath.Base(abs) != ".git" && !inToolCache(s.d.name(abs)) {
			add("ignored", abs, isDir)
		}
	}
	for _, abs := range s.outside {
		add("outside the workspace; add it with --add-dir "+s.d.around(), abs, false)
	}
	for _, abs := range s.emptyDirs {
		add("an empty folder", abs, true)
	}
	for _, abs := range s.unreadable {
		add("a folder that cannot be read", abs, true)
	}
	return reasons
}

// inToolCache reports whether an ignored name is part of a cache such as .pytest_cache, which nobody would miss.
func inToolCache(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "__pycache__" || strings.HasPrefix(part, ".") && strings.HasSuffix(part, "cache")
	})
}

// around returns the way from the workspace to the top of its repository.
func (d *Draft) around() string {
	rel, _ := filepath.Rel(d.o.Workspace.Root(), d.layers.around) // Both are absolute.
	return filepath.ToSlash(rel)
}

// warnOfOutside names, once each, the files that commands changed in the repository around the workspace.
func (d *Draft) warnOfOutside(s *survey) {
	var names []string
	for _, abs := range s.outside {
		if !d.warnedOf[abs] {
			d.warnedOf[abs] = true
			names = append(names, d.name(abs))
		}
	}
	if len(names) > 0 {
		d.warnings = append(d.warnings, fmt.Sprintf(
			"Changes outside the workspace stay in the draft and will not be applied: %s. The user can start sayso with --add-dir %s to include them.", some(names), d.around()))
	}
}

func some(names []string) string {
	slices.Sort(names)
	return phrase.List(names, maxNamed)
}
