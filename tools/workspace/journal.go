package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// A journal is a JSON Lines file that lasts as long as one commit: a journalHeader, then a journalEntry for
// each file written in place. Its writer holds a lock on it, so one that can be locked was left by a crash.
const (
	journalVersion = 1
	journalSuffix  = ".journal"
)

// Paths are stored as bytes, as JSON strings cannot hold every file name.
type journalHeader struct {
	Version   int      `json:"version"`
	Root      []byte   `json:"root"`
	Temporary [][]byte `json:"temporary"`
}

type journalEntry struct {
	Path   []byte `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

type journal struct {
	file *os.File
	// err is why the journal could not be begun. Only a write in place cannot do without it.
	err error
}

func (w *Workspace) beginJournal(id string, temporary []string) *journal {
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
	_ = lock(j.file, true) // Where locks do not work, Recover cannot take one either.
	header := journalHeader{Version: journalVersion, Root: []byte(w.root)}
	for _, name := range temporary {
		header.Temporary = append(header.Temporary, []byte(name))
	}
	j.err = json.NewEncoder(j.file).Encode(header)
	return j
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

// end removes the journal. It is emptied while still locked, so nobody who has it open can mistake it for a crash's.
func (j *journal) end() {
	if j.file != nil {
		_ = j.file.Truncate(0)
		j.file.Close()
		os.Remove(j.file.Name())
	}
}

// leave hands the journal over to the next Recover.
func (j *journal) leave() {
	if j.file != nil {
		j.file.Close()
	}
}
