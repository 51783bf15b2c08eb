//go:build !unix

package stamp

import (
	"os"
	"path/filepath"
)

// OpenFolder opens a folder to be listed.
func OpenFolder(path string) (*os.File, error) { return os.Open(path) }

// In asks relative to an open folder, if there is one.
func In(dir *os.File, name string) (Stamp, error) {
	if dir != nil {
		name = filepath.Join(dir.Name(), name)
	}
	info, err := os.Lstat(name)
	if err != nil {
		return Stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return Stamp{Size: info.Size(), Modified: modified, Changed: modified, Mode: info.Mode()}, nil
}
