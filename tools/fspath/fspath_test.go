package fspath_test

import (
	"path/filepath"
	"testing"

	"sayso/tools/fspath"
)

func TestBelowComparesWholeNames(t *testing.T) {
	for _, c := range []struct {
		dir, abs, rel string
		ok            bool
	}{
		{"/a", "/a", "", true},
		{"/a", "/a/b/c", "b/c", true},
		{"/", "/", "", true},
		{"/", "/a", "a", true},
		{"/a", "/ab", "/ab", false},
		{"/a/b", "/a", "/a", false},
	} {
		rel, ok := fspath.Below(filepath.FromSlash(c.dir), filepath.FromSlash(c.abs))
		if filepath.ToSlash(rel) != c.rel || ok != c.ok {
			t.Errorf("Below(%q, %q) = %q, %v", c.dir, c.abs, rel, ok)
		}
	}
}
