package mirror

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spellings returns the ways in which programs write a path. Windows has four: as it is, with slashes, as in Git Bash, and quoted.
func spellings(path string) []string {
	if runtime.GOOS != "windows" {
		return []string{path}
	}
	slashed := filepath.ToSlash(path)
	return []string{path, slashed, "/" + strings.ToLower(slashed[:1]) + slashed[2:], strings.ReplaceAll(path, `\`, `\\`)}
}

// ToReal turns the paths into the copy that a text holds into the project's own.
func (m *Mirror) ToReal(text string) string {
	if !strings.Contains(text, filepath.Base(m.o.Dir)) {
		return text
	}
	if runtime.GOOS != "windows" {
		return strings.ReplaceAll(text, m.tree+"/", "/")
	}
	for drive := 'A'; drive <= 'Z'; drive++ {
		top := string(drive) + `:\`
		for i, copied := range spellings(m.Path(top) + `\`) {
			text = strings.ReplaceAll(text, copied, spellings(top)[i])
		}
	}
	return text
}

// toCopy turns the paths into the project that a text holds into those of the copy.
func (m *Mirror) toCopy(text string) string {
	for _, top := range m.tops {
		for i, real := range spellings(top) {
			text = replacePath(text, real, spellings(m.Path(top))[i])
		}
	}
	return text
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.+@~-", r)
}

func inPath(r rune) bool { return inName(r) || r == '/' || r == '\\' }

// startsPath reports whether a path can start after this text: on its own, or as in -I/dir and file:///dir.
func startsPath(before string) bool {
	word := before[len(strings.TrimRightFunc(before, inPath)):]
	return word == "" || word == "//" || word[0] == '-' && !strings.ContainsAny(word, `/\`)
}

// replacePath replaces old where it is the whole of a path or its first parts.
func replacePath(text, old, replacement string) string {
	const context = 64
	var out strings.Builder
	written := 0
	for from := 0; ; {
		i := strings.Index(text[from:], old)
		if i < 0 {
			return out.String() + text[written:]
		}
		start := from + i
		from = start + len(old)
		if next, _ := utf8.DecodeRuneInString(text[from:]); !inName(next) && startsPath(text[max(0, start-context):start]) {
			out.WriteString(text[written:start] + replacement)
			written = from
		}
	}
}

// Redirect has cmd run in the copy, and points there whatever in its arguments and environment names the project.
func (m *Mirror) Redirect(cmd *exec.Cmd) error {
	dir, err := filepath.Abs(cmd.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	env := cmd.Environ()
	args := slices.Clone(cmd.Args)
	for i, arg := range args[1:] {
		args[i+1] = m.toCopy(m.expandHome(arg, getenv(env, "HOME")))
	}
	if !slices.Equal(args, cmd.Args) {
		if strings.ContainsFunc(filepath.ToSlash(m.tree), needsQuotes) {
			return errors.New("it names the project by its full path, which leads to the real files: use relative paths")
		}
		m.latest = append(m.latest, "This ran in a private copy of the project, whose path took the place of the project's in the command.")
	}
	python := m.editablePaths(dir, env)
	for i, entry := range env {
		env[i] = m.toCopy(entry)
	}
	env = prepend(env, "PYTHONPATH", python...)
	// Without a repository of its own, git must not find one above the copy.
	env = prepend(env, "GIT_CEILING_DIRECTORIES", m.tree)
	if target := getenv(env, "CARGO_TARGET_DIR"); filepath.IsAbs(target) && !strings.HasPrefix(target, m.tree) {
		// In the user's own, their next cargo run would run the draft's code.
		env = append(env, "CARGO_TARGET_DIR="+filepath.Join(m.BuildDir(), "cargo"))
	}
	if strings.HasPrefix(getenv(env, "HOME"), m.tree) {
		// In a home folder used as the workspace, every cached file would come up for review.
		env = append(env, "XDG_CACHE_HOME="+m.BuildDir())
	}
	cmd.Args = args
	cmd.Dir = m.Path(dir)
	env = append(env, "PWD="+cmd.Dir)
	cmd.Env = env
	return nil
}

func needsQuotes(r rune) bool { return !inName(r) && !strings.ContainsRune("/:,", r) }

// expandHome writes out the paths into the project that start with the home folder's short names.
func (m *Mirror) expandHome(text, home string) string {
	for _, top := range m.tops {
		if rest, ok := strings.CutPrefix(top, home+string(filepath.Separator)); ok && home != "" {
			for _, short := range []string{"~", "$HOME", "${HOME}"} {
				text = replacePath(text, fmt.Sprintf("%s/%s", short, filepath.ToSlash(rest)), filepath.ToSlash(top))
			}
		}
	}
	return text
}

func getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); strings.EqualFold(key, name) && (key == name || runtime.GOOS == "windows") {
			return value
		}
	}
	return ""
}

// prepend puts folders at the front of a variable that lists some.
func prepend(env []string, name string, dirs ...string) []string {
	if len(dirs) == 0 {
		return env
	}
	dirs = slices.Concat(dirs, filepath.SplitList(getenv(env, name)))
	return append(env, name+"="+strings.Join(dirs, string(filepath.ListSeparator)))
}
