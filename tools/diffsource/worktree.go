package diffsource

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// workingTree compares the files in the workspace with HEAD. Putting a file back writes its Before,
// so that is the file as a checkout would write it.
func (r repository) workingTree(ctx context.Context) (Set, error) {
	entries, err := r.touched(ctx)
	if err != nil {
		return Set{}, err
	}
	set := Set{Title: "Working tree", State: OnDisk}
	all := len(entries)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return strings.HasPrefix(r.fromTop(r.top, e.path), "../") })
	if len(entries) < all {
		set.Warnings = append(set.Warnings, "Changes outside this folder are left out. To see them, review from "+r.top+".")
	}
	if len(entries) > maxFiles {
		return Set{}, errTooLarge
	}
	var ids, paths []string
	for _, e := range entries {
		ids = append(ids, e.old.id)
		paths = append(paths, e.path)
		if e.old.mode == linkMode {
			paths[len(paths)-1] = "." // no filter applies to a link
		}
	}
	blobs, err := r.blobs(ctx, ids, paths)
	if err != nil {
		return Set{}, err
	}
	size := 0
	for i, e := range entries {
		f, err := r.onDisk(ctx, e, blobs[i])
		if err != nil {
			set.Warnings = append(set.Warnings, fmt.Sprintf("%s is left out: %v.", f.Path, err))
		} else if !f.Empty() {
			set.Files = append(set.Files, f)
		}
		if size += len(f.Before.Data) + len(f.After.Data); size > maxBytes {
			return Set{}, errTooLarge
		}
	}
	r.markGenerated(set.Files)
	return set, ctx.Err()
}

// touched lists the files that may differ from HEAD, untracked ones too. It leaves the index as it is.
func (r repository) touched(ctx context.Context) ([]entry, error) {
	head, err := r.head(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := r.entries(ctx, "diff-index", head, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := r.git(ctx, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	for _, name := range records(untracked) {
		entries = append(entries, entry{path: name, old: object{id: "0"}})
	}
	// A file that was taken out of the index alone is in both lists.
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path }), nil
}

func (r repository) onDisk(ctx context.Context, e entry, old blob) (f File, err error) {
	f.Path = r.fromTop(r.top, e.path)
	f.Charset = r.Workspace.Charset(f.Path)
	if strings.HasSuffix(e.path, "/") {
		return f, errors.New("it is a repository of its own")
	}
	if f.Before, f.StandIn, err = e.old.file(old); err != nil {
		return f, err
	}
	if e.new.mode == submoduleMode {
		f.StandIn = submodule
		f.After, err = r.submodule(ctx, e)
		return f, err
	}
	f.After, err = r.Workspace.Load(f.Path)
	if large, ok := errors.AsType[*workspace.TooLargeError](err); ok {
		f.StandIn = largeFile
		f.After = standIn("%d bytes", large.Size)
		if id, err := r.line(ctx, "hash-object", "--", e.path); err == nil && id == e.old.id {
			f.After = f.Before
		}
		return f, nil
	}
	if err != nil || !f.Before.Exists || !f.After.Exists {
		return f, err
	}
	// git may have been told to overlook modes, or that there are no links.
	if f.Before.Mode = f.After.Mode; e.old.mode != e.new.mode {
		f.Before.Mode = withGitMode(f.After.Mode, e.old.mode)
	}
	f.Before.Data, err = r.withEndsOf(ctx, e, f.Before.Data, f.After.Data)
	return f, err
}

// withEndsOf gives the old content the line ends that the file has now, if git converts them and so sees no difference.
func (r repository) withEndsOf(ctx context.Context, e entry, before, now []byte) ([]byte, error) {
	lf, crlf := []byte("\n"), []byte("\r\n")
	switch had, has := bytes.Contains(before, crlf), bytes.Contains(now, crlf); {
	case had == has || bytes.IndexByte(now, 0) >= 0:
		return before, nil
	case had:
		stored, err := r.git(ctx, "", "cat-file", "blob", e.old.id)
		if err == nil && bytes.Equal(stored, bytes.ReplaceAll(before, crlf, lf)) {
			return stored, nil
		}
		return before, err
	}
	converted := bytes.ReplaceAll(before, lf, crlf)
	id, err := r.git(ctx, string(converted), "hash-object", "--stdin", "--path="+e.path)
	if strings.TrimSpace(string(id)) == e.old.id {
		return converted, nil
	}
	return before, err
}

// submodule says at which commit a submodule stands. git lists one at its old commit only if it holds changes.
func (r repository) submodule(ctx context.Context, e entry) (diff.File, error) {
	id := e.new.id
	if strings.Trim(id, "0") == "" {
		inner := repository{r.Source, filepath.Join(r.top, e.path)}
		var err error
		if id, err = inner.head(ctx); err != nil {
			return diff.File{}, err
		}
	}
	if id == e.old.id {
		id += "-dirty"
	}
	return standIn("Subproject commit %s", id), nil
}
