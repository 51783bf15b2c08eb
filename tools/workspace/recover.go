package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Recover deals with commits to this workspace that a crash cut short, and returns sentences for the user about them.
// A change that had begun is completed. If that cannot be, as a file has changed since, what it deleted is put back and
// the files that have it are named. Commits under way in other processes are not touched.
func (w *Workspace) Recover() ([]string, error) {
	if w.recovery == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(w.recovery)
	if missing(err) {
		return nil, nil
	}
	var notices []string
	for _, entry := range entries {
		if name := filepath.Join(w.recovery, entry.Name()); strings.HasSuffix(name, journalSuffix) {
			more, journalErr := w.recoverJournal(name)
			notices = append(notices, more...)
			if journalErr != nil {
				err = errors.Join(err, fmt.Errorf("cannot recover from %s: %w", name, journalErr))
			}
		}
	}
	return notices, err
}

func (w *Workspace) recoverJournal(name string) (notices []string, err error) {
	j, header, err := claimJournal(name)
	if j == nil {
		return nil, err
	}
	defer j.leave()
	if header.Version > journalVersion {
		return nil, fmt.Errorf("it has format %d, which needs a newer sayso", header.Version)
	}
	if string(header.Root) != w.root {
		return nil, nil
	}
	defer w.lock()()
	w = w.asAt(header)
	stem := strings.TrimSuffix(name, journalSuffix)
	cut := &cutCommit{w: w, files: header.Files, inPlace: map[string][]byte{}}
	entries, outcome := j.entries()
	for n, entry := range entries {
		if outcome == succeeded {
			break
		}
		cut.inPlace[string(entry.Path)] = entry.After
		notice, err := w.recoverFile(entry, fmt.Sprintf("%s-%d.old", stem, n))
		if err != nil {
			return notices, err
		}
		notices = append(notices, notice)
	}
	kept, err := w.keepTemporaryFiles(header.Temporary, stem+".kept")
	if err != nil {
		return notices, err
	}
	notices = slices.Concat(notices, []string{kept}, cut.finish(outcome))
	j.end()
	return slices.DeleteFunc(notices, func(notice string) bool { return notice == "" }), nil
}

// asAt returns the workspace with the boundary that it had for a journal's commit.
func (w *Workspace) asAt(header journalHeader) *Workspace {
	then := &Workspace{shared: &shared{root: w.root, recovery: w.recovery, dirs: []string{w.root}, beforeStep: w.beforeStep}}
	for _, dir := range header.Added {
		then.dirs = append(then.dirs, string(dir))
	}
	return then
}

// keepTemporaryFiles moves what a commit of format 1 left behind to a folder. That format does not tell
// a prepared copy from a file that was set aside, which may be the only copy there is.
func (w *Workspace) keepTemporaryFiles(names [][]byte, folder string) (notice string, err error) {
	for _, name := range names {
		abs := string(name)
		if !isTemporary(abs) {
			continue
		}
		file, _, err := w.loadEntry(w.pathAt(abs))
		if err != nil {
			return "", err
		}
		if !file.Exists {
			continue
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return "", err
		}
		if err := w.writeFile(filepath.Join(folder, filepath.Base(abs)[1:]), os.O_CREATE, file.Data); err != nil {
			return "", err
		}
		os.Remove(abs)
		notice = fmt.Sprintf("A change was cut short, and may be incomplete. The files that it was about to write or delete are in %s.", folder)
	}
	return notice, nil
}

// recoverFile gives a half-written file its old content back.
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
