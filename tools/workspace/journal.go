package workspace

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sayso/config/safefile"
	"sayso/diffview/diff"
)

// A journal is a JSON Lines file that lasts as long as one commit: a journalHeader, a journalEntry for each file
// written in place, and one with the outcome. Its writer holds a lock on it, so one that can be locked was left by a crash.
const (
	journalVersion = 2
	journalSuffix  = ".journal"
)

// Paths are stored as bytes, as JSON strings cannot hold every file name.
type journalHeader struct {
	Version int           `json:"version"`
	Root    []byte        `json:"root"`
	Added   [][]byte      `json:"added,omitempty"`
	Files   []journalFile `json:"files"`
	// Temporary is all that format 1 says of the files.
	Temporary [][]byte `json:"temporary,omitempty"`
}

// journalFile is one change. Before and After are the digests of its sides, and Mode is After's.
type journalFile struct {
	Path      []byte      `json:"path"`
	Temporary []byte      `json:"temporary"`
	Before    string      `json:"before"`
	After     string      `json:"after"`
	Mode      fs.FileMode `json:"mode"`
	Identity  string      `json:"identity,omitempty"`
}

type journalEntry struct {
	Path    []byte  `json:"path,omitempty"`
	Before  []byte  `json:"before,omitempty"`
	After   []byte  `json:"after,omitempty"`
	Outcome outcome `json:"outcome,omitempty"`
}

// outcome is how a commit ended. It is "" for one that was cut short before that was decided.
type outcome string

const (
	succeeded outcome = "succeeded"
	failed    outcome = "failed"
)

// digest stands for a file's kind and content. It is "" for no file.
func digest(file diff.File) string {
	switch {
	case !file.Exists:
		return ""
	case file.Mode&fs.ModeSymlink != 0:
		return fmt.Sprintf("link:%x", sha256.Sum256(file.Data))
	}
	return fmt.Sprintf("%x", sha256.Sum256(file.Data))
}

type journal struct {
	file    *os.File
	unlock  func()
	decoder *json.Decoder
	// err is why the journal could not be begun. Only a write in place cannot do without it.
	err error
}

func (w *Workspace) beginJournal(id string, targets []*target) *journal {
	j := &journal{}
	if w.recovery == "" {
		return j
	}
	if j.err = os.MkdirAll(w.recovery, 0o700); j.err != nil {
		return j
	}
	j.file, j.err = os.OpenFile(filepath.Join(w.recovery, id+journalSuffix), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if j.err != nil {
		return j
	}
	j.unlock, _ = safefile.LockFile(j.file) // Where locks do not work, Recover cannot take one either.
	header := journalHeader{Version: journalVersion, Root: []byte(w.root)}
	for _, dir := range w.Dirs()[1:] {
		header.Added = append(header.Added, []byte(dir))
	}
	for _, t := range targets {
		header.Files = append(header.Files, journalFile{
			Path:      []byte(t.abs),
			Temporary: []byte(filepath.Join(t.root.Name(), t.temporary)),
			Before:    digest(t.Before),
			After:     digest(t.After),
			Mode:      t.After.Mode,
			Identity:  t.Identity,
		})
	}
	j.err = json.NewEncoder(j.file).Encode(header)
	return j
}

// claimJournal locks a journal that no running commit holds, and reads its header. Any other gives nil.
func claimJournal(name string) (*journal, journalHeader, error) {
	var header journalHeader
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if missing(err) {
		return nil, header, nil
	} else if err != nil {
		return nil, header, cause(err)
	}
	j := &journal{file: file, decoder: json.NewDecoder(file)}
	if j.unlock, err = safefile.TryLockFile(file); err == nil {
		if j.decoder.Decode(&header) == nil || header.Version != 0 {
			return j, header, nil
		}
		// Without a header it holds nothing, but a young one's writer may be just about to lock it.
		if info, err := file.Stat(); err == nil && time.Since(info.ModTime()) > time.Hour {
			j.end()
		}
	}
	j.leave()
	return nil, header, nil
}

// entries reads the rest of a claimed journal. A cut last entry is no loss: its write had not begun.
func (j *journal) entries() (inPlace []journalEntry, ended outcome) {
	for {
		var entry journalEntry
		if j.decoder.Decode(&entry) != nil || entry.Outcome != "" {
			return inPlace, entry.Outcome
		}
		inPlace = append(inPlace, entry)
	}
}

// save stores, durably, what a write in place is about to replace and with what.
func (j *journal) save(abs string, before, after []byte) error {
	if j.file == nil || j.err != nil {
		return j.err
	}
	if err := json.NewEncoder(j.file).Encode(journalEntry{Path: []byte(abs), Before: before, After: after}); err != nil {
		return err
	}
	syncFolder(filepath.Dir(j.file.Name()))
	return j.file.Sync()
}

// conclude notes the outcome. If that is lost, Recover goes by the files alone.
func (j *journal) conclude(ended outcome) {
	if j.file != nil {
		_ = json.NewEncoder(j.file).Encode(journalEntry{Outcome: ended})
	}
}

// end removes the journal. It is emptied while still locked, so nobody who has it open can mistake it for a crash's.
func (j *journal) end() {
	if file := j.file; file != nil {
		_ = file.Truncate(0)
		j.leave()
		os.Remove(file.Name())
	}
}

// leave hands the journal over to the next Recover.
func (j *journal) leave() {
	if j.file == nil {
		return
	}
	if j.unlock != nil {
		j.unlock()
	}
	j.file.Close()
	j.file = nil
}
