package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"sayso/tools/fspath"
)

const (
	separator = string(filepath.Separator)
	maxLinks  = 40
	// maxPath is the longest path, in bytes, that Linux takes. Other systems take less.
	maxPath = 4096
)

// Path is a place inside the boundary. It need not exist.
type Path struct {
	// Abs is absolute, with links resolved.
	Abs string
	// Name is slash-separated: relative to the root, or absolute in an added folder.
	Name string
}

// Resolve follows a name, absolute or relative to the root, to where it really leads.
// Outside the boundary that is a *BoundaryError.
func (w *Workspace) Resolve(name string) (Path, error) {
	abs, err := w.follow(name)
	if err != nil {
		return Path{}, err
	}
	return w.inside(abs)
}

// ResolveForWrite is Resolve for a file to be written: it also refuses git's own files.
func (w *Workspace) ResolveForWrite(name string) (Path, error) {
	p, err := w.Resolve(name)
	if err != nil {
		return Path{}, err
	}
	if underDotGit(filepath.Clean(name)) || isGits(p.Abs, w.gitDir()) {
		return Path{}, &BoundaryError{Path: p.Abs, Git: true}
	}
	return p, nil
}

// ResolveEntry is ResolveForWrite for an entry to be deleted or moved: a link at the end of the name is not followed.
func (w *Workspace) ResolveEntry(name string) (Path, error) {
	dir, base := filepath.Split(name)
	if parent, err := w.ResolveForWrite(dir); err == nil {
		abs := filepath.Join(parent.Abs, base)
		if info, err := w.lstat(abs); err == nil && info.Mode()&fs.ModeSymlink != 0 && !underDotGit(base) {
			return w.inside(filepath.Join(parent.Abs, w.spelling(parent.Abs, base, info)))
		}
	}
	return w.ResolveForWrite(name)
}

// PathOf places a name, such as the Path of a Change, without following links or checking the boundary.
func (w *Workspace) PathOf(name string) Path {
	if filepath.IsAbs(name) {
		return w.pathAt(filepath.Clean(name))
	}
	return w.pathAt(filepath.Join(w.root, name))
}

func (w *Workspace) inside(abs string) (Path, error) {
	if _, ok := w.dirOf(abs); !ok {
		return Path{}, &BoundaryError{Path: abs}
	}
	return w.pathAt(abs), nil
}

func (w *Workspace) pathAt(abs string) Path {
	if fspath.Within(w.root, abs) {
		return Path{Abs: abs, Name: filepath.ToSlash(relative(w.root, abs))}
	}
	return Path{Abs: abs, Name: filepath.ToSlash(abs)}
}

// entryPath places the Path of a Change, following no link.
func (w *Workspace) entryPath(name string) (Path, error) { return w.inside(w.PathOf(name).Abs) }

// follow resolves a name one part at a time, as the system would, so that ".." after a link
// and a link to a file that does not exist yet both come out where a write would go.
func (w *Workspace) follow(name string) (string, error) {
	if strings.ContainsRune(name, 0) {
		return "", errors.New("a path cannot hold a NUL character")
	}
	if len(name) > maxPath {
		return "", fmt.Errorf("the path %.60s… has %d bytes, over the limit of %d", name, len(name), maxPath)
	}
	at, parts := splitFrom(w.root, expandHome(name))
	for links := 0; len(parts) > 0; {
		dir, part := at, parts[0]
		at, parts = filepath.Join(dir, part), parts[1:]
		if part == "" || part == "." || part == ".." {
			continue
		}
		info, err := w.lstat(at)
		if err != nil {
			continue // Whoever opens the path gets the error, once it has passed the boundary.
		}
		target, isLink := w.linkTarget(at, info)
		if !isLink {
			at = filepath.Join(dir, w.spelling(dir, part, info))
			continue
		}
		if links++; links > maxLinks {
			return "", fmt.Errorf("%s leads through a loop of symbolic links", name)
		}
		var first []string
		at, first = splitFrom(dir, target)
		parts = append(first, parts...)
	}
	return at, nil
}

func (w *Workspace) linkTarget(abs string, info fs.FileInfo) (string, bool) {
	// Windows reports a junction as irregular.
	if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return "", false
	}
	target, err := w.readlink(abs)
	return target, err == nil
}

// splitFrom returns the folder where a path starts, which is dir for a relative one, and its parts.
func splitFrom(dir, path string) (start string, parts []string) {
	path = filepath.FromSlash(path)
	if volume := filepath.VolumeName(path); volume != "" {
		dir, path = strings.ToUpper(volume)+separator, path[len(volume):]
	} else if strings.HasPrefix(path, separator) {
		dir = filepath.VolumeName(dir) + separator
	}
	return dir, strings.Split(path, separator)
}

func expandHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return home + name[1:]
		}
	}
	return name
}

// spelling returns a name as its folder lists it. Where the file system ignores case or Unicode
// form, a file would otherwise have many paths, and rules and drafts would know only one of them.
func (w *Workspace) spelling(dir, name string, info fs.FileInfo) string {
	same := func(other string) bool {
		found, err := w.lstat(filepath.Join(dir, other))
		return err == nil && os.SameFile(info, found)
	}
	ascii := !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if ascii && (other == name || !same(other)) {
		return name
	}
	entries, _ := w.readDir(dir) // Without a listing the name stands.
	for _, fits := range []func(string) bool{
		func(listed string) bool { return listed == name },
		func(listed string) bool { return strings.EqualFold(listed, name) },
		same,
	} {
		if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return fits(e.Name()) }); i >= 0 {
			return entries[i].Name()
		}
	}
	return name
}

// relative returns the path from dir to abs, which is within it.
func relative(dir, abs string) string {
	if abs == dir {
		return "."
	}
	return strings.TrimPrefix(abs[len(dir):], separator)
}
