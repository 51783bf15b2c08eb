package mirror

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/stamp"
)

// refresh is one pass over the source.
type refresh struct {
	*Mirror
	ctx     context.Context
	started time.Time
	// newest is the stamp of the real file or folder that changed last.
	newest stamp.Stamp
	// secrets and repositories are those that the pass came by.
	secrets, repositories []string
}

// place is a folder on a pass's way.
type place struct {
	abs   string
	rules tree.Rules
	// altered is set if the source may differ from the disk here.
	altered bool
	// verify is set if the copy may be in any state, and first if the whole of it is new.
	verify, first bool
	// empty is set if the copy of this folder has just been made.
	empty bool
	// ignored is the ignored folder that this is or lies in, and depth is 1 for that one.
	ignored string
	depth   int
}

// Refresh makes the copy of each top show what the source does. No top may lie inside another.
// It returns the stamp of the real file or folder that was changed last.
func (m *Mirror) Refresh(ctx context.Context, tops []string) (newest stamp.Stamp, err error) {
	verify := !m.trusted || !slices.Equal(tops, m.tops)
	m.trusted = false
	m.tops = tops
	m.latest = nil
	if verify {
		m.repos = map[string]*repository{}
		m.lasting = map[string]string{}
		m.owned.Clear()
		if err := m.surround(); err != nil {
			return newest, err
		}
	}
	r := &refresh{Mirror: m, ctx: ctx, started: time.Now()}
	for _, top := range tops {
		if err := r.top(top, verify); err != nil {
			return newest, err
		}
	}
	if err := r.copyRepositories(); err != nil {
		return newest, err
	}
	if err := m.awaitTick(); err != nil {
		return newest, err
	}
	m.trusted = true
	return r.newest, nil
}

func (r *refresh) top(abs string, verify bool) error {
	at := place{abs: abs, rules: tree.RulesAt(r.o.Rules, abs), altered: r.o.Source.Alters(abs), verify: verify}
	if !fspath.IsFolder(r.Path(abs)) {
		if !r.fits(abs, &at.rules, projectLimit) {
			return fmt.Errorf("%s is too large to copy (over %s, without what git ignores): start sayso in a smaller folder, or use another mode", abs, projectLimit)
		}
		at.first = true
		at.verify = true
		if err := r.root.MkdirAll(relative(abs), 0o755); err != nil {
			return err
		}
	}
	if r.nodes[abs] == nil {
		r.nodes[abs] = &node{}
	}
	return r.folder(at, r.nodes[abs], stamp.At(abs))
}

// folder brings up to date a folder that the copy has. source is the stamp of the one that it is a copy of.
func (r *refresh) folder(at place, n *node, source stamp.Stamp) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	target := &destination{m: r.Mirror, abs: at.abs, empty: at.empty}
	defer target.close()
	var dir *os.File
	if !at.altered {
		// A real folder that cannot be read is an empty one.
		if dir, _ = stamp.OpenFolder(at.abs); dir != nil {
			defer dir.Close()
		}
	}
	var names []string
	switch {
	case at.altered:
		entries, _ := r.o.Source.ReadDir(at.abs)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	case n.Reliable && sameListing(n.Source, source) && !at.verify:
		names = n.names()
	case dir != nil:
		names, _ = dir.Readdirnames(0)
		slices.Sort(names)
	}
	names, err := r.removeOthers(at, n, names, target)
	if err != nil {
		return err
	}
	children := make([]*node, len(names))
	for i, name := range names {
		children[i] = n.child(i, name)
		if err := r.entry(at, children[i], r.find(at, dir, name), target); err != nil {
			return err
		}
	}
	n.Children = children
	n.Source = source
	n.Reliable = !at.altered && source.ReliableAt(r.started)
	if at.verify || target.opened() {
		n.Copy = stamp.At(r.Path(at.abs))
	}
	return nil
}

// origin is an entry of the source.
type origin struct {
	stamp.Stamp
	// drafted is where the entry is, if that is not its real path.
	drafted string
}

func (o origin) path(abs string) string {
	if o.drafted != "" {
		return o.drafted
	}
	return abs
}

// find gives no stamp for an entry that has just gone.
func (r *refresh) find(at place, dir *os.File, name string) (o origin) {
	if dir != nil {
		o.Stamp, _ = stamp.In(dir, name)
	} else if actual, ok := r.o.Source.Locate(filepath.Join(at.abs, name)); ok {
		o.Stamp = stamp.At(actual)
		if actual != filepath.Join(at.abs, name) {
			o.drafted = actual
		}
	}
	if o.drafted == "" && at.ignored == "" && name != ".git" && o.Changed > r.newest.Changed {
		r.newest = o.Stamp
	}
	return o
}

