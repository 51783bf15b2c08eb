package policy

import (
	"errors"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	grepValued = "-e -m -A -B -C -D --regexp --max-count --after-context --before-context --context " +
		"--include --exclude --exclude-dir --label --devices --binary-files --group-separator"
	grepBanned = "-f -d -S -X --file --exclude-from --directories"

	ripgrepValued = "-e -m -A -B -C -E -M -d -g -j -r -t -T --regexp --max-count --after-context --before-context --context " +
		"--encoding --engine --max-columns --max-depth --maxdepth --max-filesize --glob --iglob --threads --replace " +
		"--type --type-not --type-add --type-clear --color --colors --sort --sortr --path-separator --context-separator " +
		"--field-context-separator --field-match-separator --dfa-size-limit --regex-size-limit --hyperlink-format --generate"
	ripgrepBanned = "-f -z -L --file --pre --pre-glob --hostname-bin --search-zip --follow --ignore-file"
	// ripgrepChoosers are the options that choose files, besides those that start with --no-ignore.
	ripgrepChoosers = "-g -t -T -u -. --glob --iglob --glob-case-insensitive --type --type-not --type-add --type-clear --unrestricted --hidden"
)

// searched returns the operands of a search that are not its pattern.
func searched(a arguments) []word {
	if a.has("-e --regexp") || len(a.operands) == 0 || a.operands[0].glob != "" {
		return a.operands
	}
	return a.operands[1:]
}

// searchesHere reports whether a search is left with no path, once a glob may have become its pattern.
func searchesHere(a arguments) bool {
	return len(a.operands) == 0 || len(a.operands) == 1 && !a.has("-e --regexp")
}

func checkGrep(p *part, a arguments) {
	recursive := a.has("-r -R --recursive --dereference-recursive")
	paths := searched(a)
	if recursive && searchesHere(a) {
		paths = append(paths, word{text: "."})
	}
	for _, operand := range paths {
		if file := p.reads(operand); recursive {
			p.sweep(file.Abs, a.has("-R --dereference-recursive"), a.grepSkips)
		}
	}
}

// grepSkips follows grep: the last --include or --exclude that matches wins,
// and a file that none matches is searched unless the first is an --include.
func (a arguments) grepSkips(name string, isDir bool) bool {
	skip, first := false, true
	for _, o := range a.options {
		if isDir != (o.name == "--exclude-dir") || !oneOf(o.name, "--include --exclude --exclude-dir") {
			continue
		}
		include := o.name == "--include"
		if first {
			skip, first = include, false
		}
		// A glob that grep may read otherwise counts as bringing the file in.
		unclear := strings.ContainsAny(o.value, `[\/`)
		if matched, _ := path.Match(o.value, name); unclear && include || !unclear && matched {
			skip = !include
		}
	}
	return skip
}

// checkRipgrep has ripgrep list the files that it would search, as only it knows its ignore rules exactly.
func checkRipgrep(p *part, a arguments) {
	if a.has("--files --type-list --version") && a.only("--files --type-list --version "+ripgrepChoosers+" --no-ignore") {
		listsNames(p, a)
		return
	}
	paths := searched(a)
	if a.has("--files") {
		paths = a.operands
	}
	if searchesHere(a) && !p.piped {
		paths = append(paths, word{text: "."})
	}
	readsFiles(p, arguments{operands: paths})
	paths = slices.DeleteFunc(slices.Clone(paths), func(w word) bool { return !p.isDir(join(p.dir, w.text)) })
	if len(paths) == 0 || p.concern != "" {
		return
	}
	query := []string{"--files", "--null", "--color=never"}
	for _, o := range a.options {
		if oneOf(o.name, ripgrepChoosers) || strings.HasPrefix(o.name, "--no-ignore") {
			query = append(query, o.name)
			if oneOf(o.name, ripgrepValued) {
				query = append(query, strings.TrimPrefix(o.value, "="))
			}
		}
	}
	for _, dir := range paths {
		listing, _, err := p.Query(p.dir, "rg", append(query, "--", dir.text)...)
		if err != nil && !errors.Is(err, exec.ErrNotFound) {
			p.needs(unlistable)
		}
		top, _ := p.locate(dir.text)
		for name := range strings.SplitSeq(listing, "\x00") {
			if name != "" && !p.reaches(filepath.Join(top.Abs, strings.TrimPrefix(name, dir.text)), secret) {
				return
			}
		}
	}
}
