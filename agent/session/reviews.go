package session

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/config/safefile"
	"sayso/diffview/diff"
	"sayso/tools/blob"
)

// A session's reviews are a folder beside its log: an index, and the contents that it names, each in a file named by its hash.
// They are not in the store of undo data, which drops its oldest.
const (
	reviewsVersion = 1
	reviewsFolder  = "reviews"
	reviewsIndex   = "reviews.json"
)

type storedReviews struct {
	Version  int        `json:"version"`
	Current  storedWork `json:"current,omitzero"`
	Rejected storedWork `json:"rejected,omitzero"`
	Aside    storedWork `json:"aside,omitzero"`
	Declined []string   `json:"declined,omitempty"`
}

type storedWork struct {
	Purpose event.Purpose `json:"purpose"`
	Round   int           `json:"round"`
	Choice  event.Choice  `json:"choice,omitempty"`
	Left    bool          `json:"left,omitempty"`
	Files   []storedFile  `json:"files"`
}

type storedFile struct {
	// Path is quoted as in Go, as JSON cannot hold every name.
	Path     string       `json:"path"`
	Charset  string       `json:"charset,omitempty"`
	Conflict bool         `json:"conflict,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
	Notes    []event.Note `json:"notes,omitempty"`
	// Versions holds the contents by their role.
	Versions map[string]event.Stored `json:"versions"`
}

// optionalVersions returns the versions that a file may have besides its before and after.
func optionalVersions(f *round.File) map[string]**diff.File {
	return map[string]**diff.File{"edited": &f.Edited, "ticked": &f.Ticked, "seen": &f.Seen, "earlier": &f.Earlier}
}

// Reviews stores what the reviewer has done in one session.
type Reviews struct {
	dir string
	// stored holds the hashes of the contents on disk.
	stored map[string]bool
	// unreadable is why Load failed. Such a folder is left as it is.
	unreadable error
}

// Reviews returns the store for the session's reviews. It touches no disk.
func (l *Log) Reviews() *Reviews { return reviewsIn(filepath.Dir(l.path), l.id) }

func reviewsIn(dir, name string) *Reviews {
	return &Reviews{dir: filepath.Join(dir, reviewsFolder, name), stored: map[string]bool{}}
}

func (r *Reviews) exist() bool {
	_, err := os.Stat(r.dir)
	return err == nil
}

// Load returns what was saved, which is nothing for a session that has saved none.
func (r *Reviews) Load() (state round.State, err error) {
	index, err := safefile.ReadJSON[storedReviews](filepath.Join(r.dir, reviewsIndex), reviewsVersion)
	contents := map[string][]byte{}
	if err == nil {
		state.Current, err = r.loadWork(index.Current, contents)
	}
	if err == nil {
		state.Rejected, err = r.loadWork(index.Rejected, contents)
	}
	if err == nil {
		state.Aside, err = r.loadWork(index.Aside, contents)
	}
	if err != nil {
		r.unreadable = err
		return round.State{}, err
	}
	state.Declined = round.Declined{}
	for _, key := range index.Declined {
		state.Declined[key] = true
	}
	return state, nil
}

func (r *Reviews) loadWork(stored storedWork, contents map[string][]byte) (round.Work, error) {
	work := round.Work{Purpose: stored.Purpose, Round: stored.Round, Choice: stored.Choice, Left: stored.Left}
	for _, s := range stored.Files {
		path, err := strconv.Unquote(s.Path)
		if err != nil {
			return work, fmt.Errorf("%s is damaged: delete it", r.dir)
		}
		versions := map[string]diff.File{}
		for role, version := range s.Versions {
			if versions[role], err = r.get(version, contents); err != nil {
				return work, err
			}
		}
		f := round.File{Notes: s.Notes}
		f.Change = diff.Change{Path: path, Charset: s.Charset, Before: versions["before"], After: versions["after"]}
		f.Conflict = s.Conflict
		f.Warnings = s.Warnings
		for role, field := range optionalVersions(&f) {
			if version, ok := versions[role]; ok {
				*field = &version
			}
		}
		for i := range f.Notes {
			f.Notes[i].Path = path
		}
		work.Files = append(work.Files, f)
	}
	return work, nil
}

func (r *Reviews) get(version event.Stored, contents map[string][]byte) (diff.File, error) {
	if version.Hash == "" {
		return diff.File{}, nil
	}
	data, loaded := contents[version.Hash]
	if !loaded {
		var err error
		data, err = os.ReadFile(filepath.Join(r.dir, filepath.Base(version.Hash)))
		if err != nil || blob.Hash(data) != version.Hash {
			return diff.File{}, fmt.Errorf("a content in %s is missing or damaged: take what you need from that folder, and delete it", r.dir)
		}
		contents[version.Hash] = data
		r.stored[version.Hash] = true
	}
	return diff.File{Data: data, Mode: version.Mode, Exists: true}, nil
}

// Save replaces what is stored in one step. It writes only the contents that are new.
func (r *Reviews) Save(state round.State) error {
	switch {
	case r.unreadable != nil:
		return r.unreadable
	case state.Empty():
		clear(r.stored)
		return os.RemoveAll(r.dir)
	}
	contents := map[string][]byte{}
	index := storedReviews{
		Version:  reviewsVersion,
		Current:  storeWork(state.Current, contents),
		Rejected: storeWork(state.Rejected, contents),
		Aside:    storeWork(state.Aside, contents),
		Declined: slices.Sorted(maps.Keys(state.Declined)),
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	for hash, data := range contents {
		if r.stored[hash] {
			continue
		}
		if err := os.WriteFile(filepath.Join(r.dir, hash), data, 0o600); err != nil {
			return err
		}
		r.stored[hash] = true
	}
	err := safefile.WriteJSON(filepath.Join(r.dir, reviewsIndex), index)
	for hash := range r.stored {
		if _, wanted := contents[hash]; !wanted && err == nil {
			delete(r.stored, hash)
			err = errors.Join(err, os.Remove(filepath.Join(r.dir, hash)))
		}
	}
	return err
}

func storeWork(work round.Work, contents map[string][]byte) storedWork {
	stored := storedWork{Purpose: work.Purpose, Round: work.Round, Choice: work.Choice, Left: work.Left}
	put := func(f diff.File) event.Stored {
		if !f.Exists {
			return event.Stored{}
		}
		hash := blob.Hash(f.Data)
		contents[hash] = f.Data
		return event.Stored{Hash: hash, Mode: f.Mode}
	}
	for _, f := range work.Files {
		versions := map[string]event.Stored{"before": put(f.Change.Before), "after": put(f.Change.After)}
		for role, field := range optionalVersions(&f) {
			if *field != nil {
				versions[role] = put(**field)
			}
		}
		stored.Files = append(stored.Files, storedFile{
			Path: strconv.Quote(f.Path()), Charset: f.Change.Charset, Conflict: f.Conflict, Warnings: f.Warnings, Notes: f.Notes, Versions: versions,
		})
	}
	return stored
}
