// Package mirror keeps a private copy of some folders, in which commands run where no overlay can be mounted.
//
// Refresh makes the copy show what a Source does, and Collect finds what a command then changed.
// Both go by stamps, so they read only the files that differ. Ignored folders are the exception:
// they can be huge, so they are compared once, at the first Refresh, and are the copy's own from then on.
package mirror

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sayso/tools/ignore"
	"sayso/tools/stamp"
)

// What a mirror's folder holds.
const (
	// treeDir stands for the top of the file system, so the copy of /a/b is treeDir/a/b.
	treeDir = "fs"
	// indexFile spares the next holder from comparing contents. Its name carries its format.
	indexFile = "index-1"
	clockFile = "clock"
)

// Source is what the copy is to show. Its paths are the real ones.
type Source interface {
	// Locate returns where the entry at abs is now, or false if it is deleted.
	Locate(abs string) (actual string, ok bool)
	ReadDir(abs string) ([]fs.DirEntry, error)
	// Alters reports whether anything in or below a folder may differ from the disk.
	Alters(dir string) bool
}

// Options say where the copy is, and what it shows.
type Options struct {
	// Dir belongs to this mirror until Close, and holds whatever an earlier one left.
	Dir    string
	Source Source
	// Rules reads the real ignore files.
	Rules ignore.Loader
	// Private lists folders that are left out, and Secret reports whether a file is left empty.
	Private []string
	Secret  func(abs string) bool
}

// Mirror is a private copy. Only Locate and ToReal may be called while another method runs.
type Mirror struct {
	o    Options
	tree string
	// root keeps writes inside the copy, whatever links a command has left there.
	root *os.Root
	// nodes holds what is known of each top, by its real path.
	nodes map[string]*node
	tops  []string
	// trusted is set while the copy is known to be as the nodes say.
	trusted bool
	repos   map[string]*repository
	// lasting holds the warnings that apply to every command, by the path concerned, and latest those for the last one.
	lasting map[string]string
	latest  []string
	// environments holds what each site-packages folder has installed for editing, once it has been searched.
	environments map[string]editable
	// owned holds the real paths of the ignored folders.
	owned sync.Map
}

type kind uint8

const (
	// plain entries are compared before and after each command.
	plain kind = iota
	ignoredFolder
	// secret files are empty in the copy.
	secret
	// linked entries are ignored and too large to copy.
	linked
	// foreign entries are not copied in either direction: pipes, .git, and what cannot be read.
	foreign
)

// node is an entry of the copy. Its fields are exported for encoding/gob.
type node struct {
	Name string
	Kind kind
	// Source and Copy are the stamps of the two sides when they were last known to agree.
	// Unless Reliable is set, the source may have changed since without a new stamp.
	Source, Copy stamp.Stamp
	Reliable     bool
	// Children is in order of name.
	Children []*node
}

// child returns the node for a name, or a new one. at is a guess, which is right wherever a folder has not changed.
func (n *node) child(at int, name string) *node {
	if at < len(n.Children) && n.Children[at].Name == name {
		return n.Children[at]
	}
	if i, found := slices.BinarySearchFunc(n.Children, name, func(c *node, name string) int { return strings.Compare(c.Name, name) }); found {
		return n.Children[i]
	}
	return &node{Name: name}
}

func (n *node) names() []string {
	names := make([]string, len(n.Children))
	for i, c := range n.Children {
		names[i] = c.Name
	}
	return names
}

// sameListing reports whether a folder's stamp proves that it still has the same names in it.
func sameListing(was, is stamp.Stamp) bool { return was == is && is.Inode != 0 }

// Open takes over the copy in o.Dir. It copies nothing yet.
func Open(o Options) (*Mirror, error) {
	m := &Mirror{o: o, tree: filepath.Join(o.Dir, treeDir), environments: map[string]editable{}}
	if err := os.MkdirAll(m.tree, 0o700); err != nil {
		return nil, err
	}
	var err error
	if m.root, err = os.OpenRoot(m.tree); err != nil {
		return nil, err
	}
	if err := m.loadIndex(); err != nil || m.nodes == nil {
		m.nodes = map[string]*node{}
	}
	return m, nil
}

func (m *Mirror) loadIndex() error {
	f, err := os.Open(filepath.Join(m.o.Dir, indexFile))
	if err != nil {
		return err
	}
	defer f.Close()
	return gob.NewDecoder(bufio.NewReader(f)).Decode(&m.nodes)
}

// Close leaves the copy for the next holder. An index that is old or cut short only costs that one time.
func (m *Mirror) Close() error {
	defer m.root.Close()
	f, err := os.Create(filepath.Join(m.o.Dir, indexFile))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(f).Encode(m.nodes), f.Close())
}

// Locate returns the copy of a path that is an ignored folder, or lies in one.
func (m *Mirror) Locate(abs string) (string, bool) {
	for dir := abs; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, ok := m.owned.Load(dir); ok {
			return m.Path(abs), true
		}
	}
	return "", false
}

// Path returns where the copy of a real path is.
func (m *Mirror) Path(abs string) string { return filepath.Join(m.tree, relative(abs)) }

// BuildDir returns a folder for the output and caches of builds that would otherwise write outside the copy.
func (m *Mirror) BuildDir() string { return filepath.Join(m.o.Dir, "build") }

// relative returns the name of a real path's copy within the tree.
func relative(abs string) string {
	volume := filepath.VolumeName(abs)
	return filepath.Join(".", strings.Trim(volume, `\:`), abs[len(volume):])
}

// Warnings says what a reader of the last command's output must know to trust it.
func (m *Mirror) Warnings() []string {
	warnings := slices.Clone(m.latest)
	for _, warning := range m.lasting {
		warnings = append(warnings, warning)
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}
