package ignore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxIncludeDepth ends a loop of configuration files that include each other.
const maxIncludeDepth = 4

// settings are the two values of git's configuration that bear on ignoring.
type settings struct {
	excludesFile string
	ignoreCase   bool
}

func (l Loader) settings(top, gitDir string) settings {
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), pathFrom(top, "~/.config")), "git")
	var files []string
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		files = append(files, global)
	} else {
		files = append(files, filepath.Join(xdg, "config"), pathFrom(top, "~/.gitconfig"))
	}
	if gitDir != "" {
		files = append(files, filepath.Join(gitDir, "config"))
	}
	s := settings{excludesFile: filepath.Join(xdg, "ignore")}
	for _, file := range files {
		l.readConfig(&s, file, 0)
	}
	s.excludesFile = pathFrom(top, s.excludesFile)
	return s
}

func (l Loader) readConfig(s *settings, file string, depth int) {
	section := ""
	for line := range strings.Lines(strings.TrimPrefix(string(l.Read(file)), "\ufeff")) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		key, value, assigned := strings.Cut(line, "=")
		switch strings.ToLower(section + "." + strings.TrimSpace(key)) {
		case "core.excludesfile":
			s.excludesFile = unquote(value)
		case "core.ignorecase":
			s.ignoreCase = !assigned || isTrue(unquote(value))
		case "include.path":
			if depth < maxIncludeDepth {
				l.readConfig(s, pathFrom(filepath.Dir(file), unquote(value)), depth+1)
			}
		}
	}
}

// unquote reads a configuration value up to its comment.
func unquote(value string) string {
	var out []byte
	quoted := false
	for i := 0; i < len(value) && (quoted || value[i] != '#' && value[i] != ';'); i++ {
		switch {
		case value[i] == '"':
			quoted = !quoted
		case value[i] == '\\' && i+1 < len(value):
			i++
			out = append(out, value[i])
		default:
			out = append(out, value[i])
		}
	}
	return strings.TrimSpace(string(out))
}

func isTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}

// pathFrom makes a path from git's configuration absolute.
func pathFrom(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
