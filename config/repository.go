package config

import (
	"io/fs"
	"path/filepath"
)

// RepositoryRoot returns the nearest folder, from dir upwards, that has a .git, or else dir and false.
// lstat is os.Lstat, or its twin in another view of the files.
func RepositoryRoot(dir string, lstat func(string) (fs.FileInfo, error)) (root string, ok bool) {
	for root = filepath.Clean(dir); ; root = filepath.Dir(root) {
		if _, err := lstat(filepath.Join(root, ".git")); err == nil {
			return root, true
		}
		if root == filepath.Dir(root) {
			return dir, false
		}
	}
}
