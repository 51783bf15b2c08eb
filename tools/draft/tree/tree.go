// Package tree tells a walk through a tree of files what git ignores, wherever the files are kept.
package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"sayso/tools/gitdir"
	"sayso/tools/ignore"
	"sayso/tools/stamp"
	"sayso/tools/workspace"
)

// SecretDepth is how far into an ignored folder secrets files are looked for. It finds
// secrets/prod/db.key, but spares the time and the certificates of installed packages.
const SecretDepth = 2

// OnDisk finds each file at its own path.
func OnDisk(abs string) (string, bool) { return abs, true }

// NewLoader reads ignore rules from wherever locate says that the files are.
func NewLoader(locate func(abs string) (string, bool)) ignore.Loader {
	type parsed struct {
		stamp stamp.Stamp
		index gitdir.Index
	}
	var mu sync.Mutex
	indexes := map[string]parsed{}
	where := func(abs string) string {
		if actual, ok := locate(abs); ok {
			return actual
		}
		return ""
	}
	return ignore.Loader{
		Lstat: func(abs string) (fs.FileInfo, error) { return os.Lstat(where(abs)) },
		Read:  func(abs string) []byte { return ReadSmall(where(abs)) },
		Index: func(dir gitdir.Dir) gitdir.Index {
			abs := filepath.Join(dir.Own, "index")
			mu.Lock()
			defer mu.Unlock()
			path := where(abs)
			if now := stamp.At(path); now != indexes[abs].stamp {
				indexes[abs] = parsed{now, dir.Tracked(path)}
			}
			return indexes[abs].index
		},
	}
}

// ReadSmall gives nil for anything but a readable file of a size that sayso handles.
func ReadSmall(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
		return nil
	}
	data, _ := os.ReadFile(path) // Like git, do without what cannot be read.
	return data
}

// Rules are the ignore rules inside a folder. They are read only when asked for.
type Rules struct {
	loader *ignore.Loader
	dir    string
	read   func() *ignore.Rules
}

// RulesAt returns the rules inside the folder at which a walk starts.
func RulesAt(loader ignore.Loader, top string) Rules {
	return Rules{&loader, top, sync.OnceValue(func() *ignore.Rules { return loader.Start(top) })}
}

// Enter returns the rules inside a subfolder.
func (r Rules) Enter(dir string) Rules {
	return Rules{r.loader, dir, sync.OnceValue(func() *ignore.Rules { return r.loader.Descend(r.read(), r.dir, dir) })}
}

// Ignores reports whether the rules ignore an entry of their folder.
func (r Rules) Ignores(abs string, isDir bool) bool { return r.read().Match(abs, isDir) }
