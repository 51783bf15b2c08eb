package track

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sayso/tools/stamp"
)

// checkpoint is a snapshot on disk. It lasts as long as one command, and one that cannot be read only leaves that command uncovered.
type checkpoint struct {
	Taken   time.Time
	Tops    []string
	Cut     bool
	Heads   map[string]string
	Folders map[string][]checkpointEntry
}

type checkpointEntry struct {
	Name, Hash, Identity string
	Stamp                stamp.Stamp
	Watched, Reliable    bool
}

// Checkpoint writes what Before recorded to a file, so that Resume can take the place of After if the process is killed.
func (t *Tracker) Checkpoint(path string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.open {
		return errors.New("the files were not recorded")
	}
	s := t.known
	saved := checkpoint{Taken: s.taken, Tops: s.tops, Cut: s.cut, Heads: s.heads, Folders: make(map[string][]checkpointEntry, len(s.folders))}
	for dir, entries := range s.folders {
		list := make([]checkpointEntry, len(entries))
		for i, e := range entries {
			list[i] = checkpointEntry{e.name, e.hash, e.identity, e.Stamp, e.watched, e.reliable}
		}
		saved.Folders[dir] = list
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(saved), file.Close())
}

// Resume reports what has changed since a Checkpoint that another process wrote.
func (t *Tracker) Resume(ctx context.Context, path string) (Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return Report{}, fmt.Errorf("the record of the files before it is gone: %w", err)
	}
	defer file.Close()
	var saved checkpoint
	if err := gob.NewDecoder(bufio.NewReader(file)).Decode(&saved); err != nil {
		return Report{}, fmt.Errorf("the record of the files before it is damaged: %w", err)
	}
	s := &snapshot{taken: saved.Taken, tops: saved.Tops, cut: saved.Cut, heads: saved.Heads, folders: map[string]folder{}}
	for dir, list := range saved.Folders {
		entries := make(folder, len(list))
		for i, e := range list {
			entries[i] = entry{name: e.Name, hash: e.Hash, identity: e.Identity, Stamp: e.Stamp, watched: e.Watched, reliable: e.Reliable}
		}
		s.folders[dir] = entries
	}
	resumed := &Tracker{w: t.w, store: t.store, cacheDir: t.cacheDir, limits: t.limits, known: s, open: true}
	return resumed.After(ctx)
}
