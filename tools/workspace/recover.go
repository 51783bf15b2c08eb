package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Recover cleans up after commits to this workspace that a crash cut short, and returns a sentence for the user about each
// file concerned. A half-written file gets its old content back. One that has changed since is left alone, and its old
// content is kept in the recovery folder. Commits under way in other processes are not touched.
func (w *Workspace) Recover() ([]string, error) {
	if w.recovery == "" {
		return nil, nil
	}
	w.commitMu.Lock()
	defer w.commitMu.Unlock()
	entries, err := os.ReadDir(w.recovery)
	if missing(err) {
		return nil, nil
	}
	var notices []string
	for _, entry := range entries {
		if name := filepath.Join(w.recovery, entry.Name()); strings.HasSuffix(name, journalSuffix) {
			more, journalErr := w.disk().recoverJournal(name)
			notices = append(notices, more...)
			if journalErr != nil {
				err = errors.Join(err, fmt.Errorf("cannot recover from %s: %w", name, journalErr))
			}
		}
	}
	return notices, err
}

func (w *Workspace) recoverJournal(name string) (notices []string, err error) {
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, cause(err)
	}
	j := &journal{file: file}
	defer j.leave()
	decoder := json.NewDecoder(file)
	header, ok := j.claim(decoder)
	switch {
	case !ok:
		return nil, nil
	case header.Version != journalVersion:
		return nil, fmt.Errorf("it has format %d, which needs a newer sayso", header.Version)
	case string(header.Root) != w.root:
		return nil, nil
	}
	// A cut last entry is no loss: its write had not begun.
	for n, entry := 0, (journalEntry{}); decoder.Decode(&entry) == nil; n, entry = n+1, (journalEntry{}) {
		notice, err := w.recoverFile(entry, fmt.Sprintf("%s-%d.old", strings.TrimSuffix(name, journalSuffix), n))
		if err != nil {
			return notices, err
		}
		if notice != "" {
			notices = append(notices, notice)
		}
	}
	for _, temporary := range header.Temporary {
		if isTemporary(string(temporary)) {
			os.Remove(string(temporary))
		}
	}
	j.end()
	return notices, nil
}

// claim locks a journal that no running commit holds, and reads its header.
func (j *journal) claim(decoder *json.Decoder) (header journalHeader, ok bool) {
	if lock(j.file, false) != nil {
		return header, false
	}
	if decoder.Decode(&header) == nil || header.Version != 0 {
		return header, true
	}
	// Without a header it holds nothing, but a young one's writer may be just about to lock it.
	if info, err := j.file.Stat(); err == nil && time.Since(info.ModTime()) > time.Hour {
		j.end()
	}
	return header, false
}

func (w *Workspace) recoverFile(entry journalEntry, keepAs string) (notice string, err error) {
	p := w.pathAt(string(entry.Path))
	var now []byte
	info, err := w.lstat(p.Abs)
	if err == nil {
		now, err = w.readAll(p, info)
	}
	switch readable := err == nil; {
	case readable && (bytes.Equal(now, entry.Before) || bytes.Equal(now, entry.After)):
		return "", nil
	case readable && halfWritten(now, entry.Before, entry.After):
		return fmt.Sprintf("A write to %s was cut short; its old content is back.", p.Name), w.writeFile(p.Abs, plainFileOnly, entry.Before)
	}
	notice = fmt.Sprintf("A write to %s was cut short, and the file has changed since, so it was left alone. Its old content is in %s.", p.Name, keepAs)
	return notice, w.writeFile(keepAs, os.O_CREATE, entry.Before)
}

func (w *Workspace) writeFile(abs string, flag int, data []byte) error {
	f, err := os.OpenFile(abs, os.O_WRONLY|flag, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := w.fill(f, data); err != nil {
		return err
	}
	return w.sync(f)
}

// halfWritten reports whether now is before with its start overwritten by after's, and so holds nothing of anyone else's.
func halfWritten(now, before, after []byte) bool {
	written := 0
	for written < min(len(now), len(after)) && now[written] == after[written] {
		written++
	}
	return len(now) >= len(before) && bytes.Equal(now[written:], before[min(written, len(before)):])
}
