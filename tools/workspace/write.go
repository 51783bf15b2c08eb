package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sayso/diffview/diff"
)

// specialBits are the parts of a mode that a diff.File does not carry, and that a rewrite keeps.
const specialBits = fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// errIdentity means that a new file could not be given the owner or attributes of the one it is to replace.
var errIdentity = errors.New("its owner or attributes cannot be kept")

func temporaryName(id string, n int) string { return fmt.Sprintf(".sayso-%s-%d.tmp", id, n) }

func isTemporary(abs string) bool {
	name := filepath.Base(abs)
	return strings.HasPrefix(name, ".sayso-") && strings.HasSuffix(name, ".tmp")
}

// prepare writes the new content beside the file, or finds that it has to be written in place.
func (c *commit) prepare(t *target) error {
	err := c.writeTemporary(t, t.After)
	if t.keepsFile() && (errors.Is(err, errIdentity) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
		t.inPlace = true
		return nil
	}
	return err
}

func (c *commit) writeTemporary(t *target, content diff.File) error {
	if err := c.w.step("create"); err != nil {
		return err
	}
	if content.Mode&fs.ModeSymlink != 0 {
		return t.root.Symlink(string(content.Data), t.temporary)
	}
	f, err := t.root.OpenFile(t.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := c.w.fill(f, content.Data); err != nil {
		return err
	}
	// The owner comes after the content and before the mode, as each clears the set-id bits.
	if t.keepsFile() {
		if err := copyIdentity(f, t.abs, t.info); err != nil {
			return errors.Join(errIdentity, err)
		}
	}
	if err := f.Chmod(t.fullMode(content) | t.restoreIdentity(f)); err != nil && !modesUnsupported(err) {
		return err
	}
	return c.w.sync(f)
}

// modesUnsupported reports whether a file system, such as FAT, refuses to set the mode of our own new file.
func modesUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission)
}

func (t *target) fullMode(content diff.File) fs.FileMode {
	if t.keepsFile() {
		return content.Mode | t.info.Mode()&specialBits
	}
	return content.Mode
}

// fill makes data the content of f. It overwrites before it truncates, so the old bytes can be put back without new space.
func (w *Workspace) fill(f *os.File, data []byte) error {
	if err := w.step("write"); err != nil {
		return err
	}
	if _, err := f.WriteAt(data, 0); err != nil {
		return err
	}
	if err := w.step("truncate"); err != nil {
		return err
	}
	return f.Truncate(int64(len(data)))
}

func (w *Workspace) sync(f *os.File) error {
	if err := w.step("sync"); err != nil {
		return err
	}
	if err := f.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// record puts both contents of a file that is to be written in place in the journal.
func (c *commit) record(t *target) error {
	if t.changesModeOnly() {
		return nil
	}
	if err := c.journal.save(t.abs, t.Before.Data, t.After.Data); err != nil {
		return fmt.Errorf("its old content could not be stored in %s first: %s", c.w.recovery, cause(err).Error())
	}
	return nil
}

// overwrite changes a file where it is. It follows record.
func (c *commit) overwrite(t *target) error {
	c.onFailure(t, func() error { return t.setMode(t.fullMode(t.Before)) })
	if !t.changesModeOnly() {
		c.onFailure(t, func() error { return c.rewrite(t, t.Before.Data) })
		if err := c.rewrite(t, t.After.Data); err != nil {
			return err
		}
	}
	if err := c.w.step("chmod"); err != nil {
		return err
	}
	return t.setMode(t.fullMode(t.After))
}

func (c *commit) rewrite(t *target, data []byte) error {
	f, err := t.root.OpenFile(t.rel, os.O_WRONLY, 0)
	// Undo may have to restore a file that a command also made read-only.
	if errors.Is(err, fs.ErrPermission) && t.setMode(t.fullMode(t.Before)|0o200) == nil {
		f, err = t.root.OpenFile(t.rel, os.O_WRONLY, 0)
	}
	if err != nil {
		if now, _, _ := c.w.load(Path{Abs: t.abs}); now.Exists && bytes.Equal(now.Data, data) {
			return nil // A file that could never be opened needs no putting back.
		}
		return err
	}
	defer f.Close()
	if err := c.w.fill(f, data); err != nil {
		return err
	}
	return c.w.sync(f)
}

// setMode leaves a mode alone that is right already, as only a file's owner may set it.
func (t *target) setMode(mode fs.FileMode) error {
	if info, err := t.root.Lstat(t.rel); err == nil && info.Mode() == mode {
		return nil
	}
	return t.root.Chmod(t.rel, mode)
}

// setAside deletes a file in a way that can be taken back.
func (c *commit) setAside(t *target) error {
	if err := c.rename(t, t.rel, t.temporary); err != nil {
		return err
	}
	c.onFailure(t, func() error {
		err := t.root.Rename(t.temporary, t.rel)
		if err != nil {
			kept := t.temporary
			t.temporary = "" // It is the only copy now.
			return fmt.Errorf("it is kept as %s: %s", kept, cause(err).Error())
		}
		return nil
	})
	return nil
}

// install puts the prepared content in its place.
func (c *commit) install(t *target) error {
	if t.creates() {
		if err := c.makeRoom(t); err != nil {
			return err
		}
	}
	err := c.rename(t, t.temporary, t.rel)
	if t.keepsFile() && (errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EXDEV) || errors.Is(err, fs.ErrPermission)) {
		// A file mounted into a container, or open on Windows, cannot be replaced.
		if err := c.record(t); err != nil {
			return err
		}
		return c.overwrite(t)
	}
	if err != nil {
		return err
	}
	c.onFailure(t, func() error {
		if t.creates() {
			return t.root.Remove(t.rel)
		}
		if err := c.writeTemporary(t, t.Before); err != nil {
			return err
		}
		return t.root.Rename(t.temporary, t.rel)
	})
	return nil
}

