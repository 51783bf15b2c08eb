package policy

import (
	"cmp"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sayso/tools/workspace"
)

// dependencyGlobs returns where the sources of installed packages lie.
func dependencyGlobs(home string, getenv func(string) string) []string {
	goPath, _, _ := strings.Cut(getenv("GOPATH"), string(filepath.ListSeparator))
	cargo := cmp.Or(getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	dirs := []string{
		cmp.Or(getenv("GOMODCACHE"), filepath.Join(cmp.Or(goPath, filepath.Join(home, "go")), "pkg", "mod")),
		filepath.Join(cmp.Or(getenv("GOROOT"), goRoot()), "src"),
		filepath.Join(cargo, "registry", "src"),
		filepath.Join(cargo, "git", "checkouts"),
		filepath.Join(cmp.Or(getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")), "toolchains"),
		"/usr/include",
		"/usr/local/include",
	}
	globs := []string{"**/site-packages/**", "**/dist-packages/**", "**/lib/node_modules/**", "**/*.sdk/usr/include/**"}
	for _, dir := range dirs {
		if target, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(dir) {
			globs = append(globs, folderGlob(target))
		}
	}
	return globs
}

// goRoot returns the folder above the go program's own, or "".
func goRoot() string {
	program, err := exec.LookPath("go")
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	root := filepath.Dir(filepath.Dir(program))
	if found, _ := filepath.Glob(filepath.Join(root, "src", "runtime")); err != nil || len(found) == 0 {
		return ""
	}
	return root
}

func folderGlob(abs string) string { return path.Join(escapeGlob(filepath.ToSlash(abs)), "**") }

// ReadFolder returns the rule that allows reading all that is in a folder.
func ReadFolder(abs string) Rule { return Rule{readRule, folderGlob(abs)} }

// virtual reports whether a path is no plain file: there a name can stand for a process's environment, or for any other file.
func virtual(abs string) bool { return within("/proc", abs) || within("/dev", abs) }

// mayRead reports whether a file outside the workspace is a dependency's source, or a rule allows reading it.
func (p Policy) mayRead(file workspace.Path) bool {
	if virtual(file.Abs) || !filepath.IsAbs(file.Abs) {
		return false
	}
	// Who may read a folder may search it, so the glob must cover all that is in it.
	isDir := p.isDir(file.Abs)
	covers := func(glob string) bool {
		return (!isDir || strings.HasSuffix(glob, "/**")) && doublestar.MatchUnvalidated(glob, filepath.ToSlash(file.Abs))
	}
	return slices.ContainsFunc(p.Dependencies(), covers) ||
		slices.ContainsFunc(p.Allow, func(rule Rule) bool { return rule.kind == readRule && covers(p.outsideGlob(rule)) })
}

// outsideGlob returns a rule's glob as an absolute one, or "" if it speaks of the workspace, as read(**) does.
func (p Policy) outsideGlob(rule Rule) string {
	glob := p.fromHome(path.Clean(rule.body))
	if strings.HasPrefix(glob, "../") {
		glob = path.Join(escapeGlob(filepath.ToSlash(p.Root)), glob)
	}
	if !path.IsAbs(glob) && !filepath.IsAbs(glob) {
		return ""
	}
	// Paths come with their links resolved, as /tmp is /private/tmp on macOS.
	base, rest := doublestar.SplitPattern(glob)
	folder, _ := p.resolve(base)
	return path.Join(escapeGlob(filepath.ToSlash(folder.Abs)), rest)
}

// readOffer returns the rule for the folder of a file outside the workspace. The home folder and those
// above it are too much to offer: there the rule is for the one file, or there is none.
func (p Policy) readOffer(file workspace.Path) []Rule {
	dir := file.Abs
	if !p.isDir(dir) {
		dir = filepath.Dir(dir)
	}
	home, _ := p.resolve(p.Home)
	switch {
	case virtual(file.Abs) || !filepath.IsAbs(file.Abs) || filepath.Clean(file.Abs) != file.Abs:
		return nil
	case dir != filepath.Dir(dir) && !within(dir, home.Abs):
		return []Rule{ReadFolder(dir)}
	case dir == file.Abs:
		return nil
	}
	return []Rule{{readRule, escapeGlob(filepath.ToSlash(file.Abs))}}
}

// readOffers returns rules for all the files, or none.
func (p Policy) readOffers(files []workspace.Path) (rules []Rule) {
	for _, file := range files {
		offer := p.readOffer(file)
		if offer == nil {
			return nil
		}
		rules = withNew(rules, offer...)
	}
	return rules
}

func readsOutside(files []workspace.Path) string {
	var names []string
	for _, file := range files[:min(len(files), maxListed+1)] {
		names = withNew(names, file.Name)
	}
	return "reads " + listed(names) + " outside the workspace"
}
