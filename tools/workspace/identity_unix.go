//go:build unix

package workspace

import (
	"encoding/json"
	"io/fs"
	"os"
	"syscall"
)

// identity is what a file has besides its content and permissions. As JSON it is a stored format.
type identity struct {
	UID        int               `json:"uid"`
	GID        int               `json:"gid"`
	Special    fs.FileMode       `json:"special,omitempty"`
	Attributes map[string][]byte `json:"attributes,omitempty"`
}

// Identity returns the owner, set-id bits and extended attributes of a regular file, for
// the Identity of a Change. It is "" if they are those that a new file would have anyway.
func (w *Workspace) Identity(name string) string {
	abs := w.PathOf(name).Abs
	info, err := os.Lstat(abs)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	stat := info.Sys().(*syscall.Stat_t)
	id := identity{UID: int(stat.Uid), GID: int(stat.Gid), Special: info.Mode() & specialBits}
	id.Attributes, _ = attributes(abs) // Those that can be read are still worth keeping.
	// The system puts these on every file.
	delete(id.Attributes, "security.selinux")
	delete(id.Attributes, "com.apple.provenance")
	if id.UID == os.Geteuid() && id.GID == os.Getegid() && id.Special == 0 && len(id.Attributes) == 0 {
		return ""
	}
	data, _ := json.Marshal(id) // It holds only numbers and bytes.
	return string(data)
}

// restoreIdentity gives t's new content, in f, as much of its old identity as the system allows: the content matters more.
// A file that is still there keeps its owner and attributes, and only regains those that it has lost.
// It returns the set-id bits that are safe to add.
func (t *target) restoreIdentity(f *os.File) (special fs.FileMode) {
	var id identity
	if json.Unmarshal([]byte(t.Identity), &id) != nil {
		return 0
	}
	if !t.keepsFile() && f.Chown(id.UID, id.GID) == nil {
		special = id.Special & specialBits
	}
	have, _ := attributes(f.Name())
	for name, value := range id.Attributes {
		if _, ok := have[name]; !ok || !t.keepsFile() {
			_ = setAttribute(f.Name(), name, value)
		}
	}
	return special
}

// restoreFolderOwner gives a folder that had to be made again to the owner of its file.
func (t *target) restoreFolderOwner(dir string) {
	var id identity
	if json.Unmarshal([]byte(t.Identity), &id) == nil {
		_ = t.root.Lchown(dir, id.UID, id.GID) // Only root may.
	}
}

// copyIdentity gives f the owner, group and extended attributes of the file at abs.
func copyIdentity(f *os.File, abs string, info fs.FileInfo) error {
	own, err := f.Stat()
	if err != nil {
		return err
	}
	want, have := info.Sys().(*syscall.Stat_t), own.Sys().(*syscall.Stat_t)
	if want.Uid != have.Uid || want.Gid != have.Gid {
		if err := f.Chown(int(want.Uid), int(want.Gid)); err != nil {
			return err
		}
	}
	return copyAttributes(f.Name(), abs)
}
