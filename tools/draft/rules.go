package draft

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"sayso/tools/gitdir"
	"sayso/tools/ignore"
	"sayso/tools/workspace"
)

func onDisk(abs string) (string, bool) { return abs, true }

// newLoader reads ignore rules from wherever locate says that the files are.
func newLoader(locate func(abs string) (string, bool)) ignore.Loader {
	type parsed struct {
		stamp stamp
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
		Read:  func(abs string) []byte { return readSmall(where(abs)) },
		Index: func(dir gitdir.Dir) gitdir.Index {
			abs := filepath.Join(dir.Own, "index")
			mu.Lock()
			defer mu.Unlock()
			path := where(abs)
			if now := stampAt(path); now != indexes[abs].stamp {
				indexes[abs] = parsed{now, dir.Tracked(path)}
			}
			return indexes[abs].index
		},
	}
}

// readSmall gives nil for anything but a readable file of a size that sayso handles.
func readSmall(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
		return nil
	}
	data, _ := os.ReadFile(path) // Like git, do without what cannot be read.
	return data
}

// lazyRules gives the ignore rules inside a folder, and reads them only when asked.
type lazyRules func() *ignore.Rules

func rulesAt(loader ignore.Loader, top string) lazyRules {
	return sync.OnceValue(func() *ignore.Rules { return loader.Start(top) })
}

// enter turns the rules inside parent into those inside its subfolder dir.
func (r lazyRules) enter(loader ignore.Loader, parent, dir string) lazyRules {
	return sync.OnceValue(func() *ignore.Rules { return loader.Descend(r(), parent, dir) })
}
