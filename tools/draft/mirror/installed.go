package mirror

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/draft/tree"
)

// Installed packages and configured builds name the project by its full path. Left as they
// are, they lead a command back to the real sources, and a test passes on code that it never saw.

// isEditableRecord knows the files by which Python finds a package that was installed for editing.
func isEditableRecord(name string) bool {
	return strings.HasSuffix(name, ".pth") || strings.HasSuffix(name, ".egg-link") ||
		strings.HasPrefix(name, "_") && strings.Contains(name, "editable") && strings.HasSuffix(name, ".py")
}

func holdsLaunchers(dir string) bool {
	return slices.Contains([]string{"bin", ".bin", "Scripts"}, filepath.Base(dir))
}

// redirected returns the content for the copy of such a record, or of a launcher with the real interpreter in its first line.
func (r *refresh) redirected(at place, abs string, o origin) (string, bool) {
	if at.ignored == "" || !isEditableRecord(filepath.Base(abs)) && !holdsLaunchers(at.abs) {
		return "", false
	}
	text, ok := readText(o.path(abs))
	return r.toCopy(text), ok
}

// configuredBuilds are written by build systems that spread the sources' path over more files than can be rewritten.
var configuredBuilds = []string{"CMakeCache.txt", "build.ninja", "config.status"}

// checkForRealPaths warns of what cannot be redirected.
func (r *refresh) checkForRealPaths(at place, abs string) {
	name := filepath.Base(abs)
	launcher := strings.HasSuffix(name, ".exe") && filepath.Base(at.abs) == "Scripts"
	if at.ignored == "" || r.lasting[at.ignored] != "" || !launcher && !slices.Contains(configuredBuilds, name) {
		return
	}
	data := tree.ReadSmall(abs)
	for _, top := range r.tops {
		if slices.ContainsFunc(spellings(top), func(path string) bool { return bytes.Contains(data, []byte(path)) }) {
			advice := "configure a new build folder"
			if launcher {
				advice = "run its programs with python -m"
			}
			r.lasting[at.ignored] = fmt.Sprintf("%s points at the real project, so what it builds or loads is not the draft's code: %s.", at.ignored, advice)
		}
	}
}

// editable is what a Python environment outside the copy has installed from the project.
type editable struct {
	// paths are on Python's search path, and hooked is set if a package is found by other means.
	paths  []string
	hooked bool
}

// editablePaths returns the folders of the copy that PYTHONPATH must name to win over such installs.
func (m *Mirror) editablePaths(dir string, env []string) []string {
	var paths []string
	for _, site := range m.sitePackages(dir, env) {
		found, searched := m.environments[site]
		if !searched {
			found = m.editableIn(site)
			m.environments[site] = found
		}
		paths = append(paths, found.paths...)
		if found.hooked {
			m.latest = append(m.latest, fmt.Sprintf("%s has a package installed for editing that points at the real project: "+
				"Python may load that and not the draft's code, unless it is run with python -m in the package's parent folder.", site))
		}
	}
	return paths
}

// sitePackages lists those of the Python environments that a command is likely to use, and that were not copied.
func (m *Mirror) sitePackages(dir string, env []string) []string {
	prefixes := []string{getenv(env, "VIRTUAL_ENV"), getenv(env, "CONDA_PREFIX"), filepath.Join(dir, ".venv"), filepath.Join(dir, "venv")}
	for _, bin := range filepath.SplitList(getenv(env, "PATH")) {
		prefixes = append(prefixes, filepath.Dir(bin))
	}
	home := getenv(env, "HOME")
	for _, pattern := range []string{".local", ".pyenv/versions/*", ".virtualenvs/*", ".local/share/virtualenvs/*", "*/pypoetry/virtualenvs/*", "Library/Caches/pypoetry/virtualenvs/*"} {
		prefixes = append(prefixes, glob(home, pattern)...)
	}
	var sites []string
	slices.Sort(prefixes)
	for _, prefix := range slices.Compact(prefixes) {
		if _, copied := m.Locate(prefix); !copied {
			sites = slices.Concat(sites, glob(prefix, "lib/python*/*-packages"), glob(prefix, "Lib/site-packages"))
		}
	}
	return sites
}

func glob(dir, pattern string) []string {
	if !filepath.IsAbs(dir) {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are well formed.
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

func (m *Mirror) editableIn(site string) (found editable) {
	entries, _ := os.ReadDir(site) // Python cannot load from what cannot be read.
	for _, entry := range entries {
		if !isEditableRecord(entry.Name()) {
			continue
		}
		text, _ := readText(filepath.Join(site, entry.Name()))
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			switch {
			case m.holds(line):
				found.paths = append(found.paths, m.Path(line))
			case m.toCopy(line) != line:
				found.hooked = true
			}
		}
	}
	return found
}
