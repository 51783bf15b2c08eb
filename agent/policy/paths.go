package policy

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/workspace"
)

const (
	// maxSweep bounds the entries that are looked at on behalf of a recursive command.
	maxSweep = 200_000
	// maxName is the longest argument that is taken for a possible file name.
	maxName    = 1024
	writes     = "writes"
	unlistable = "shows files that could not be checked for secrets"
	// fileChangers change the files that they name.
	fileChangers = "rm rmdir mv cp tee touch mkdir ln chmod chown truncate shred install sed perl"
)

// join leaves .. in place, as what it leads to depends on the links before it.
func join(dir, name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		return name
	}
	return dir + "/" + name
}

func (p Policy) exists(abs string) bool {
	_, err := p.Stat(abs)
	return err == nil
}

func (p Policy) isDir(abs string) bool {
	info, err := p.Stat(abs)
	return err == nil && info.IsDir()
}

// locate finds the file that a command would open, and says whether it is inside the workspace.
func (p *part) locate(name string) (file workspace.Path, inside bool) {
	if strings.HasPrefix(name, "/") && !filepath.IsAbs(name) { // Git Bash has a root of its own.
		return workspace.Path{Abs: name, Name: name}, false
	}
	// These lead somewhere else for the command than for sayso.
	if abs := filepath.Clean(join(p.dir, name)); within("/proc", abs) || within("/dev/fd", abs) || abs == "/dev/stdin" {
		return workspace.Path{Abs: abs, Name: abs}, false
	}
	return p.resolve(join(p.dir, name))
}

// Locate returns where a name really leads, inside the workspace or not.
func (p Policy) Locate(name string) workspace.Path {
	file, _ := p.resolve(name)
	return file
}

func (p Policy) resolve(abs string) (file workspace.Path, inside bool) {
	file, err := p.Resolve(abs)
	if err == nil {
		return file, true
	}
	if outside, ok := errors.AsType[*workspace.BoundaryError](err); ok {
		abs = outside.Path
	}
	return workspace.Path{Abs: abs, Name: abs}, false
}

// bounds notes a file outside the workspace.
func (p *part) bounds(file workspace.Path, inside bool) {
	p.leaves = p.leaves || !inside
	if !inside && !p.mayRead(file) {
		p.outside = append(p.outside, file)
	}
}

// names judges an argument of which only names and sizes are shown.
func (p *part) names(arg word) workspace.Path {
	file, inside := p.locate(arg.text)
	p.bounds(file, inside || oneOf(arg.text, devices))
	if arg.glob == "" {
		p.checkRule(readRule, file, "reading")
	}
	return file
}

// reads judges an argument whose content is shown.
func (p *part) reads(arg word) workspace.Path {
	arg.glob = ""
	file := p.names(arg)
	p.guard("reads", arg, file)
	return file
}

// changes judges a file that is written, and returns its name.
func (p *part) changes(arg word) string {
	file, _ := p.locate(arg.text)
	p.checkRule(editRule, file, "changing")
	p.guard(writes, arg, file)
	return file.Name
}

func (p *part) checkRule(kind ruleKind, file workspace.Path, action string) {
	if rule, found := p.denies(kind, file); found {
		p.add(denied, p.span, forbidden(rule, action+" "+file.Name))
	}
}

func (p *part) guard(verb string, arg word, file workspace.Path) {
	name, why := file.Name, p.sensitive(file)
	if verb == writes {
		why = p.guarded(file)
	}
	if why == "" && Secret(arg.text) { // It is a link to a file with another name.
		name, why = arg.text, holdsSecrets
	}
	if why != "" && (why != holdsSecrets || !p.isDir(file.Abs) || p.isSetting(file)) {
		p.add(secret, p.span, verb+" "+name+", which "+why)
	}
}

// mentions judges the arguments of a command that is not understood: any of them may be a file.
func (p *part) mentions(args []word) {
	name := programName(args[0])
	changer := oneOf(name, fileChangers) && (!oneOf(name, "sed perl") || flagFinder(args)("-i --in-place"))
	for i, arg := range args {
		if !arg.fixed || len(arg.text) > maxName || strings.Contains(arg.text, "\n") {
			continue
		}
		if changer && i > 0 && !arg.isFlag() && (!oneOf(name, "cp ln install") || i == len(args)-1) {
			file, _ := p.locate(arg.text)
			p.checkRule(editRule, file, "changing")
			if p.guarded(file) != p.sensitive(file) {
				p.guard(writes, arg, file)
			}
		}
		// A name may follow a mark, as in --file=x, @x and HEAD:x.
		for _, text := range slices.Compact([]string{arg.text, arg.text[strings.LastIndexAny(arg.text, "=@:")+1:]}) {
			if file, _ := p.locate(text); text != "" && (p.exists(file.Abs) || p.isSetting(file)) {
				p.checkRule(readRule, file, "reading")
				p.guard("uses", word{text: text}, file)
			}
		}
	}
}

// sweep judges every file below dir that a recursive command would read. Such a
// command follows links if links is set, and leaves out what skip reports.
func (p *part) sweep(dir string, links bool, skip func(name string, isDir bool) bool) {
	if !p.isDir(dir) {
		return
	}
	seen := 0
	for pending := []string{dir}; len(pending) > 0; pending = pending[1:] {
		entries, _ := p.ReadDir(pending[0]) // The command cannot list it either.
		if seen += len(entries); seen > maxSweep {
			p.needs("reads too many files to check them for secrets")
			return
		}
		for _, entry := range entries {
			abs := filepath.Join(pending[0], entry.Name())
			switch isLink := entry.Type()&fs.ModeSymlink != 0; {
			case isLink && !links, !isLink && skip(entry.Name(), entry.IsDir()):
			case isLink && p.isDir(abs):
				p.needs("follows the link " + abs)
			case isLink:
				p.reads(word{text: abs})
			case entry.IsDir():
				pending = append(pending, abs)
			case !p.reaches(abs, secret):
				return
			}
		}
	}
}

// reaches judges a file that a command shows without naming it, and reports whether to look at more.
func (p *part) reaches(abs string, w weight) bool {
	file := workspace.Path{Abs: abs, Name: filepath.ToSlash(strings.TrimPrefix(abs, p.Root+string(filepath.Separator)))}
	if rule, found := p.denies(readRule, file); found {
		p.add(denied, p.span, forbidden(rule, "reading "+file.Name+", which the command would; leave it out, or search with the grep tool"))
		return false
	}
	// A project's own settings are tracked and searched like its other files; the user's may hold keys.
	if Secret(abs) || p.isSetting(file) && !within(filepath.Join(p.Root, ".sayso"), abs) {
		if last := len(p.findings) - 1; last < 0 || p.findings[last].span != p.span || p.findings[last].weight != w {
			p.add(w, p.span, "reads "+file.Name+", which may hold secrets (the grep tool leaves such files out)")
		}
		return slices.ContainsFunc(p.Deny, func(rule Rule) bool { return rule.kind == readRule })
	}
	return true
}
