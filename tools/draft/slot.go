package draft

import (
	"errors"
	"fmt"
	"path/filepath"

	"sayso/config/safefile"
	"sayso/tools/blob"
)

// slot is a folder that outlasts drafts, to keep builds warm. It belongs to one project,
// so that no project can poison another's builds, and to one holder at a time.
type slot struct {
	dir     string
	release func()
}

// takeSlot takes the first free one of the project's slots whose names start with prefix.
func (d *Draft) takeSlot(prefix string) (slot, error) {
	parent, err := makeFolder(d.o.CacheDir)
	if err != nil {
		return slot{}, err
	}
	project := blob.Hash([]byte(d.o.Workspace.Root()))[:16]
	for n := 0; ; n++ {
		dir := filepath.Join(parent, fmt.Sprintf("%s%s-%d", prefix, project, n))
		unlock, err := safefile.TryLock(filepath.Join(dir, lockFile))
		if errors.Is(err, safefile.ErrHeld) {
			continue
		}
		if err != nil {
			return slot{}, err
		}
		markUsed(dir)
		return slot{dir: dir, release: unlock}, nil
	}
}
