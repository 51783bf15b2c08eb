package check

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// index finds the project's file that a tool means by some name.
type index struct {
	root string
	// byBase holds the files under their last element.
	byBase map[string][]string
}

func newIndex(root string, files []string) index {
	x := index{root: filepath.ToSlash(root), byBase: map[string][]string{}}
	for _, file := range files {
		x.byBase[path.Base(file)] = append(x.byBase[path.Base(file)], file)
	}
	return x
}

// find returns the file with a name as seen from dir, or else the only one whose path ends in it. It returns "" if there is none.
func (x index) find(dir, name string) string {
	absolute := filepath.IsAbs(name) || path.IsAbs(name)
	name = path.Clean(filepath.ToSlash(name))
	whole := name
	if !absolute {
		whole = path.Join(filepath.ToSlash(dir), name)
	}
	files := x.byBase[path.Base(name)]
	if whole = strings.TrimPrefix(whole, x.root+"/"); slices.Contains(files, whole) {
		return whole
	}
	found := ""
	for _, file := range files {
		if strings.HasSuffix(file, "/"+name) {
			if found != "" {
				return ""
			}
			found = file
		}
	}
	return found
}

// inPackage returns the file of a Go package, given by its import path: of those with that name, the one whose folder fits best.
func (x index) inPackage(pkg, base string) string {
	best := ""
	most := -1
	for _, file := range x.byBase[base] {
		switch fit := sharedEnd(pkg, path.Dir(file)); {
		case fit > most:
			best = file
			most = fit
		case fit == most && len(file) < len(best): // a module's root need not be named like its path
			best = file
		}
	}
	return best
}

// sharedEnd counts the last elements that two paths have in common.
func sharedEnd(a, b string) (count int) {
	for a != "." && a != "/" && path.Base(a) == path.Base(b) {
		a, b = path.Dir(a), path.Dir(b)
		count++
	}
	return count
}
