// Package workspace is the one way to a project's files. It holds the boundary,
// lists files as git would, collects edits in Staged, and writes them with Commit.
package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sayso/tools/fspath"
)

// Options are the optional settings of a workspace.
type Options struct {
	// AddDirs are further folders inside the boundary; relative ones start at the root.
	AddDirs []string
	// Charset is the legacy encoding of files for which no .editorconfig names one.
	Charset string
	// Recovery is the folder for the journals that Recover reads. Without it none is kept.
	Recovery string
	// Exclude lists folders that count as ignored, such as sayso's own data.
	Exclude []string
}

// Workspace is a project folder, with any added folders. It is safe for concurrent use.
type Workspace struct {
	*shared
	layer Layer
}

// shared is what a workspace and its views have in common.
type shared struct {
	root     string
	charset  string
	recovery string
	exclude  []string

	dirsMu sync.RWMutex
	dirs   []string

	indexesMu sync.Mutex
	indexes   map[string]parsedIndex

	commitMu   sync.Mutex
	beforeStep func(step string) error
}

// Open returns the workspace whose root is the given folder.
func Open(root string, o Options) (*Workspace, error) {
	start, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	w := &Workspace{shared: &shared{charset: o.Charset, recovery: o.Recovery, indexes: map[string]parsedIndex{}}}
	if w.root, err = w.folder(start); err != nil {
		return nil, err
	}
	w.dirs = []string{w.root}
	for _, dir := range o.AddDirs {
		if err := w.AddDir(dir); err != nil {
			return nil, err
		}
	}
	for _, dir := range o.Exclude {
		abs, err := w.follow(dir)
		if err != nil {
			return nil, err
		}
		if !fspath.Within(abs, w.root) {
			w.exclude = append(w.exclude, abs)
		}
	}
	return w, nil
}

// BeforeStep has hook called before each step of a commit, so that a test can fail it or kill it there. An error fails that step.
func (w *Workspace) BeforeStep(hook func(step string) error) { w.beforeStep = hook }

// Root returns the project folder, absolute and with links resolved.
func (w *Workspace) Root() string { return w.root }

// Dirs returns the folders inside the boundary: the root, then the added ones.
func (w *Workspace) Dirs() []string {
	w.dirsMu.RLock()
	defer w.dirsMu.RUnlock()
	return slices.Clone(w.dirs)
}

// AddDir widens the boundary by a folder.
func (w *Workspace) AddDir(dir string) error {
	abs, err := w.disk().folder(dir)
	if err != nil {
		return err
	}
	w.dirsMu.Lock()
	defer w.dirsMu.Unlock()
	if !slices.ContainsFunc(w.dirs, func(known string) bool { return fspath.Within(known, abs) }) {
		w.dirs = append(w.dirs, abs)
	}
	return nil
}

// Through returns a view of the workspace whose every read sees the layer. A view cannot Commit.
func (w *Workspace) Through(l Layer) *Workspace { return &Workspace{shared: w.shared, layer: l} }

func (w *Workspace) disk() *Workspace { return w.Through(nil) }

func (w *Workspace) folder(name string) (string, error) {
	abs, err := w.follow(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(abs)
	if err != nil {
		return "", fmt.Errorf("cannot use the folder %s: %w", abs, cause(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", abs)
	}
	return abs, nil
}

// dirOf returns the folder of the boundary that holds abs.
func (w *Workspace) dirOf(abs string) (string, bool) {
	w.dirsMu.RLock()
	defer w.dirsMu.RUnlock()
	for _, dir := range w.dirs {
		if fspath.Within(dir, abs) {
			return dir, true
		}
	}
	return "", false
}
