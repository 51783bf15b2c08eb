package diffsource

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"sayso/diffview/diff"
)

// Patch returns the changes of a unified diff, which name calls it by. It is Proposed only if all of it fits the disk.
func (s Source) Patch(name string, r io.Reader) (Set, error) {
	patch, err := readPatch(r)
	if err != nil {
		return Set{}, fmt.Errorf("cannot read the patch %s: %w", name, err)
	}
	files, err := parse(patch)
	if err != nil {
		return Set{}, fmt.Errorf("cannot read the patch %s: %w", name, err)
	}
	s.placeNames(files, strings.Contains("\n"+patch, "\ndiff --git "))

	set := Set{Title: name, State: Proposed}
	var misfit error
	if set.Files, misfit = s.fit(files, false); errors.Is(misfit, errTooLarge) {
		return Set{}, misfit
	} else if misfit != nil {
		set.State = ReadOnly
		set.Warnings = []string{fmt.Sprintf("This patch can be read but not applied: %v.", misfit)}
		var applied bool
		if set.Files, applied = s.readable(files); applied {
			set.Warnings = []string{"The files on disk have these changes already, so the patch can only be read."}
		}
	}
	s.markGenerated(set.Files)
	return set, nil
}

// placeNames turns a patch's names into paths from the workspace's root.
func (s Source) placeNames(files []*gitdiff.File, byGit bool) {
	top, _, inRepository := s.Workspace.Repository(s.Workspace.Root())
	prefixed := !byGit && s.hasPrefixes(files)
	// git's names start at the top of the repository, unless the patch was made for this folder alone.
	fromTop := byGit && inRepository && slices.ContainsFunc(files, func(f *gitdiff.File) bool {
		name := s.fromTop(top, cmp.Or(f.OldName, f.NewName))
		_, err := s.Workspace.Stat(s.Workspace.PathOf(name))
		return filepath.IsLocal(name) || err == nil
	})
	for _, f := range files {
		for _, name := range []*string{&f.OldName, &f.NewName} {
			if *name == "" || path.IsAbs(*name) {
				continue
			}
			if _, rest, nested := strings.Cut(*name, "/"); prefixed && nested {
				*name = rest
			} else if fromTop {
				*name = s.fromTop(top, *name)
			}
			*name = path.Clean(*name)
		}
	}
}

// hasPrefixes reports whether the names start with a folder that is no part of them, as with diff -ru old new.
func (s Source) hasPrefixes(files []*gitdiff.File) bool {
	exists := func(name string) bool {
		_, err := s.Workspace.Stat(s.Workspace.PathOf(name))
		return filepath.IsLocal(name) && err == nil
	}
	likely := false
	for _, f := range files {
		name := cmp.Or(f.NewName, f.OldName)
		first, rest, nested := strings.Cut(name, "/")
		if !nested || !filepath.IsLocal(name) || !f.IsNew && exists(name) {
			return false
		}
		likely = likely || first == "a" || first == "b" || exists(rest)
	}
	return likely
}

// tree is the disk with the patch so far laid over it.
type tree struct {
	Source
	files   []File
	indexes map[string]int
	size    int
}

// open returns the index of a file's change, which starts out empty.
func (t *tree) open(name string) (int, error) {
	if i, known := t.indexes[name]; known {
		return i, nil
	}
	if !filepath.IsLocal(name) {
		return 0, errors.New("it is outside the workspace")
	}
	// The file itself may be a link, which is then replaced and not followed.
	folder, err := t.Workspace.ResolveForWrite(filepath.Join(t.Workspace.Root(), path.Dir(name)))
	if err != nil {
		return 0, err
	} else if folder.Name != path.Dir(name) {
		return 0, errors.New("it lies beyond a symbolic link")
	}
	f, err := t.Workspace.Load(name)
	if err != nil {
		return 0, err
	}
	if f.Mode&fs.ModeSymlink == 0 {
		if _, err := t.Workspace.ResolveForWrite(filepath.Join(t.Workspace.Root(), name)); err != nil {
			return 0, err
		}
	}
	t.indexes[name] = len(t.files)
	t.files = append(t.files, File{Change: diff.Change{Path: name, Before: f, After: f, Charset: t.Workspace.Charset(name)}})
	return t.indexes[name], nil
}

// fit makes the patch on the files as they are or, with reverse, finds what they were before it.
func (s Source) fit(files []*gitdiff.File, reverse bool) ([]File, error) {
	t := &tree{Source: s, indexes: map[string]int{}}
	if reverse {
		files = slices.Clone(files)
		slices.Reverse(files)
	}
	for _, f := range files {
		if err := t.apply(f, reverse); err != nil {
			return nil, fmt.Errorf("%s: %w", cmp.Or(f.NewName, f.OldName), err)
		}
		if t.size > maxBytes {
			return nil, errTooLarge
		}
	}
	if reverse {
		slices.Reverse(t.files)
		for i, f := range t.files {
			t.files[i].Change = f.Inverse()
		}
	}
	return slices.DeleteFunc(t.files, File.Empty), nil
}

// end is one side of a file's patch. Its name is empty if there is no file on that side.
type end struct {
	name, id string
	mode     uint32
}

func ends(f *gitdiff.File) (from, to end) {
	if !f.IsNew {
		from = end{f.OldName, f.OldOIDPrefix, uint32(f.OldMode)}
	}
	if !f.IsDelete {
		to = end{f.NewName, f.NewOIDPrefix, uint32(cmp.Or(f.NewMode, f.OldMode))}
	}
	return from, to
}

func (t *tree) apply(f *gitdiff.File, reverse bool) error {
	from, to := ends(f)
	if reverse {
		from, to = to, from
	}
	if from.mode == submoduleMode || to.mode == submoduleMode {
		return errors.New("it is " + submodule)
	}
	var file diff.File
	if from.name != "" {
		i, err := t.open(from.name)
		if err != nil {
			return err
		}
		switch file = t.files[i].After; {
		case !file.Exists:
			return errors.New("there is no such file")
		case (file.Mode&fs.ModeSymlink != 0) != (from.mode == linkMode) && (from.mode != noMode || len(f.TextFragments) > 0):
			return errors.New("only one of the file and the patch is a symbolic link")
		case f.IsBinary && !hasID(file.Data, from.id):
			return errors.New("its content is not what the patch was made from")
		case !f.IsCopy || reverse:
			t.files[i].After = diff.File{}
		}
	}
	if f.IsCopy && reverse {
		return nil // The copy is gone, and its source was never touched.
	}
	data, err := patched(file.Data, f, reverse)
	if t.size += len(file.Data) + len(data); err != nil {
		return err
	}
	if to.name == "" {
		if len(data) > 0 {
			return errors.New("it has more in it than the patch deletes")
		}
		return nil
	}
	i, err := t.open(to.name)
	if err != nil {
		return err
	} else if t.files[i].After.Exists {
		return errors.New("it exists already")
	}
	if !file.Exists {
		file.Mode = modeOf(to.mode)
	} else if from.mode != to.mode {
		file.Mode = withGitMode(file.Mode, to.mode)
	}
	t.files[i].After = diff.File{Data: data, Mode: file.Mode, Exists: true}
	return nil
}

// hasID reports whether git's name for the content starts so. A binary patch has no context to go by.
func hasID(data []byte, prefix string) bool {
	object := append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...)
	return strings.HasPrefix(fmt.Sprintf("%x", sha1.Sum(object)), prefix) || strings.HasPrefix(fmt.Sprintf("%x", sha256.Sum256(object)), prefix)
}
