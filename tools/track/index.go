package track

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sayso/config/safefile"
	"sayso/tools/blob"
)

// The index caches the hashes of files whose stamps are reliable, one for each workspace. It is the hash of
// the rest, then for each file its folder (empty for the same again), name, hash and identity, each ended
// by a NUL, and its stamp. One that is damaged, or that cannot be written, only costs time.
const (
	indexSuffix = ".index2"
	// indexLife is how long the index of a workspace that is no longer used is kept.
	indexLife = 60 * 24 * time.Hour
)

func (t *Tracker) indexPath() string {
	return filepath.Join(t.cacheDir, blob.Hash([]byte(t.w.Root()))[:32]+indexSuffix)
}

func (t *Tracker) loadIndex() *snapshot {
	s := &snapshot{folders: map[string]folder{}}
	data, _ := os.ReadFile(t.indexPath())
	sum, data, _ := bytes.Cut(data, []byte{0})
	if string(sum) != blob.Hash(data) {
		return s
	}
	field := func() string {
		var value []byte
		value, data, _ = bytes.Cut(data, []byte{0})
		return string(value)
	}
	for dir := ""; len(data) > 0; {
		dir = cmp.Or(field(), dir)
		e := entry{name: field(), hash: field(), identity: field(), reliable: true}
		n, err := binary.Decode(data, binary.LittleEndian, &e.Stamp)
		if err != nil {
			break
		}
		s.folders[dir], data = append(s.folders[dir], e), data[n:]
	}
	return s
}

// saveIndex writes the index once a hundredth of it is out of date, so that most commands do not pay for it.
func (t *Tracker) saveIndex() {
	entries := 0
	for _, f := range t.known.folders {
		entries += len(f)
	}
	if t.unsaved == 0 || t.unsaved*100 < entries {
		return
	}
	t.unsaved = 0
	var data []byte
	previous := ""
	for _, f := range t.known.watched(func(e *entry) bool { return e.reliable }) {
		if f.dir != previous {
			data, previous = append(data, f.dir...), f.dir
		}
		data = append(data, "\x00"+f.name+"\x00"+f.hash+"\x00"+f.identity+"\x00"...)
		data, _ = binary.Append(data, binary.LittleEndian, &f.Stamp) // A stamp has a fixed size.
	}
	if safefile.Write(t.indexPath(), append([]byte(blob.Hash(data)+"\x00"), data...)) == nil {
		t.removeOldIndexes()
	}
}

func (t *Tracker) removeOldIndexes() {
	entries, _ := os.ReadDir(t.cacheDir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.Contains(e.Name(), ".index") && time.Since(info.ModTime()) > indexLife {
			_ = os.Remove(filepath.Join(t.cacheDir, e.Name()))
		}
	}
}
