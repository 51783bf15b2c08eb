// Package draft keeps pending changes over a project, on disk, and shows them to file tools and commands.
//
// A draft is the upper folder of an overlay file system, plus a manifest of what each changed file held before.
// File tools read the two layers through View and write the upper one through Put, which works on every system.
// A command gets them mounted at the project's own path, in namespaces of its own. Where that cannot be had
// it runs in a private copy, and what it changes there is taken into the upper folder afterwards.
package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"sayso/config/safefile"
	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/ignore"
	"sayso/tools/track"
	"sayso/tools/workspace"
)

// What a draft's folder holds.
const (
	manifestFile = "draft.json"
	lockFile     = "lock"
	beforeDir    = "before"
	upperDir     = "upper"
	tempDir      = "tmp"
	workDir      = "work"
	// planFile is there while a command runs, and its time is the command's start.
	planFile = "command"
)

const trialPrefix = "trial-"

var errClosed = errors.New("the draft is closed")

// Options say where a draft lives and what its commands must not see.
type Options struct {
	Workspace *workspace.Workspace
	// Blobs holds the scan that is taken before each command.
	Blobs *blob.Store
	// Dir is this draft's own folder.
	Dir string
	// CacheDir holds private build caches, and IndexDir the scan's index. Both are kept between drafts.
	CacheDir, IndexDir string
	// Hidden lists sayso's own folders. Dir and CacheDir are always hidden.
	Hidden []string
	// Secret reports whether commands must see a file as empty. Its argument is named like a Change.Path.
	Secret func(name string) bool
}

// Draft is a set of pending changes over a workspace. It is safe for concurrent use.
type Draft struct {
	o      Options
	layers *layers
	// diskRules and viewRules read the ignore files as the user and as the draft has them.
	diskRules, viewRules ignore.Loader
	view                 *workspace.Workspace
	befores              *blob.Store
	// tracker is nil for a trial, whose changes nobody asks for.
	tracker    *track.Tracker
	confinable func() error
	// copy is nil until a command has run without an overlay.
	copy atomic.Pointer[privateCopy]

	// writer is held by whoever changes the upper folder: Put, Discard, or a command from start to end.
	writer sync.Mutex

	mu       sync.Mutex
	manifest manifest
	running  bool
	// recorded is set while the manifest is known to cover all that the upper folder holds.
	recorded bool
	tally    tally
	// copyChangedGit is set once a command has changed a repository in the copy.
	copyChangedGit bool
	// warnings are those for the last command, and warnedOf holds the paths that earlier ones named.
	warnings []string
	warnedOf map[string]bool
	// unlock is nil once the draft is closed.
	unlock func()
}

// Open opens the draft in o.Dir, which is empty if it is new. It copies nothing.
func Open(o Options) (*Draft, error) {
	d, err := open(o)
	if err != nil {
		return nil, err
	}
	d.tracker = track.New(o.Workspace, o.Blobs, cmp.Or(o.IndexDir, o.CacheDir))
	return d, nil
}

// Trial returns a draft that holds exactly these changes, in a new folder beside o.Dir. Close removes it.
func Trial(o Options, changes []diff.Change) (*Draft, error) {
	parent := filepath.Dir(o.Dir)
	err := os.MkdirAll(parent, 0o700)
	if err == nil {
		o.Dir, err = os.MkdirTemp(parent, trialPrefix)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the trial: %w", err)
	}
	d, err := open(o)
	if err != nil {
		return nil, err
	}
	if err := d.store(changes); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func open(o Options) (*Draft, error) {
	var err error
	if o.Dir, err = makeFolder(o.Dir); err != nil {
		return nil, fmt.Errorf("cannot make the draft's folder: %w", err)
	}
	unlock, err := safefile.TryLock(filepath.Join(o.Dir, lockFile))
	if errors.Is(err, safefile.ErrHeld) {
		return nil, fmt.Errorf("the draft in %s is open in another sayso: quit that one first", o.Dir)
	}
	if err != nil {
		return nil, err
	}
	d := &Draft{o: o, unlock: unlock, befores: blob.Open(filepath.Join(o.Dir, beforeDir))}
	d.layers = newLayers(o.Workspace, filepath.Join(o.Dir, upperDir))
	d.diskRules = tree.NewLoader(tree.OnDisk)
	d.viewRules = tree.NewLoader(d.layers.Locate)
	d.view = o.Workspace.Through(viewLayer{d})
	d.warnedOf = map[string]bool{}
	d.confinable = sync.OnceValue(func() error { return ProbeIn(o.Dir, o.Workspace.Dirs()...) })
	if err := d.loadManifest(); err != nil {
		unlock()
		return nil, err
	}
	markUsed(o.Dir)
	return d, nil
}

// makeFolder returns a folder's path with links resolved, as mounts need it.
func makeFolder(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		return "", fmt.Errorf("%q is not an absolute path", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func (d *Draft) path(name string) string { return filepath.Join(d.o.Dir, name) }

// View returns the workspace as the draft has it, for the file tools.
func (d *Draft) View() *workspace.Workspace { return d.view }

// exclusively runs change once no command is running.
func (d *Draft) exclusively(change func() error) error {
	d.writer.Lock()
	defer d.writer.Unlock()
	return d.locked(change)
}

// Discard empties the draft, which stays open.
func (d *Draft) Discard() error {
	return d.exclusively(func() error {
		// One rename ends the draft, so a crash cannot leave half of it.
		work := d.path(workDir)
		if err := errors.Join(fspath.RemoveAll(work), os.Mkdir(work, 0o700)); err != nil {
			return err
		}
		if err := os.Rename(d.path(upperDir), filepath.Join(work, upperDir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		d.manifest = newManifest()
		d.tally = tally{}
		clear(d.warnedOf)
		d.releaseCopy()
		return errors.Join(d.saveManifest(),
			fspath.RemoveAll(work), fspath.RemoveAll(d.path(beforeDir)), fspath.RemoveAll(d.path(tempDir)), fspath.RemoveAll(d.path(planFile)))
	})
}

// Close lets go of the draft. Its folder stays for a later Open, unless it holds nothing.
func (d *Draft) Close() {
	// A second Close has nothing to do, and Clean removes what this one cannot.
	_ = d.exclusively(func() error {
		markUsed(d.o.Dir)
		d.releaseCopy()
		unlock := d.unlock
		d.unlock = nil
		if d.tracker != nil && (len(d.manifest.Files) > 0 || !d.layers.empty()) {
			defer unlock()
			// The overlay leaves folders there that not even their owner may list, which trips up backups.
			return fspath.RemoveAll(d.path(workDir))
		}
		return removeHeld(d.o.Dir, unlock)
	})
}

// markUsed restarts the time after which Clean removes a folder.
func markUsed(dir string) {
	_ = os.Chtimes(filepath.Join(dir, lockFile), time.Time{}, time.Now())
}

// private returns sayso's own folders, which are never part of a draft.
func (d *Draft) private() []string {
	dirs := append([]string{d.o.Dir, d.o.CacheDir}, d.o.Hidden...)
	for i, dir := range dirs {
		dirs[i] = fspath.Resolved(dir)
	}
	return dirs
}
