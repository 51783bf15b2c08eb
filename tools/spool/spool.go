// Package spool keeps output that is too long for one result in files, where the model can read the rest.
package spool

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// MaxFile is how much of the start of one output is kept, in bytes.
	MaxFile = 16 << 20
	// The oldest files go once the folder holds more than maxTotal bytes, and all after maxAge.
	maxTotal = 256 << 20
	maxAge   = 7 * 24 * time.Hour
)

// Folder is where output is kept. It is made when first needed. The zero value keeps nothing.
type Folder string

// Create makes a file with a name that cannot be guessed, so that only who was told it can read it unasked.
func (f Folder) Create() (*os.File, error) {
	if f == "" {
		return nil, errors.New("there is no folder for output")
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return nil, err
	}
	f.prune()
	return os.OpenFile(filepath.Join(string(f), strings.ToLower(rand.Text()[:12])+".txt"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// Save keeps a text, and returns the path of its file.
func (f Folder) Save(text string) (string, error) {
	file, err := f.Create()
	if err != nil {
		return "", err
	}
	if len(text) > MaxFile {
		text = text[:MaxFile] + "\n[… the rest was not kept …]\n"
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Close())
}

// Note is the line with which a result names the file that holds its whole output.
func Note(path string) string {
	return "\n[The whole output is in " + path + " for read_file and grep]"
}

// Holds reports whether abs, which has its links resolved, is one of the folder's files.
func (f Folder) Holds(abs string) bool {
	if f == "" {
		return false
	}
	resolved, err := filepath.EvalSymlinks(string(f))
	return err == nil && filepath.Dir(abs) == resolved
}

func (f Folder) prune() {
	entries, _ := os.ReadDir(string(f)) // The next file tries again.
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range files {
		if total += info.Size(); total > maxTotal || time.Since(info.ModTime()) > maxAge {
			os.Remove(filepath.Join(string(f), info.Name()))
		}
	}
}
