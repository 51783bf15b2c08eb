package gitdir

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// timeout ends a git that waits, as on a named pipe that a repository's settings include.
const timeout = 10 * time.Second

// ask returns what git prints, or "" if it fails. It runs unasked in a stranger's repository, so it is only
// for commands that neither write nor look at working files: those would run hooks and filters.
func (d Dir) ask(env []string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	// Reading the index starts the file system monitor, and in a partial clone it can fetch.
	git := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor="}, args...)...)
	git.Dir = d.Top
	git.Env = slices.Concat(os.Environ(), []string{
		"GIT_DIR=" + d.Own, "GIT_COMMON_DIR=" + d.Shared, "GIT_WORK_TREE=" + d.Top,
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=",
	}, env)
	output, err := git.Output()
	if err != nil {
		return ""
	}
	return strings.TrimRight(string(output), "\n\x00")
}

// Index holds the paths that a repository tracks, relative to its top and in order.
type Index []string

// Tracked lists an index file: the repository's own, or a draft's copy of it.
func (d Dir) Tracked(index string) Index {
	listing := d.ask([]string{"GIT_INDEX_FILE=" + index}, "ls-files", "-z")
	if listing == "" {
		return nil
	}
	return strings.Split(listing, "\x00")
}

// Has reports whether a file is tracked, or a folder holds anything that is.
func (x Index) Has(path string, isDir bool) bool {
	if _, found := slices.BinarySearch(x, path); found || !isDir {
		return found
	}
	i, _ := slices.BinarySearch(x, path+"/")
	return i < len(x) && strings.HasPrefix(x[i], path+"/")
}

// IgnoreSettings returns core.excludesFile, as an absolute path, and core.ignoreCase.
// For a folder that is no repository, they are the user's own.
func (d Dir) IgnoreSettings() (excludesFile string, ignoreCase bool) {
	excludesFile = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", "ignore")
	// One process gives both, but then git does not interpret the values.
	listing := d.ask(nil, "config", "-z", "--get-regexp", `^core\.(excludesfile|ignorecase)$`)
	for setting := range strings.SplitSeq(listing, "\x00") {
		switch name, value, assigned := strings.Cut(setting, "\n"); name {
		case "core.excludesfile":
			excludesFile = value
		case "core.ignorecase":
			ignoreCase = !assigned || slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
		}
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(excludesFile), "~/"); ok {
		excludesFile = filepath.Join(home(), rest)
	}
	return from(d.Top, excludesFile), ignoreCase
}

// home is where git looks for the user's files. On Windows that need not be their profile.
func home() string {
	if dir := os.Getenv("HOME"); dir != "" {
		return dir
	}
	dir := os.Getenv("HOMEDRIVE") + os.Getenv("HOMEPATH")
	if _, err := os.Stat(dir); err != nil {
		return os.Getenv("USERPROFILE")
	}
	return dir
}
