package mirror

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/stamp"
)

// limit is the most that is copied.
type limit struct {
	bytes   int64
	entries int
}

func (l limit) String() string { return fmt.Sprintf("%d GB or %d files", l.bytes>>30, l.entries) }

var (
	projectLimit = limit{bytes: 4 << 30, entries: 500_000}
	// ignoredLimit holds for each ignored file or folder.
	ignoredLimit = limit{bytes: 2 << 30, entries: 500_000}
)

// fits reports whether a real folder is within a limit, and stops counting when it is not.
// With rules, it leaves out what they ignore.
func (r *refresh) fits(dir string, rules *tree.Rules, room limit) bool {
	r.subtract(dir, rules, &room)
	return room.bytes >= 0 && room.entries >= 0
}

func (r *refresh) subtract(path string, rules *tree.Rules, room *limit) {
	dir, err := stamp.OpenFolder(path)
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0) // What cannot be listed is not copied.
	for _, name := range names {
		if room.bytes < 0 || room.entries < 0 || r.ctx.Err() != nil {
			return
		}
		s, _ := stamp.In(dir, name)
		abs := filepath.Join(path, name)
		// Matching every small file would cost more than counting the few that are ignored.
		ignored := rules != nil && (s.Mode.IsDir() || s.Size > maxText) && rules.Ignores(abs, s.Mode.IsDir())
		if name == ".git" || ignored || s.Mode.IsDir() && slices.Contains(r.o.Private, abs) {
			continue
		}
		room.entries--
		switch {
		case !s.Mode.IsDir():
			room.bytes -= s.Size
		case rules == nil:
			r.subtract(abs, nil, room)
		default:
			r.subtract(abs, new(rules.Enter(abs)), room)
		}
	}
}

// isCache knows a build's cache, such as Cargo's target, by its tag. Some tools tag a Python environment too.
func isCache(dir string) bool {
	return fspath.IsFolder(dir) && fspath.Exists(filepath.Join(dir, "CACHEDIR.TAG")) && !fspath.Exists(filepath.Join(dir, "pyvenv.cfg"))
}

// ignoredFolder brings in a real folder that git ignores. It is copied, as through a link
// node_modules and .venv lead back to the real sources, and a build writes to the user's own output.
func (r *refresh) ignoredFolder(at place, n *node, o origin, target *destination) error {
	at.ignored = at.abs
	at.depth = 1
	copied := fspath.IsFolder(r.Path(at.abs))
	switch {
	case isCache(at.abs):
		// The copy builds its own, and keeps it from one draft to the next.
		*n = node{Name: n.Name, Kind: ignoredFolder}
		if !isCache(r.Path(at.abs)) {
			return target.remove(n.Name)
		}
		n.Copy = stamp.At(r.Path(at.abs))
	case !copied && !r.fits(at.abs, nil, ignoredLimit):
		r.link(at.abs, n, target)
		return nil
	default:
		n.Kind = ignoredFolder
		if err := r.makeFolder(at, n, o, target); err != nil {
			return err
		}
	}
	r.owned.Store(at.abs, true)
	return nil
}

func (r *refresh) link(abs string, n *node, target *destination) {
	*n = node{Name: n.Name, Kind: linked}
	r.lasting[abs] = fmt.Sprintf("%s is too large to copy (over %s), so it points at the real project: what it loads may not be the draft's code.", abs, ignoredLimit)
	if err := target.link(n.Name, abs); err != nil {
		r.lasting[abs] = fmt.Sprintf("%s is too large to copy (over %s), so commands do not find it.", abs, ignoredLimit)
	}
}

// Update carries over a change that the source has made inside an ignored folder, where Refresh does not look again.
func (m *Mirror) Update(abs string) error {
	if _, owned := m.Locate(abs); !owned {
		return nil
	}
	if err := m.root.MkdirAll(relative(filepath.Dir(abs)), 0o755); err != nil {
		return err
	}
	target := &destination{m: m, abs: filepath.Dir(abs)}
	defer target.close()
	name := filepath.Base(abs)
	path, ok := m.o.Source.Locate(abs)
	if !ok {
		return target.remove(name)
	}
	if to, err := os.Readlink(path); err == nil {
		return target.link(name, m.toCopy(to))
	}
	return target.copy(name, path, stamp.At(path))
}
