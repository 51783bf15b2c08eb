package draft

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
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
	// Unknown says why the earlier content is not known. Such a file cannot be applied.
	Unknown string `json:"unknown,omitempty"`
	// Deleted marks the deletion of a file or folder that has no whiteout yet, as only Linux can make one.
	Deleted bool `json:"deleted,omitempty"`
}

// hidesOnly reports whether a record only keeps something out of sight that is no change to offer: a folder, or an ignored file.
func (r record) hidesOnly() bool { return r == record{Deleted: true} }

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
	return manifest{Version: version, Opened: time.Now(), Files: byName[record]{}, Sealed: byName[bool]{}}
}

func (d *Draft) loadManifest() error {
	m, err := safefile.ReadJSON[manifest](d.path(manifestFile), version)
	if err != nil {
		return fmt.Errorf("cannot open the draft: %w", err)
	}
	if m.Files == nil {
		m = newManifest()
	}
	if m.Sealed == nil {
		m.Sealed = byName[bool]{}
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
	deleted := &deletions{paths: map[string]bool{}, above: map[string]bool{}}
	for name, r := range d.manifest.Files {
		if !r.Deleted {
			continue
		}
		deleted.paths[d.abs(name)] = true
		for dir := filepath.Dir(d.abs(name)); !deleted.above[dir]; dir = filepath.Dir(dir) {
			deleted.above[dir] = true
		}
	}
	d.layers.deleted.Store(deleted)
}

func (d *Draft) setDeleted(name string, deleted bool) {
	r := d.manifest.Files[name]
	r.Deleted = deleted
	d.manifest.Files[name] = r
}

func (d *Draft) newRecord(before diff.File) (record, error) {
	if !before.Exists {
		return record{}, nil
	}
	hash, err := d.befores.Put(before.Data)
	return record{Hash: hash, Mode: before.Mode}, err
}
