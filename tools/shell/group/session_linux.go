package group

import (
	"bytes"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// processGroups lists the session's groups that hold a live process. There can
// be several, as timeout(1) and shells with job control make their own.
func processGroups(session int) []int {
	proc, err := os.Open("/proc")
	if err != nil {
		return leadingGroup(session)
	}
	defer proc.Close()
	names, err := proc.Readdirnames(0)
	if err != nil || !slices.Contains(names, "self") {
		return leadingGroup(session)
	}
	var groups []int
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if id, err := unix.Getsid(pid); err != nil || id != session || dead(name) {
			continue
		}
		if id, err := unix.Getpgid(pid); err == nil && !slices.Contains(groups, id) {
			groups = append(groups, id)
		}
	}
	return groups
}

// dead reports whether a process is gone or a zombie. In a container whose
// first process reaps nothing, orphans stay zombies for good.
func dead(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err != nil || bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}
