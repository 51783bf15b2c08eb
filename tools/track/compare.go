package track

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/stamp"
	"sayso/tools/workspace"
)

// namedUncovered is how many uncovered files a report names before it only counts.
const namedUncovered = 20

// comparison builds the report for one command.
type comparison struct {
	*Tracker
	now *snapshot
	Report
	// room is how many more bytes of new content the report may hold.
	room int64
}

func (t *Tracker) compare(ctx context.Context, now *snapshot) (Report, error) {
	c := &comparison{Tracker: t, now: now, room: t.limits.held}
	// What was there comes first: losing track of it is worse than leaving a new file behind.
	for dir, entries := range t.known.folders {
		current, listed := now.folders[dir]
		certain := listed || now.lacks(dir)
		for i := range entries {
			if err := ctx.Err(); err != nil {
				return Report{}, err
			}
			was := file{dir, &entries[i]}
			if is := current.findAt(i, was.name); was.watched {
				c.watchedBefore(was, is, certain)
			} else if certain {
				c.unwatchedBefore(was, is)
			}
		}
	}
	if err := c.created(ctx); err != nil {
		return Report{}, err
	}
	for top, head := range t.known.heads {
		if current, ok := now.heads[top]; ok && current != head {
			c.MovedHead = true
		}
	}
	c.finish()
	return c.Report, nil
}

func (c *comparison) uncovered(f file, why string) {
	c.Uncovered = append(c.Uncovered, c.path(f)+": "+why)
}

// looksChanged is for files without a copy. It disregards the inode's time, which a new hard link moves too.
func looksChanged(was, is stamp.Stamp) bool {
	was.Changed = is.Changed
	return was != is
}

// watchedBefore follows up a file that was watched. is is its entry now, if any. Unless that is certain,
// its folder was not listed again, being now ignored or closed, and only a look at the file can tell.
func (c *comparison) watchedBefore(was file, is *entry, certain bool) {
	gone := certain && (is == nil || is.Mode.IsDir())
	switch {
	case is != nil && was.reliable && is.Stamp == was.Stamp:
	case was.hash != "":
		c.change(was, gone)
	case !gone && (is == nil || !looksChanged(was.Stamp, is.Stamp)):
	case was.Size > c.limits.fileSize:
		c.uncovered(was, c.tooLarge())
	default:
		c.uncovered(was, "no copy could be kept before the command")
	}
}

// unwatchedBefore names what was lost without being watched. It does not look inside ignored folders.
func (c *comparison) unwatchedBefore(was file, is *entry) {
	switch {
	case was.Mode.IsDir():
		if _, listed := c.known.folders[was.abs()]; !listed && (is == nil || !is.Mode.IsDir()) {
			c.uncovered(was, "deleted, but the folder was ignored or not watched")
		}
	case was.Mode.Type()&^fs.ModeSymlink != 0:
	case is == nil:
		c.uncovered(was, "deleted, but ignored")
	case looksChanged(was.Stamp, is.Stamp):
		c.uncovered(was, "changed, but ignored")
	}
}

func (c *comparison) change(was file, gone bool) {
	var after diff.File
	if !gone {
		var ok bool
		if after, ok = c.load(was); !ok {
			return
		}
	}
	before := diff.File{Mode: was.Mode.Perm(), Exists: true}
	if was.Mode&fs.ModeSymlink != 0 {
		before.Mode = workspace.LinkMode
	}
	var err error
	if after.Exists && blob.Hash(after.Data) == was.hash {
		before.Data = after.Data
	} else if before.Data, err = c.store.Get(was.hash); err != nil {
		// Other copies may have gone the same way, so have them all checked.
		c.epoch = ""
		c.uncovered(was, err.Error())
		return
	}
	lost := was.identity
	if lost != "" && lost == c.w.Identity(was.abs()) {
		lost = ""
	}
	_ = c.store.PutIdentity(was.abs(), was.hash, lost) // The content can come back without it.
	c.add(was, before, after)
}

func (c *comparison) created(ctx context.Context) error {
	var files []file
	for dir, entries := range c.now.folders {
		old := c.known.folders[dir]
		for i := range entries {
			is := &entries[i]
			if was := old.findAt(i, is.name); is.watched && (was == nil || was.Mode.Type()&^fs.ModeSymlink != 0) {
				files = append(files, file{dir, is})
			}
		}
	}
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(cmp.Compare(len(a.dir), len(b.dir)), strings.Compare(a.dir, b.dir), strings.Compare(a.name, b.name))
	})
	for i, f := range files {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case i >= c.limits.created:
			c.uncovered(f, fmt.Sprintf("beyond the limit of %d new files for one command", c.limits.created))
		case f.Size > c.limits.fileSize:
			c.uncovered(f, c.tooLarge())
		default:
			if after, ok := c.load(f); ok {
				c.add(f, diff.File{}, after)
			}
		}
	}
	return nil
}

// load reads a file as it is now, or else notes why it is not covered.
func (c *comparison) load(f file) (diff.File, bool) {
	content, err := c.w.Load(c.path(f))
	switch size := int64(len(content.Data)); {
	case size > c.limits.fileSize || errors.As(err, new(*workspace.TooLargeError)):
		c.uncovered(f, c.tooLarge())
	case err != nil:
		c.uncovered(f, err.Error())
	default:
		return content, true
	}
	return diff.File{}, false
}

func (c *comparison) add(f file, before, after diff.File) {
	size := int64(len(after.Data))
	switch {
	case before.Equal(after):
	case size > c.room:
		c.uncovered(f, fmt.Sprintf("beyond the limit of %d MB of new content for one command", c.limits.held>>20))
	default:
		c.room -= size
		path := c.path(f)
		c.Changes = append(c.Changes, diff.Change{Path: path, Before: before, After: after, Charset: c.w.Charset(path)})
	}
}

func (c *comparison) tooLarge() string {
	return fmt.Sprintf("over the limit of %d MB for a file that a command changed", c.limits.fileSize>>20)
}

func (c *comparison) finish() {
	slices.SortFunc(c.Changes, func(a, b diff.Change) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(c.Uncovered)
	if more := len(c.Uncovered) - namedUncovered; more > 1 {
		c.Uncovered = append(c.Uncovered[:namedUncovered], fmt.Sprintf("and %d more", more))
	}
	// A workspace that is too large stays so. Say it once, and then beside any list that it makes incomplete.
	if c.now.cut || c.known.cut && (!c.warned || len(c.Changes) > 0) {
		c.warned = true
		c.Uncovered = append(c.Uncovered, fmt.Sprintf("some folders: beyond the limit of %d entries, or %v, for watching a workspace", c.limits.entries, c.limits.listTime))
	}
}
