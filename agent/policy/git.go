package policy

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	// gitBanned options write, open a manual, or show content that cannot be listed beforehand.
	gitBanned  = "--help --output --no-index --stdin"
	diffBanned = gitBanned + " -O -L --remerge-diff --submodule --relative --line-prefix"

	logValued     = "-n -S -G"
	gitGrepValued = "-e -A -B -C -m --after-context --before-context --context --max-count --max-depth --threads"

	patchOptions   = "-p -u -U -c -m -W --patch --patch-with-stat --patch-with-raw --unified --cc --dd --binary --diff-merges --check --word-diff --word-diff-regex --color-words"
	summaryOptions = "-s --stat --numstat --shortstat --name-only --name-status --no-patch --quiet"
)

// findGitReader is the table of git's read-only commands.
func findGitReader(verb string) (reader, bool) {
	switch verb {
	case "ls-files", "ls-tree", "rev-parse", "rev-list", "merge-base", "describe", "shortlog", "show-ref", "check-ignore":
		return reader{grammar{banned: gitBanned}, listsNames}, true
	case "status":
		return reader{grammar{banned: gitBanned + " -v --verbose"}, listsNames}, true
	case "blame":
		return reader{grammar{banned: gitBanned + " -S --contents --ignore-revs-file"}, readsFiles}, true
	case "branch", "tag":
		return reader{check: checkRefList}, true
	case "remote":
		return reader{check: checkListing("get-url", true)}, true
	case "stash", "worktree":
		return reader{check: checkListing("list", false)}, true
	case "reflog":
		return reader{grammar{valued: "-n"}, checkListing("show", true)}, true
	case "grep":
		return reader{grammar{gitGrepValued, gitBanned + " -O -f --open-files-in-pager --untracked --recurse-submodules"}, checkGitGrep}, true
	case "diff", "show":
		return reader{grammar{banned: diffBanned}, listsNames}, true
	case "log":
		return reader{grammar{logValued, diffBanned}, listsNames}, true
	}
	return reader{}, false
}

func (p *part) git(args []word) {
	defer func(dir string) { p.dir = dir }(p.dir)
	for len(args) > 1 && oneOf(args[0].text, "-C -P --no-pager --no-optional-locks") {
		if args[0].text == "-C" {
			args = args[1:]
			p.dir = p.names(args[0]).Abs
		}
		args = args[1:]
	}
	if len(args) == 0 || len(args) == 1 && oneOf(args[0].text, "version --version") {
		return
	}
	verb := args[0].text
	r, ok := findGitReader(verb)
	sorted, refused := r.sort(args[1:])
	if !ok || refused != "" {
		p.acts("runs " + excerpt(strings.TrimSpace("git "+verb+" "+refused)))
		return
	}
	if helper := p.repository().helper; helper != "" {
		p.unsafe("may start a program that this repository chose for git (" + excerpt(helper) + ")")
		return
	}
	r.check(p, sorted)
	if oneOf(verb, "diff show log") {
		p.revisions(verb, sorted)
		p.patches(verb, sorted, args[1:])
	}
}

func checkRefList(p *part, a arguments) {
	const filters = "-l --list --contains --no-contains --merged --no-merged --points-at"
	// After --sort or --format, the next word is a value even if it looks like --list.
	bare := slices.ContainsFunc(a.options, func(o option) bool { return oneOf(o.name, "--sort --format") && o.value == "" })
	if bare || !a.only(filters+" -a -r -v -n --all --remotes --verbose --show-current --sort --format --no-color") || len(a.operands) > 0 && !a.has(filters) {
		p.acts("may change a branch or tag")
	}
}

// checkListing accepts one verb of a command that has several, and with bare also none.
func checkListing(verb string, bare bool) func(*part, arguments) {
	return func(p *part, a arguments) {
		listing := len(a.operands) == 0 && bare || len(a.operands) > 0 && a.operands[0].text == verb && a.beforeDashes > 0
		if !listing || !a.only("-v -n --verbose --oneline --porcelain -0 -1 -2 -3 -4 -5 -6 -7 -8 -9") {
			p.acts("may change the repository")
		}
	}
}

func checkGitGrep(p *part, a arguments) {
	paths := searched(a)
	for i, operand := range paths {
		if len(a.operands)-len(paths)+i < a.beforeDashes && !p.exists(join(p.dir, operand.text)) {
			p.needs("may search another revision, whose files cannot be checked for secrets")
		}
		p.reads(operand)
	}
	if searchesHere(a) {
		paths = nil
	}
	p.shows(append([]string{"ls-files", "-z", "--full-name", "--"}, texts(paths)...))
}

// revisions judges operands such as HEAD:file and bare object ids, which name content directly.
func (p *part) revisions(verb string, a arguments) {
	for _, operand := range a.operands[:min(a.beforeDashes, len(a.operands))] {
		text := operand.text
		if verb == "log" || strings.HasPrefix(text, ":!") || strings.HasPrefix(text, ":(") {
			continue
		}
		revision, name, found := strings.Cut(text, ":")
		if found && (verb == "diff" || strings.Contains(name, ":")) || p.namesContent(revision) {
			p.needs("shows " + excerpt(text) + ", which cannot be checked for secrets")
		}
		if !found {
			continue
		}
		name, dir := name[strings.LastIndexByte(name, ':')+1:], p.repository().top
		if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
			dir = p.dir
		}
		p.tracked(filepath.Join(dir, name))
	}
}

// namesContent reports whether a revision is, or is a range with, the id of a file or folder.
func (p *part) namesContent(revision string) bool {
	ids := strings.FieldsFunc(strings.ToLower(revision), func(r rune) bool { return strings.ContainsRune(".^~-g", r) })
	return slices.ContainsFunc(ids, func(id string) bool {
		if len(id) < 4 || strings.Trim(id, "0123456789abcdef") != "" {
			return false
		}
		kind, _, err := p.Query(p.dir, "git", "cat-file", "-t", id)
		return err != nil || oneOf(strings.TrimSpace(kind), "blob tree")
	})
}

// patches has git list the files whose content a diff, show or log would print.
func (p *part) patches(verb string, a arguments, args []word) {
	summary := a.has(summaryOptions) && a.only(summaryOptions+" -1 --cached --staged --oneline --format --pretty --no-color --diff-filter")
	if summary || verb == "log" && (grammar{valued: logValued}).spot(args, patchOptions) == "" {
		return
	}
	if a.has("-s --no-patch --quiet --name-only --check --graph") { // These would spoil the listing.
		p.needs(unlistable)
	}
	if p.concern == "" {
		p.shows(append([]string{"-c", "diff.relative=false", "-c", "diff.autoRefreshIndex=false", "-c", "diff.submodule=short",
			verb, "--name-status", "-z"}, texts(args)...))
	}
}

// shows judges the files that a query to git names.
func (p *part) shows(query []string) {
	// A query that git refuses lists nothing, and the command will be refused too.
	listing, _, err := p.Query(p.dir, "git", query...)
	if err != nil {
		p.needs(unlistable)
	}
	top := p.repository().top
	for _, record := range strings.Split(listing, "\x00") {
		// A commit's header comes in the same record as the status of its first file.
		if len(record) > 1 && !strings.Contains(record, "\n") && !p.tracked(filepath.Join(top, record)) {
			return
		}
	}
}

// tracked judges a file that git shows from its own store, where no sandbox masks it.
func (p *part) tracked(abs string) bool {
	if !within(p.Root, abs) {
		p.bounds(p.resolve(abs))
	}
	return p.reaches(abs, doubtful)
}
