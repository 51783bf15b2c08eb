// Package gitattr reads from .gitattributes which files are generated and how their lines end, without running git.
package gitattr

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sayso/diffview/diff"
	"sayso/tools/ignore"
	"sayso/tools/workspace"
)

const fileName = ".gitattributes"

// Generated returns, for each change, what .gitattributes said before any of them: true, false or nothing.
// The changes may be on disk already or not.
func Generated(ws *workspace.Workspace, changes []diff.Change) []*bool {
	top, _, ok := ws.Repository(ws.Root())
	if !ok {
		top = ws.Root()
	}
	before := map[string][]byte{}
	for _, c := range changes {
		if path.Base(c.Path) == fileName {
			before[ws.PathOf(c.Path).Abs] = c.Before.Data
		}
	}
	rules := New(func(name string) []byte {
		abs := filepath.Join(top, name)
		if data, changed := before[abs]; changed {
			return data
		}
		if info, err := os.Lstat(abs); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
			return nil
		}
		data, _ := os.ReadFile(abs) // Like git, do without what cannot be read.
		return data
	})
	answers := make([]*bool, len(changes))
	for i, c := range changes {
		if name, err := filepath.Rel(top, ws.PathOf(c.Path).Abs); err == nil && filepath.IsLocal(name) {
			answers[i] = rules.Generated(filepath.ToSlash(name))
		}
	}
	return answers
}

// EOL returns the line end that git gives a file when it checks it out: "crlf", "lf", or "" if nothing says.
func EOL(ws *workspace.Workspace, p workspace.Path) string {
	top, _, ok := ws.Repository(filepath.Dir(p.Abs))
	if !ok {
		top = ws.Root()
	}
	name, err := filepath.Rel(top, p.Abs)
	if err != nil || !filepath.IsLocal(name) {
		return ""
	}
	name = filepath.ToSlash(name)
	rules := New(func(file string) []byte { return ws.Settings(filepath.Join(top, file)) })
	if eol := rules.value(name, "eol"); (eol == "crlf" || eol == "lf") && rules.value(name, "text") != "false" {
		return eol
	}
	return ""
}

// Rules are the attributes of one tree.
type Rules struct {
	read   func(name string) []byte
	parsed map[string][]rule
}

type rule struct {
	matches func(name string) bool
	// values holds "true" for an attribute that is set, "false" for one that is unset, and "" for one made unspecified.
	values map[string]string
}

// New returns the rules of a tree. read takes a path from its top, and gives nil if there is no such file.
func New(read func(name string) []byte) *Rules { return &Rules{read, map[string][]rule{}} }

// Files lists the files that can speak of a path, the strongest first.
func Files(name string) []string {
	var files []string
	for i := len(name) - 1; i >= -1; i-- {
		if i < 0 || name[i] == '/' {
			files = append(files, name[:i+1]+fileName)
		}
	}
	return files
}

// Generated returns what the rules say of a path from the tree's top, or nil if nothing.
func (r *Rules) Generated(name string) *bool {
	if value := r.value(name, "linguist-generated"); value == "true" || value == "false" {
		return new(value == "true")
	}
	return nil
}

func (r *Rules) value(name, attribute string) string {
	for _, file := range Files(name) {
		if _, known := r.parsed[file]; !known {
			r.parsed[file] = parse(string(r.read(file)))
		}
		for _, rule := range slices.Backward(r.parsed[file]) {
			if value, ok := rule.values[attribute]; ok && rule.matches(name[len(file)-len(fileName):]) {
				return value
			}
		}
	}
	return ""
}

func parse(text string) []rule {
	var rules []rule
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		fields := strings.Fields(line)
		if len(fields) < 2 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		pattern := fields[0]
		if quoted, err := strconv.QuotedPrefix(strings.TrimSpace(line)); err == nil && quoted[0] == '"' {
			pattern, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
		}
		rules = append(rules, rule{ignore.Glob(pattern), valuesOf(fields[1:])})
	}
	return rules
}

func valuesOf(fields []string) map[string]string {
	values := map[string]string{}
	for _, field := range fields {
		switch name, value, valued := strings.Cut(field, "="); {
		case field == "binary":
			values["text"] = "false"
		case field[0] == '-':
			values[name[1:]] = "false"
		case field[0] == '!':
			values[name[1:]] = ""
		case valued:
			values[name] = value
		default:
			values[name] = "true"
		}
	}
	return values
}
