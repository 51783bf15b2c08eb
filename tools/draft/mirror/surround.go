package mirror

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"sayso/tools/fspath"
)

// maxNeighbours keeps a project in a crowded folder from costing a link for each of its neighbours.
const maxNeighbours = 1000

// surround lays out the folders above the tops, with a link for each of their other entries, so that ../lib leads where it does.
func (m *Mirror) surround() error {
	above := map[string]bool{}
	for _, top := range m.tops {
		for dir := top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			above[filepath.Dir(dir)] = true
		}
	}
	var lay func(dir string) error
	lay = func(dir string) error {
		if err := m.root.MkdirAll(relative(dir), 0o755); err != nil {
			return err
		}
		present, err := m.listCopy(dir)
		target := &destination{m: m, abs: dir}
		defer target.close()
		for _, name := range present {
			abs := filepath.Join(dir, name)
			if ours := above[abs] || slices.Contains(m.tops, abs); !ours || !fspath.IsFolder(m.Path(abs)) {
				err = errors.Join(err, target.remove(name))
			}
		}
		neighbours, _ := os.ReadDir(dir) // What cannot be listed or linked is not found.
		for _, entry := range neighbours {
			abs := filepath.Join(dir, entry.Name())
			switch {
			case above[abs]:
				err = errors.Join(err, lay(abs))
			case entry.Name() != ".git" && !slices.Contains(m.tops, abs) && len(neighbours) <= maxNeighbours:
				_ = target.link(entry.Name(), abs)
			}
		}
		return err
	}
	for dir := range above {
		if dir == filepath.Dir(dir) {
			if err := lay(dir); err != nil {
				return err
			}
		}
	}
	return nil
}
