package check

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"sayso/diffview/diff"
	"sayso/tools/stamp"
	"sayso/tools/workspace"
)

// Project is a workspace's files as they stood at one moment, without those that git ignores.
type Project struct {
	files []string
	// state changes when a file does.
	state uint64
}

var seed = maphash.MakeSeed()

// Survey lists the project's files, and reads none of them.
func Survey(ctx context.Context, ws *workspace.Workspace) (Project, error) {
	type version struct {
		name  string
		stamp stamp.Stamp
	}
	var (
		mu      sync.Mutex
		project Project
	)
	for _, dir := range ws.Dirs() {
		err := ws.Walk(ctx, ws.PathOf(dir), func(entry workspace.Entry) error {
			sum := maphash.Comparable(seed, version{entry.Path.Name, stamp.At(entry.Abs)})
			mu.Lock()
			defer mu.Unlock()
			project.files = append(project.files, entry.Path.Name)
			project.state += sum // in any order
			return nil
		})
		if err != nil {
			return Project{}, err
		}
	}
	return project, nil
}

// with lists the files that there may be after some changes.
func (p Project) with(changes []diff.Change) []string {
	files := slices.Clone(p.files)
	for _, change := range changes {
		if !change.Before.Exists {
			files = append(files, change.Path)
		}
	}
	return files
}

// Key names the project plus some changes. A check has no reason to run twice on one key.
func (p Project) Key(changes []diff.Change) string {
	return fmt.Sprintf("%x-%s", p.state, Sum(changes))
}

// Sum names what some changes leave their files with.
func Sum(changes []diff.Change) string {
	sum := sha256.New()
	for _, c := range changes {
		fmt.Fprintf(sum, "%q %t %o %d\n", c.Path, c.After.Exists, c.After.Mode, len(c.After.Data))
		sum.Write(c.After.Data)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}