func (c *commit) rename(t *target, from, to string) error {
	if err := c.w.step("rename"); err != nil {
		return err
	}
	return t.root.Rename(from, to)
}

// makeRoom makes a new file's missing parents, or removes the emptied folder that it replaces.
func (c *commit) makeRoom(t *target) error {
	if t.info != nil {
		return c.removeFolders(t, t.rel)
	}
	for _, dir := range parents(t.rel) {
		if info, err := t.root.Lstat(dir); err == nil && info.IsDir() {
			continue
		}
		if err := c.w.step("mkdir"); err != nil {
			return err
		}
		if err := t.root.Mkdir(dir, fs.ModePerm); err != nil {
			return err
		}
		t.restoreFolderOwner(dir)
		c.onFailure(t, func() error { return t.root.Remove(dir) })
	}
	return nil
}

// removeFolders removes a tree that holds nothing but folders.
func (c *commit) removeFolders(t *target, dir string) error {
	info, err := t.root.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return &StaleError{Paths: []string{t.Path}}
	}
	entries, err := c.w.readDir(filepath.Join(t.root.Name(), dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := c.removeFolders(t, filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	if err := t.root.Remove(dir); err != nil {
		return err
	}
	c.onFailure(t, func() error {
		return errors.Join(t.root.Mkdir(dir, 0o700), t.root.Chmod(dir, info.Mode()))
	})
	return nil
}

func (c *commit) removeTemporaryFiles() {
	for _, t := range c.targets {
		if t.temporary != "" {
			_ = c.w.step("remove")         // Nothing is left to fail.
			_ = t.root.Remove(t.temporary) // Most have been renamed away.
		}
	}
}

// tidyFolders removes the folders that deletions left empty, and syncs the others so that the renames last.
// The commit stands whether or not that works.
func (c *commit) tidyFolders() {
	synced := map[string]bool{}
	for _, t := range c.targets {
		if t.deletes() {
			c.w.removeEmptyParents(t.root.Name(), t.abs)
		}
		if dir := filepath.Dir(t.abs); !synced[dir] {
			synced[dir] = true
			syncFolder(dir)
		}
	}
}

// removeEmptyParents removes the empty folders between top and abs.
func (w *Workspace) removeEmptyParents(top, abs string) {
	// A link may have taken the place of a parent, and lead to folders that are not ours.
	if _, obstacle := w.nearestFolder(abs); obstacle != "" {
		return
	}
	for _, dir := range slices.Backward(parents(relative(top, abs))) {
		if err := syscall.Rmdir(filepath.Join(top, dir)); err != nil && !missing(err) {
			return
		}
	}
}

func syncFolder(dir string) {
	if f, err := os.OpenFile(dir, os.O_RDONLY|plainFileOnly, 0); err == nil {
		_ = f.Sync() // Not every system can sync a folder.
		f.Close()
	}
}
