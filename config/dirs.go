package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Dirs are sayso's own folders.
type Dirs struct {
	// Config holds what the user writes: config.toml, AGENTS.md and commands.
	Config string
	// Data holds what sayso writes: sessions, undo data, drafts and state.
	Data string
}

// Blobs is the folder that holds the contents of files, for undo and drafts.
func (d Dirs) Blobs() string { return filepath.Join(d.Data, "blobs") }

// Crashes returns the folder for the traces of panics.
func (d Dirs) Crashes() string { return filepath.Join(d.Data, "crashes") }

// UserDirs finds sayso's folders, the same way on every system. It makes none.
func UserDirs(getenv func(string) string) (Dirs, error) {
	home := Home(getenv)
	folder := func(variable, fallback string) string {
		// The XDG specification has relative paths ignored.
		if dir := expandHome(getenv(variable), home); filepath.IsAbs(dir) {
			return filepath.Join(dir, "sayso")
		}
		if home == "" {
			return ""
		}
		return filepath.Join(home, fallback, "sayso")
	}
	dirs := Dirs{Config: folder("XDG_CONFIG_HOME", ".config"), Data: folder("XDG_DATA_HOME", ".local/share")}
	if dirs.Config == "" || dirs.Data == "" {
		return Dirs{}, errors.New("cannot find the home folder: set HOME, or XDG_CONFIG_HOME and XDG_DATA_HOME")
	}
	return dirs, nil
}

// Home returns the user's home folder, or "".
func Home(getenv func(string) string) string {
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		if dir := getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
	}
	return ""
}

// expandHome does for a leading ~ what a shell would have done.
func expandHome(path, home string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if !ok || home == "" || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	return filepath.Join(home, rest)
}