// removeOthers removes from the copy what the source lacks, and returns the names that stay.
func (r *refresh) removeOthers(at place, n *node, names []string, target *destination) ([]string, error) {
	if at.empty {
		return names, nil
	}
	present := n.names()
	if at.verify {
		var err error
		if present, err = r.listCopy(at.abs); err != nil {
			return nil, err
		}
	}
	if slices.Equal(present, names) {
		return names, nil
	}
	for i, name := range present {
		place, wanted := slices.BinarySearch(names, name)
		abs := filepath.Join(at.abs, name)
		switch {
		case wanted:
		case n.child(i, name).Kind == ignoredFolder && isCache(r.Path(abs)), name == ".git" && !at.verify:
			names = slices.Insert(names, place, name)
		default:
			r.owned.Delete(abs)
			if err := target.remove(name); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// listCopy returns the names in a folder of the copy, in order. It opens one that a command has closed.
func (m *Mirror) listCopy(abs string) ([]string, error) {
	if mode := stamp.At(m.Path(abs)).Mode; mode.IsDir() && mode&0o700 != 0o700 {
		if err := m.root.Chmod(relative(abs), mode.Perm()|0o700); err != nil {
			return nil, err
		}
	}
	dir, err := stamp.OpenFolder(m.Path(abs))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	slices.Sort(names)
	return names, err
}

func (r *refresh) entry(at place, n *node, o origin, target *destination) error {
	if n.Kind == plain && n.Reliable && n.Source == o.Stamp && !o.Mode.IsDir() && !at.verify {
		return nil
	}
	abs := filepath.Join(at.abs, n.Name)
	switch {
	case n.Name == ".git":
		if at.ignored == "" {
			r.repositories = append(r.repositories, at.abs)
		}
		*n = node{Name: n.Name, Kind: foreign}
		if !at.verify {
			return nil
		}
		return target.remove(n.Name)
	case n.Kind == ignoredFolder && o.Stamp == (stamp.Stamp{}) && isCache(r.Path(abs)):
		r.owned.Store(abs, true)
		return nil
	case o.Stamp == (stamp.Stamp{}), o.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0, slices.Contains(r.o.Private, abs):
		*n = node{Name: n.Name, Kind: foreign}
		return target.remove(n.Name)
	case o.Mode.IsDir():
		return r.subfolder(at, n, o, target)
	}
	return r.file(at, n, o, target)
}

func (r *refresh) subfolder(at place, n *node, o origin, target *destination) error {
	next := at
	next.abs = filepath.Join(at.abs, n.Name)
	next.rules = at.rules.Enter(next.abs)
	next.altered = at.altered && r.o.Source.Alters(next.abs)
	if at.ignored != "" {
		next.depth++
	} else if at.verify || n.Kind != plain || !n.Copy.Mode.IsDir() {
		known := !at.verify && (n.Kind == ignoredFolder || n.Kind == linked)
		ignored := o.drafted == "" && at.rules.Ignores(next.abs, true)
		if known && (ignored || o.drafted != "") {
			return nil
		}
		next.verify = true
		if ignored {
			return r.ignoredFolder(next, n, o, target)
		}
		r.owned.Delete(next.abs)
	}
	n.Kind = plain
	next.empty = false
	if next.verify {
		return r.makeFolder(next, n, o, target)
	}
	return r.folder(next, n, o.Stamp)
}

// makeFolder is folder for one that the copy may lack.
func (r *refresh) makeFolder(at place, n *node, o origin, parent *destination) (err error) {
	if at.empty, err = parent.mkdir(n.Name, o.Mode); err != nil {
		return err
	}
	return r.folder(at, n, o.Stamp)
}

// awaitTick returns once the file system's clock has moved on, so that a command's first write gives a new stamp.
func (m *Mirror) awaitTick() error {
	clock := filepath.Join(m.o.Dir, clockFile)
	err := os.WriteFile(clock, []byte{0}, 0o600)
	start := stamp.At(clock).Modified
	// The coarsest clock, that of FAT, ticks every two seconds.
	for deadline := time.Now().Add(2 * time.Second); err == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if err = os.WriteFile(clock, []byte{0}, 0o600); stamp.At(clock).Modified != start {
			break
		}
	}
	return err
}
