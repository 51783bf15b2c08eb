// Package state keeps what sayso remembers for the user: trust, granted rules, keys,
// the chosen model and past prompts. It lives apart from the settings, which sayso never rewrites.
//
// Nothing is cached, so several copies of sayso see each other's changes. A getter without an
// error result treats a file that it cannot read as empty; Check says why, and no setter replaces such a file.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"

	"sayso/config/safefile"
)

// version is the format of every file here.
const version = 1

// Store is the state in one data folder. It is safe for concurrent use, also by several processes.
type Store struct{ dir string }

// Open returns the store in sayso's data folder without touching the disk.
func Open(dataDir string) *Store { return &Store{dir: filepath.Join(dataDir, "state")} }

// Check reports the files that bear on a workspace and cannot be read.
func (s *Store) Check(workspace string) error {
	_, choice := read[choiceFile](s.choicePath())
	_, keys := read[keysFile](s.keysPath())
	_, project := read[projectFile](s.workspacePath("projects", workspace))
	_, history := read[historyFile](s.workspacePath("history", workspace))
	_, screen := read[screenFile](s.screenPath())
	return errors.Join(choice, keys, screen, project, history)
}

// workspacePath names the file that a folder of the store has for one workspace.
func (s *Store) workspacePath(folder, workspace string) string {
	sum := sha256.Sum256([]byte(filepath.ToSlash(filepath.Clean(workspace))))
	return filepath.Join(s.dir, folder, hex.EncodeToString(sum[:16])+".json")
}

// header starts every file.
type header struct {
	Version int `json:"version"`
}

func (h *header) stamp() { h.Version = version }

// file is a pointer to a struct that embeds header.
type file[T any] interface {
	*T
	stamp()
}

func read[T any](path string) (T, error) { return safefile.ReadJSON[T](path, version) }

// update changes a file under the store's lock, so that no other process's change is lost.
func update[T any, P file[T]](s *Store, path string, change func(P)) error {
	unlock, err := safefile.Lock(filepath.Join(s.dir, "lock"))
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	value, err := read[T](path)
	if err != nil {
		return err
	}
	P(&value).stamp()
	change(&value)
	return unsaved(safefile.WriteJSON(path, value))
}

func unsaved(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save in sayso's data folder: %w. Fix that folder, or set XDG_DATA_HOME", err)
}
