package draft

import (
	"path/filepath"
	"slices"

	"sayso/tools/fspath"
)

const separator = string(filepath.Separator)

// abs and name convert between a Change.Path and a path on disk.
func (d *Draft) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.o.Workspace.Root(), name)
}

func (d *Draft) name(abs string) string {
	if rel, ok := fspath.Below(d.o.Workspace.Root(), abs); ok {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

func (d *Draft) inWorkspace(abs string) bool {
	return slices.ContainsFunc(d.o.Workspace.Dirs(), func(dir string) bool { return fspath.Within(dir, abs) })
}
