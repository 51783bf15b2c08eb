package mirror

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/stamp"
)

// Change is a file, link or folder that a command wrote or removed.
type Change struct {
	// Path is the real one.
	Path            string
	Folder, Removed bool
	// Ignored goes by the real ignore files for what is real, and by those of the copy for what is new.
	Ignored bool
	// Source is the stamp of the file that the command was given a copy of, or none.
	Source stamp.Stamp
}

// Report is what a command did to the copy.
type Report struct {
	// Changes can be made in this order.
	Changes []Change
	// Git is set if any command so far has changed a repository.
	Git bool
}

type collection struct {
	*Mirror
	Report
}

// ruleset holds the ignore rules inside a folder, as the user has them and as the copy does.
type ruleset struct{ real, copied tree.Rules }

func (r ruleset) enter(dir string) ruleset { return ruleset{r.real.Enter(dir), r.copied.Enter(dir)} }

func (r ruleset) ignores(abs string, isDir bool) bool {
	if info, err := os.Lstat(abs); err == nil {
		return r.real.Ignores(abs, info.IsDir())
	}
	return r.copied.Ignores(abs, isDir)
}

// Collect reports what has changed since Refresh. The next Refresh takes back whatever the source has not taken over.
func (m *Mirror) Collect() (Report, error) {
	c := &collection{Mirror: m}
	inCopy := tree.NewLoader(func(abs string) (string, bool) {
		if m.holds(abs) && !strings.Contains(filepath.ToSlash(abs)+"/", "/.git/") {
			return m.Path(abs), true
		}
		return abs, true
	})
	m.trusted = false
	for _, top := range m.tops {
		rules := ruleset{tree.RulesAt(m.o.Rules, top), tree.RulesAt(inCopy, top)}
		if err := c.folder(top, m.nodes[top], stamp.At(m.Path(top)), rules); err != nil {
			return Report{}, err
		}
	}
	m.trusted = true
	return c.Report, nil
}

func (m *Mirror) holds(abs string) bool {
	return slices.ContainsFunc(m.tops, func(top string) bool { return fspath.Within(top, abs) })
}

func (c *collection) folder(abs string, n *node, now stamp.Stamp, rules ruleset) error {
	names := n.names()
	present := names
	if !sameListing(n.Copy, now) {
		var err error
		if present, err = c.listCopy(abs); err != nil {
			return err
		}
		names = append(names, present...)
		slices.Sort(names)
		names = slices.Compact(names)
		n.Reliable = false
	}
	dir, err := stamp.OpenFolder(c.Path(abs))
	if err != nil {
		return err
	}
	defer dir.Close()
	children := make([]*node, 0, len(names))
	for i, name := range names {
		child := n.child(i, name)
		is, err := stamp.In(dir, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return &fs.PathError{Op: "stat", Path: filepath.Join(abs, name), Err: err}
		}
		// Where case does not count, a file that was renamed to another case is still found by its old name.
		if len(present) != len(names) {
			if _, listed := slices.BinarySearch(present, name); !listed {
				is = stamp.Stamp{}
			}
		}
		if is != child.Copy || is.Mode.IsDir() || name == ".git" {
			if err := c.entry(filepath.Join(abs, name), child, is, rules); err != nil {
				return err
			}
		}
		if is != (stamp.Stamp{}) || child.Kind != plain {
			children = append(children, child)
		}
	}
	n.Children = children
	n.Copy = now
	return nil
}

