package session

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sayso/agent/event"
	"sayso/config/safefile"
)

// All returns the folder of each workspace that has a saved session.
func All(dataDir string) ([]Folder, error) {
	dirs, err := os.ReadDir(filepath.Join(dataDir, "sessions"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing sessions: %w", err)
	}
	var folders []Folder
	for _, dir := range dirs {
		unknown := Folder{dir: filepath.Join(dataDir, "sessions", dir.Name())}
		sessions, _ := unknown.entries() // One closed folder must not hide the others.
		for _, session := range sessions {
			// The folder's name is a hash, so only a header can tell whose it is.
			if head, err := unknown.header(session.ID); err == nil && In(dataDir, head.Workspace).dir == unknown.dir {
				folders = append(folders, In(dataDir, head.Workspace))
				break
			}
		}
	}
	return folders, nil
}

func (f Folder) header(id string) (head header, err error) {
	file, err := os.Open(f.path(id))
	if err != nil {
		return head, err
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n') // A cut line does not decode.
	err = json.Unmarshal(line, &head)
	return head, err
}

// Workspace returns the project folder that the sessions belong to.
func (f Folder) Workspace() string { return f.workspace }

// Matching returns the ids that hold a text, the latest first.
func (f Folder) Matching(part string) (ids []string) {
	sessions, _ := f.entries() // Open reports that.
	for _, session := range sessions {
		if strings.Contains(session.ID, part) {
			ids = append(ids, session.ID)
		}
	}
	return ids
}

// Adopt moves a session here from a workspace that has been renamed, and tells its model.
func (f Folder) Adopt(from Folder, id string) error {
	log, err := from.Open(id) // It refuses one that is in use, or in a newer format.
	if err != nil {
		return err
	}
	err = errors.Join(f.copyFrom(from, id), log.Close())
	if err == nil {
		err = f.moveReviews(from, id)
	}
	if err != nil {
		return fmt.Errorf("session %s could not be moved here from %s: %w", id, from.workspace, err)
	}
	return os.Remove(from.path(id))
}

func (f Folder) moveReviews(from Folder, id string) error {
	if err := os.MkdirAll(filepath.Join(f.dir, reviewsFolder), 0o700); err != nil {
		return err
	}
	err := os.Rename(filepath.Join(from.dir, reviewsFolder, id), filepath.Join(f.dir, reviewsFolder, id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f Folder) copyFrom(from Folder, id string) error {
	head, headErr := from.header(id)
	data, err := os.ReadFile(from.path(id))
	if err := errors.Join(headErr, err); err != nil {
		return err
	}
	head.Workspace = f.workspace
	_, records, _ := bytes.Cut(data, []byte("\n"))
	if len(records) > 0 && !bytes.HasSuffix(records, []byte("\n")) {
		records = append(records, '\n')
	}
	first, _ := event.Line(head) // plain fields always encode
	last, _ := event.Line(event.UserMessage{
		Source: event.FromSayso,
		Text:   fmt.Sprintf("[sayso] The project has moved from %s to %s.", from.workspace, f.workspace),
	})
	return safefile.Write(f.path(id), bytes.Join([][]byte{first, records, last}, nil))
}
