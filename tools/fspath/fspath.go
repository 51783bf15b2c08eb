// Package fspath works on absolute paths: which lies below which, and what is found at one.
package fspath

import (
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// Below returns the path from dir to abs, which is empty for dir itself. Both must be clean.
func Below(dir, abs string) (rel string, ok bool) {
	rel, ok = strings.CutPrefix(abs, dir)
	if ok && rel != "" && !strings.HasSuffix(dir, separator) {
		rel, ok = strings.CutPrefix(rel, separator)
	}
	if !ok {
		return abs, false
	}
	return rel, true
}

// Within reports whether abs is dir or lies below it.
func Within(dir, abs string) bool {
	_, ok := Below(dir, abs)
	return ok
}

// IsFolder follows no link.
func IsFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Exists follows no link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Resolved returns a path with its links resolved, or as it is if it leads nowhere.
func Resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return target
	}
	return path
}

// RemoveAll is os.RemoveAll for trees with closed folders, which overlayfs and Go's module cache leave.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if IsFolder(path) {
		_ = os.Chmod(path, 0o700) // What this or the listing leaves behind is reported below.
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if err := RemoveAll(filepath.Join(path, entry.Name())); err != nil {
				return err
			}
		}
	}
	return os.Remove(path)
}
