package draft

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sayso/config/safefile"
	"sayso/tools/fspath"
)

const (
	draftLife = 30 * 24 * time.Hour
	// trialLife only has to outlast the moment between making a trial's folder and locking it.
	trialLife = time.Minute
)

// Clean removes the trials that a crash left in a folder, and the empty drafts that nobody has opened for 30 days.
// A draft that holds anything stays, as only a verdict may end it. Given an Options.CacheDir, it removes unused build caches.
func Clean(draftsDir string) error {
	entries, err := os.ReadDir(draftsDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if dir := filepath.Join(draftsDir, entry.Name()); entry.IsDir() && expired(dir) {
			if unlock, held := safefile.TryLock(filepath.Join(dir, lockFile)); held == nil {
				err = errors.Join(err, removeHeld(dir, unlock))
			}
		}
	}
	return err
}

func expired(dir string) bool {
	life := draftLife
	if strings.HasPrefix(filepath.Base(dir), trialPrefix) {
		life = trialLife
	}
	if info, err := os.Stat(filepath.Join(dir, lockFile)); err != nil || time.Since(info.ModTime()) < life {
		return false
	}
	return life == trialLife || !holdsWork(dir)
}

// holdsWork errs towards yes: a manifest that is damaged or newer may stand for any amount.
func holdsWork(dir string) bool {
	m, err := safefile.ReadJSON[manifest](filepath.Join(dir, manifestFile), version)
	return err != nil || len(m.Files) > 0 || !(&layers{dir: filepath.Join(dir, upperDir)}).empty()
}

// removeHeld removes a locked folder. The lock goes last, as Windows cannot remove an open file.
func removeHeld(dir string, unlock func()) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != lockFile {
			err = errors.Join(err, fspath.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	unlock()
	if err != nil {
		return err
	}
	return errors.Join(os.Remove(filepath.Join(dir, lockFile)), os.Remove(dir))
}