func (c *collection) entry(abs string, n *node, is stamp.Stamp, rules ruleset) error {
	gone := is == stamp.Stamp{}
	switch {
	case n.Name == ".git":
		n.Kind = foreign
		c.Git = c.Git || c.changedGit(filepath.Dir(abs))
		return nil
	case n.Kind == secret, c.isStandIn(abs, is):
		c.warnOfSecret(abs)
		n.Kind = secret
		n.Copy = stamp.Stamp{}
		return nil
	case n.Kind == linked, slices.Contains(c.o.Private, abs):
		return nil
	case is.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
		c.latest = append(c.latest, fmt.Sprintf("%s is not a regular file, and is not kept.", abs))
		*n = node{Name: n.Name, Kind: foreign}
		return nil
	}
	if n.Copy != (stamp.Stamp{}) && (gone || is.Mode.IsDir() != n.Copy.Mode.IsDir()) {
		c.removed(abs, n, rules)
		*n = node{Name: n.Name, Source: n.Source}
	}
	switch {
	case gone:
	case is.Mode.IsDir():
		return c.subfolder(abs, n, is, rules)
	case c.unchanged(abs, n, is):
		n.Copy = is
	default:
		c.Changes = append(c.Changes, Change{Path: abs, Ignored: rules.ignores(abs, false), Source: n.Source})
		*n = node{Name: n.Name, Copy: is}
	}
	return nil
}

// isStandIn reports whether a file takes the place of a secret, as it does when the folder of one is moved.
func (c *collection) isStandIn(abs string, is stamp.Stamp) bool {
	return is != (stamp.Stamp{}) && !is.Mode.IsDir() && c.o.Secret(abs) && (is.Size == 0 || fspath.Exists(abs))
}

func (c *collection) warnOfSecret(abs string) {
	c.latest = append(c.latest, fmt.Sprintf("%s may hold secrets, so commands find it empty, and what this one did to it is not kept.", abs))
}

// unchanged reports whether a file was only touched, or written as it was.
func (c *collection) unchanged(abs string, n *node, is stamp.Stamp) bool {
	source, ok := c.o.Source.Locate(abs)
	return ok && n.Copy != (stamp.Stamp{}) && stamp.At(source) == n.Source && c.same(abs, is, source, n.Source)
}

func (c *collection) subfolder(abs string, n *node, is stamp.Stamp, rules ruleset) error {
	made := n.Copy == stamp.Stamp{}
	// A pattern may have come or gone, but a folder whose files are followed stays followed.
	if n.Kind == ignoredFolder || len(n.Children) == 0 && n.Copy != is {
		if rules.ignores(abs, true) {
			if n.Copy != is {
				c.Changes = append(c.Changes, Change{Path: abs, Folder: true, Ignored: true})
			}
			n.Kind = ignoredFolder
			n.Copy = is
			c.owned.Store(abs, true)
			return nil
		}
		*n = node{Name: n.Name}
		c.owned.Delete(abs)
	}
	if made {
		c.Changes = append(c.Changes, Change{Path: abs, Folder: true})
	}
	return c.folder(abs, n, is, rules.enter(abs))
}

func (c *collection) removed(abs string, n *node, rules ruleset) {
	folder := n.Copy.Mode.IsDir()
	if n.Kind == plain {
		for _, child := range n.Children {
			switch child.Kind {
			case plain, ignoredFolder:
				c.removed(filepath.Join(abs, child.Name), child, rules.enter(abs))
			case secret:
				c.warnOfSecret(filepath.Join(abs, child.Name))
			default:
			}
		}
	}
	c.owned.Delete(abs)
	c.Changes = append(c.Changes, Change{Path: abs, Folder: folder, Removed: true, Ignored: rules.ignores(abs, folder), Source: n.Source})
}

// Export writes the copy of a file or link to the new path to, with paths into the copy turned into the project's own.
func (m *Mirror) Export(abs, to string) error {
	name := relative(abs)
	mode := stamp.At(m.Path(abs)).Mode
	if mode&fs.ModeSymlink != 0 {
		target, err := m.root.Readlink(name)
		if err != nil {
			return err
		}
		return os.Symlink(m.ToReal(target), to)
	}
	if mode&0o400 == 0 {
		if err := m.root.Chmod(name, mode.Perm()|0o400); err != nil {
			return err
		}
	}
	source, err := m.root.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	var content io.Reader = source
	if text, ok := readText(m.Path(abs)); ok {
		content = strings.NewReader(m.ToReal(text))
	}
	f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return fill(f, content, mode)
}
