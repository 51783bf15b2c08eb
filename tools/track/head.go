package track

import (
	"os"
	"path/filepath"
	"strings"
)

// headsOf returns the commit of each repository in or around a snapshot. It reads git's
// files itself, as running git would run whatever helpers a repository has configured.
func headsOf(s *snapshot) map[string]string {
	heads := map[string]string{}
	for dir, entries := range s.folders {
		if entries.find(".git") != nil {
			heads[dir] = head(dir)
		}
	}
	for _, dir := range s.tops {
		for ; ; dir = filepath.Dir(dir) {
			if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
				if _, done := heads[dir]; !done {
					heads[dir] = head(dir)
				}
				break
			}
			if dir == filepath.Dir(dir) {
				break
			}
		}
	}
	return heads
}

// head returns the commit of the repository whose top is dir, or "" if it has none yet.
func head(dir string) string {
	const longestChain = 5
	own := filepath.Join(dir, ".git")
	// In a submodule or a linked worktree, .git points to the real folder, which may share its refs with another.
	if target, ok := strings.CutPrefix(readSmall(own), "gitdir:"); ok {
		own = from(dir, strings.TrimSpace(target))
	}
	shared := from(own, readSmall(filepath.Join(own, "commondir")))
	if tables := readSmall(filepath.Join(own, "reftable", "tables.list")); tables != "" {
		// The list changes with any ref. That errs towards a moved HEAD, which only makes undo more careful.
		return tables + readSmall(filepath.Join(shared, "reftable", "tables.list"))
	}
	value := readSmall(filepath.Join(own, "HEAD"))
	for range longestChain {
		ref, symbolic := strings.CutPrefix(value, "ref:")
		if ref = strings.TrimSpace(ref); !symbolic || !filepath.IsLocal(ref) {
			break
		}
		if value = readSmall(filepath.Join(shared, ref)); value == "" {
			return packed(shared, ref)
		}
	}
	return value
}

func packed(gitDir, ref string) string {
	for line := range strings.Lines(readSmall(filepath.Join(gitDir, "packed-refs"))) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == ref {
			return commit
		}
	}
	return ""
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readSmall returns a file's trimmed text, or "" for anything that could block or fill memory.
func readSmall(path string) string {
	const largest = 64 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}
