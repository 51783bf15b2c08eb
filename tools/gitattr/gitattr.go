// Package gitattr reads from .gitattributes which files are generated, without running git.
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

const (
	fileName  = ".gitattributes"
	attribute = "linguist-generated"
)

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

// Rules are the attributes of one tree.
type Rules struct {
	read   func(name string) []byte
	parsed map[string][]rule
}

type rule struct {
	matches func(name string) bool
	value   *bool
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
	for _, file := range Files(name) {
		if _, known := r.parsed[file]; !known {
			r.parsed[file] = parse(string(r.read(file)))
		}
		for _, rule := range slices.Backward(r.parsed[file]) {
			if rule.matches(name[len(file)-len(fileName):]) {
				return rule.value
			}
		}
	}
	return nil
}

func parse(text string) []rule {
	values := map[string]*bool{
		attribute: new(true), attribute + "=true": new(true),
		"-" + attribute: new(false), attribute + "=false": new(false),
		"!" + attribute: nil,
	}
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
		for _, field := range fields[1:] {
			if value, ok := values[field]; ok {
				rules = append(rules, rule{ignore.Glob(pattern), value})
			}
		}
	}
	return rules
}
