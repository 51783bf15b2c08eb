package digest

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// role is what a file is for. They are in reading order.
type role int

const (
	source role = iota
	test
	prose
	lock
)

func roleOf(name string) role {
	inFolder := func(folders ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+name, "/"+folder+"/") })
	}
	switch {
	case isLockFile(name):
		return lock
	case subject(name) != stem(name), inFolder("test", "tests", "__tests__", "spec", "testdata", "fixtures"):
		return test
	case slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(name)):
		return prose
	}
	return source
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// subject returns the stem of the file that a test of this name would be about.
func subject(name string) string {
	s := strings.TrimPrefix(stem(name), "test_")
	for _, suffix := range []string{"_test", "_spec", ".test", ".spec", "Tests", "Test"} {
		s = strings.TrimSuffix(s, suffix)
	}
	return s
}

// hasReading reports whether anything of a file shows, besides folds and their examples.
func (d *Digest) hasReading(file int) bool {
	return d.Files[file].ToRead > 0 || d.files[file].HasRest() && !d.Files[file].Rest.Hidden
}

// sort puts first the files that have something to read and, of those, the ones where a line strays from a repeat.
// A test follows the file that it is named after, or else all source.
func (b *builder) sort() {
	type key struct {
		folded, even bool
		role         role
		path         string
		follows      bool
	}
	keys := make([]key, len(b.files))
	sources := map[string]int{}
	for i, f := range b.files {
		b.Order = append(b.Order, i)
		keys[i] = key{folded: !b.hasReading(i), even: !b.odd[i], role: roleOf(f.Path), path: f.Path}
		if keys[i].role == source {
			sources[stem(f.Path)] = i
			sources[path.Join(path.Dir(f.Path), stem(f.Path))+"/"] = i
		}
	}
	for i, f := range b.files {
		of, ok := sources[path.Join(path.Dir(f.Path), subject(f.Path))+"/"]
		if !ok {
			of, ok = sources[subject(f.Path)]
		}
		if ok && keys[i].role == test && keys[of].folded == keys[i].folded {
			keys[i] = keys[of]
			keys[i].follows = true
		}
	}
	slices.SortStableFunc(b.Order, func(i, j int) int {
		x, y := keys[i], keys[j]
		return cmp.Or(compareFlags(x.folded, y.folded), cmp.Compare(x.role, y.role), compareFlags(x.even, y.even),
			cmp.Compare(x.path, y.path), compareFlags(x.follows, y.follows))
	})
	kinds := []Kind{Repeat, Rename, Move, Spacing, Generated}
	slices.SortStableFunc(b.Folds, func(x, y *Fold) int {
		return cmp.Or(cmp.Compare(slices.Index(kinds, x.Kind), slices.Index(kinds, y.Kind)), cmp.Compare(y.Lines, x.Lines))
	})
}
