package draft

import (
	"os"
	"path/filepath"
	"strings"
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
	if rel, ok := below(d.o.Workspace.Root(), abs); ok {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

// below returns the path from dir to abs, which is empty for dir itself. Both must be clean.
func below(dir, abs string) (rel string, ok bool) {
	if abs == dir {
		return "", true
	}
	return strings.CutPrefix(abs, strings.TrimSuffix(dir, separator)+separator)
}

func within(dir, abs string) bool {
	_, ok := below(dir, abs)
	return ok
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// resolved returns a path with its links resolved, or as it is if it leads nowhere.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return target
	}
	return path
}
