package mirror

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/stamp"
)

// maxText is the size of the largest file in which paths are rewritten.
const maxText = 1 << 20

// file brings a file or link up to date.
func (r *refresh) file(at place, n *node, o origin, target *destination) error {
	abs := filepath.Join(at.abs, n.Name)
	now := n.Copy
	if at.empty {
		now = stamp.Stamp{}
	} else if at.verify {
		now = target.stamp(n.Name)
	}
	if at.verify {
		r.checkForRealPaths(at, abs)
	}
	intact := now == n.Copy && now != (stamp.Stamp{})
	var err error
	switch {
	case r.isSecret(at, abs):
		r.secrets = append(r.secrets, abs)
		if n.Kind == secret && intact {
			return nil
		}
		*n = node{Name: n.Name, Kind: secret}
		err = target.write(n.Name, strings.NewReader(""), 0o444)
	case o.Size > ignoredLimit.bytes && at.ignored == "" && at.rules.Ignores(abs, false):
		r.link(abs, n, target)
		return nil
	// A draft's file is written anew for each holder, to be newer than anything that the user has built meanwhile.
	case n.Kind == plain && intact && n.Reliable && n.Source == o.Stamp && o.drafted == "":
		return nil
	case (o.drafted == "" || !at.verify) && now != (stamp.Stamp{}) && r.same(abs, now, o.path(abs), o.Stamp):
		*n = node{Name: n.Name, Source: o.Stamp, Reliable: o.ReliableAt(r.started), Copy: now}
		return nil
	default:
		*n = node{Name: n.Name, Source: o.Stamp, Reliable: o.ReliableAt(r.started)}
		err = r.bring(at, abs, o, target)
	}
	if _, unreadable := errors.AsType[sourceError](err); unreadable {
		*n = node{Name: n.Name, Kind: foreign}
		return target.remove(n.Name)
	}
	n.Copy = target.stamp(n.Name)
	return err
}

// isSecret looks as far into ignored folders as the overlay's masks do.
func (r *refresh) isSecret(at place, abs string) bool {
	return at.depth <= tree.SecretDepth && filepath.Base(at.ignored) != "node_modules" && r.o.Secret(abs) && fspath.Exists(abs)
}

func (r *refresh) bring(at place, abs string, o origin, target *destination) error {
	name := filepath.Base(abs)
	if o.Mode&fs.ModeSymlink != 0 {
		to, err := os.Readlink(o.path(abs))
		if err == nil {
			if err = target.link(name, r.toCopy(to)); err != nil {
				r.lasting[abs] = fmt.Sprintf("Commands do not find the link %s, as it could not be copied.", abs)
			}
		}
		if err != nil {
			return sourceError{err}
		}
		return nil
	}
	var err error
	if text, ok := r.redirected(at, abs, o); ok {
		err = target.write(name, strings.NewReader(text), o.Mode)
	} else {
		err = target.copy(name, o.path(abs), o.Stamp)
	}
	if err != nil {
		return err
	}
	// Build tools go by times. A source that changes in the copy must look new, and an old build must not.
	when := time.Now()
	if o.drafted == "" && (at.first || at.ignored != "" || at.rules.Ignores(abs, false)) {
		when = time.Unix(0, o.Modified)
	}
	return target.root.Chtimes(name, when, when)
}

// same reports whether the copy of abs has the mode and content of the file at source, but for paths into the copy.
func (m *Mirror) same(abs string, copied stamp.Stamp, source string, original stamp.Stamp) bool {
	switch {
	case copied.Mode != original.Mode:
		return false
	case copied.Mode&fs.ModeSymlink != 0:
		a, errA := os.Readlink(m.Path(abs))
		b, errB := os.Readlink(source)
		return errA == nil && errB == nil && a == m.toCopy(b)
	case copied.Size > original.Size && copied.Size <= maxText:
		text, ok := readText(m.Path(abs))
		return ok && m.ToReal(text) == string(tree.ReadSmall(source))
	}
	return copied.Size == original.Size && sameContent(m.Path(abs), source, copied.Size)
}

func sameContent(pathA, pathB string, size int64) bool {
	a, err := os.Open(pathA)
	if err != nil {
		return false
	}
	defer a.Close()
	b, err := os.Open(pathB)
	if err != nil {
		return false
	}
	defer b.Close()
	partA := make([]byte, min(size+1, 256<<10))
	partB := make([]byte, len(partA))
	for {
		n, err := io.ReadFull(a, partA)
		k, _ := io.ReadFull(b, partB)
		if !bytes.Equal(partA[:n], partB[:k]) {
			return false
		}
		if err != nil {
			return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}

func readText(path string) (string, bool) {
	if s := stamp.At(path); !s.Mode.IsRegular() || s.Size > maxText {
		return "", false
	}
	data, err := os.ReadFile(path)
	return string(data), err == nil && bytes.IndexByte(data, 0) < 0
}
