package session

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/agent/wording"
)

const (
	extension = ".jsonl"
	// checkpoints is the folder of the sessions' checkpoints.
	checkpoints = "running"
)

// ErrNone says that a workspace has no session to go on with.
var ErrNone = errors.New("this folder has no saved session yet")

// Folder holds one workspace's sessions.
type Folder struct{ dir, workspace string }

// In returns the folder for a workspace's sessions. It touches no disk.
func In(dataDir, workspace string) Folder {
	sum := sha256.Sum256([]byte(workspace))
	return Folder{dir: filepath.Join(dataDir, "sessions", hex.EncodeToString(sum[:8])), workspace: workspace}
}

// New begins a session. Its file is made when the first message is added.
func (f Folder) New() *Log {
	now := time.Now()
	id := now.Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
	line, _ := event.Line(header{Version: formatVersion, ID: id, Workspace: f.workspace, Created: now.UTC()}) // plain fields always encode
	return &Log{id: id, path: f.path(id), unsaved: line}
}

// Open goes on with the session that has this id, or the only one whose id holds it.
func (f Folder) Open(id string) (*Log, error) {
	id, err := f.find(id)
	if err != nil {
		return nil, err
	}
	log := &Log{id: id, path: f.path(id), wanted: true}
	if err := log.hold(0); err != nil {
		return nil, err
	}
	if err := log.read(log.file); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	return log, nil
}

// Last returns the id of the conversation that was written to most recently.
func (f Folder) Last() (string, error) {
	sessions, err := f.entries()
	if err != nil {
		return "", err
	}
	if len(sessions) == 0 {
		return "", ErrNone
	}
	// One without a prompt or a stored review only holds what `sayso review` wrote, for undo.
	for _, session := range sessions {
		if _, spoken := f.title(session.ID); spoken || reviewsIn(f.dir, session.ID).exist() {
			return session.ID, nil
		}
	}
	return sessions[0].ID, nil
}

// LastUndoable returns the id of the session that holds the latest change
// still to be undone, or "" if there is none.
func (f Folder) LastUndoable() (string, error) {
	sessions, err := f.entries()
	if err != nil {
		return "", err
	}
	var best string
	var latest time.Time
	for _, session := range sessions {
		if session.Updated.Before(latest) {
			break
		}
		view, err := f.peek(session.ID)
		if err != nil {
			return "", err
		}
		_, changes := view.Changes.Undoable()
		if view.Pending.Cause != "" {
			changes = append(changes, event.FilesChanged{At: view.Pending.At})
		}
		if len(changes) == 0 {
			continue
		}
		if at := changes[len(changes)-1].At; best == "" || at.After(latest) {
			best = session.ID
			latest = at
		}
	}
	return best, nil
}

// InCommand returns the ids of the sessions in which a command runs, or did when sayso was killed.
func (f Folder) InCommand() (ids []string) {
	entries, _ := os.ReadDir(filepath.Join(f.dir, checkpoints)) // there is none before the first command
	for _, entry := range entries {
		ids = append(ids, entry.Name())
	}
	return ids
}

// peek reads a session without holding it.
func (f Folder) peek(id string) (*View, error) {
	log := &Log{id: id, path: f.path(id)}
	file, err := os.Open(log.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return &log.View, log.read(file)
}

// Summary describes a saved session.
type Summary struct {
	ID      string
	Updated time.Time
	// Title is the first message on one line.
	Title string
}

// List returns the saved sessions, the latest first.
func (f Folder) List() ([]Summary, error) {
	sessions, err := f.entries()
	for i := range sessions {
		sessions[i].Title, _ = f.title(sessions[i].ID)
	}
	return sessions, err
}

func (f Folder) entries() ([]Summary, error) {
	entries, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing sessions: %w", err)
	}
	var sessions []Summary
	for _, entry := range entries {
		id, isLog := strings.CutSuffix(entry.Name(), extension)
		if info, err := entry.Info(); isLog && err == nil {
			sessions = append(sessions, Summary{ID: id, Updated: info.ModTime()})
		}
	}
	slices.SortStableFunc(sessions, func(a, b Summary) int { return b.Updated.Compare(a.Updated) })
	return sessions, nil
}

// title describes a session. spoken is false for one that is known to hold no message of the user's.
func (f Folder) title(id string) (title string, spoken bool) {
	const longest = 200
	title = "(empty)"
	file, err := os.Open(f.path(id))
	if err != nil {
		return "(cannot be read)", true
	}
	defer file.Close()
	for reader := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = reader.ReadBytes('\n')
		switch record, _ := decode(line); record := record.(type) {
		case header:
			if record.check(id) != nil {
				return "(saved by a newer sayso)", true
			}
		case event.UserMessage:
			if record.Source != event.FromSayso {
				start := strings.ToValidUTF8(record.Text[:min(len(record.Text), longest)], "")
				return strings.Join(strings.Fields(start), " "), true
			}
		case event.FilesChanged:
			if len(record.Files) > 0 {
				title = "(sayso review: " + wording.Files(record.Files) + ")"
			}
		}
	}
	return title, false
}

func (f Folder) find(part string) (string, error) {
	sessions, err := f.entries()
	if err != nil {
		return "", err
	}
	var matches []string
	for _, session := range sessions {
		if session.ID == part {
			return part, nil
		}
		if strings.Contains(session.ID, part) {
			matches = append(matches, session.ID)
		}
	}
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("%s has no session %q: `sayso sessions` lists those that it has", f.workspace, part)
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("%q fits %d sessions: give more of the id, as `sayso sessions` shows it", part, len(matches))
}

func (f Folder) path(id string) string { return filepath.Join(f.dir, id+extension) }
