package sandbox

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"sayso/config/safefile"
	"sayso/diffview/diff"
)

// version is the format of a draft's folder.
const version = 1

// manifest is what the upper folder cannot tell: how things stood before the draft changed them.
// Its keys are named like a Change.Path.
type manifest struct {
	Version int            `json:"version"`
	Opened  time.Time      `json:"opened"`
	Files   byName[record] `json:"files"`
	// Sealed holds the folders that the draft removed or replaced, once the files in them are recorded.
	// What the user saves there later is not the draft's to delete.
	Sealed byName[bool] `json:"sealed,omitempty"`
}

// record is a file as it was when the draft first changed it. The zero value means that there was none.
type record struct {
	Hash string      `json:"hash,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Unknown says why the earlier content is not known. Such a file cannot land.
	Unknown string `json:"unknown,omitempty"`
	// Deleted marks a deletion by Put that has no whiteout yet, as only Linux can make one.
	Deleted bool `json:"deleted,omitempty"`
}

// byName is a map whose keys are stored as pathText.
type byName[V any] map[string]V

func (m byName[V]) MarshalJSON() ([]byte, error) {
	escaped := make(map[string]V, len(m))
	for name, value := range m {
		escaped[pathText(name).escaped()] = value
	}
	return json.Marshal(escaped)
}

func (m *byName[V]) UnmarshalJSON(data []byte) error {
	var stored map[pathText]V
	err := json.Unmarshal(data, &stored)
	*m = byName[V]{}
	for name, value := range stored {
		(*m)[string(name)] = value
	}
	return err
}

// pathText is a path that survives JSON even if it is not UTF-8: stray bytes and % are written as %XX.
type pathText string

func (p pathText) MarshalText() ([]byte, error) { return []byte(p.escaped()), nil }

func (p pathText) escaped() string {
	var text []byte
	for s := string(p); s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		if r == '%' || r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, "%%%02X", s[0])
		} else {
			text = append(text, s[:size]...)
		}
		s = s[size:]
	}
	return string(text)
}

func (p *pathText) UnmarshalText(text []byte) error {
	s, err := url.PathUnescape(string(text))
	*p = pathText(s)
	return err
}

func newManifest() manifest {
	return manifest{Version: version, Opened: time.Now(), Files: byName[record]{}}
}

func (d *Draft) loadManifest() error {
	m, err := safefile.ReadJSON[manifest](d.path(manifestFile), version)
	if err != nil {
		return fmt.Errorf("cannot open the draft: %w", err)
	}
	if m.Files == nil {
		m = newManifest()
	}
	d.manifest = m
	d.publishDeletions()
	return nil
}

func (d *Draft) saveManifest() error {
	d.publishDeletions()
	if err := safefile.WriteJSON(d.path(manifestFile), d.manifest); err != nil {
		return fmt.Errorf("cannot save the draft: %w", err)
	}
	return nil
}

func (d *Draft) publishDeletions() {
	deleted := map[string]bool{}
	for name, r := range d.manifest.Files {
		if r.Deleted {
			deleted[d.abs(name)] = true
		}
	}
	d.layers.deleted.Store(&deleted)
}

func (d *Draft) newRecord(before diff.File) (record, error) {
	if !before.Exists {
		return record{}, nil
	}
	hash, err := d.befores.Put(before.Data)
	return record{Hash: hash, Mode: before.Mode}, err
}

// abs and name convert between a Change.Path and a path on disk.
func (d *Draft) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.o.Workspace.Root(), name)
}

func (d *Draft) name(abs string) string {
	if rel, ok := below(d.o.Workspace.Root(), abs); ok {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

// below returns the path from dir to abs, which is empty for dir itself. Both must be clean.
func below(dir, abs string) (rel string, ok bool) {
	if abs == dir {
		return "", true
	}
	return strings.CutPrefix(abs, strings.TrimSuffix(dir, separator)+separator)
}

func within(dir, abs string) bool {
	_, ok := below(dir, abs)
	return ok
}
