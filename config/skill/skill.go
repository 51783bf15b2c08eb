// Package skill finds the skills, commands and sub-agents that were written for other assistants, and reads them where they are.
package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sayso/config"
)

const (
	maxDescription = 1536
	// maxEntries bounds what is looked at under one folder, and maxDepth how far down.
	maxEntries = 1000
	maxDepth   = 4
)

// Kind says what a definition is.
type Kind string

// The kinds.
const (
	Skill   Kind = "skill"
	Command Kind = "command"
	Agent   Kind = "agent"
)

// Definition is one skill, command or sub-agent.
type Definition struct {
	Kind              Kind
	Name, Description string
	// Path is the file, and Body its text without the front matter.
	Path, Body string
	// InProject marks one that came with the project, which a stranger may have written.
	InProject bool
	// ForModel says that the model is told of it, and ForUser that /Name runs it.
	ForModel, ForUser bool
	// Tools and Disallowed narrow a sub-agent's tools, by Claude Code's names. No Tools means all.
	Tools, Disallowed []string
}

// Places says where to look. A folder that is "" is passed over.
type Places struct {
	// Claude is Claude Code's folder for the user, as a rule .claude in Home.
	Home, Claude, Workspace string
}

// source is one folder of definitions. root is the repository's, if the folder is a project's.
type source struct {
	kind      Kind
	dir, root string
}

// sources lists the user's folders first, so that a repository cannot change what a familiar name does.
func (p Places) sources() (all []source) {
	add := func(root, claude, parent string) {
		for _, s := range []source{
			{Skill, filepath.Join(claude, "skills"), root},
			{Skill, filepath.Join(parent, ".agents", "skills"), root},
			{Skill, filepath.Join(parent, ".codex", "skills"), root},
			{Command, filepath.Join(claude, "commands"), root},
			{Agent, filepath.Join(claude, "agents"), root},
		} {
			// The workspace may be the home folder.
			if filepath.IsAbs(s.dir) && !slices.ContainsFunc(all, func(known source) bool { return known.dir == s.dir }) {
				all = append(all, s)
			}
		}
	}
	add("", p.Claude, p.Home)
	root, _ := config.RepositoryRoot(p.Workspace, os.Lstat)
	for _, dir := range slices.Backward(config.FoldersDown(root, p.Workspace)) {
		add(root, filepath.Join(dir, ".claude"), dir)
	}
	return all
}

// Find reads every definition. Of two with one name, the first stands. problems names the files that were skipped.
func Find(places Places) (found []Definition, problems []error) {
	taken := map[string]bool{}
	for _, s := range places.sources() {
		w := walk{source: s, entered: map[string]bool{}}
		w.folder(s.dir, 0)
		problems = append(problems, w.problems...)
		for _, d := range w.found {
			key := "/" + d.Name
			if d.Kind == Agent {
				key = d.Name
			}
			if !taken[key] {
				taken[key] = true
				found = append(found, d)
			}
		}
	}
	return found, problems
}

// walk is the reading of one source. Unlike filepath.WalkDir, it follows links to folders.
type walk struct {
	source
	seen int
	// entered holds the real paths of the folders so far, as links can lead to one twice.
	entered  map[string]bool
	found    []Definition
	problems []error
}

func (w *walk) folder(dir string, depth int) {
	target, err := filepath.EvalSymlinks(dir)
	if err != nil || w.entered[target] {
		return
	}
	w.entered[target] = true
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, syscall.ENOTDIR) {
		w.problems = append(w.problems, err)
	}
	if w.kind == Skill && depth > 0 {
		if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }); i >= 0 {
			w.file(filepath.Join(dir, entries[i].Name()))
			return
		}
	}
	for _, entry := range entries {
		if w.seen++; w.seen == maxEntries+1 {
			w.problems = append(w.problems, fmt.Errorf("%s holds more than %d files and folders: the rest are skipped", w.dir, maxEntries))
		}
		path := filepath.Join(dir, entry.Name())
		switch {
		case w.seen > maxEntries:
			return
		case strings.HasPrefix(entry.Name(), "."):
		case strings.EqualFold(filepath.Ext(path), ".md"):
			if w.kind != Skill {
				w.file(path)
			}
		case !entry.Type().IsRegular() && depth < maxDepth:
			w.folder(path, depth+1)
		}
	}
}

func (w *walk) file(path string) {
	d, err := w.read(path)
	switch {
	case err != nil:
		w.problems = append(w.problems, fmt.Errorf("one %s is skipped: %w", w.kind, err))
	case d.Name != "":
		w.found = append(w.found, d)
	}
}

func (s source) read(path string) (Definition, error) {
	read := config.ReadText
	if s.root != "" {
		read = func(path string) (string, error) { return config.ReadWithin(s.root, path) }
	}
	text, err := read(path)
	if err != nil {
		return Definition{}, err
	}
	doc, closed := parse(text)
	switch {
	case !closed && s.kind != Command:
		return Definition{}, fmt.Errorf("%s has no second line of --- to end its front matter", path)
	case doc.body == "" && doc.description() == "":
		return Definition{}, fmt.Errorf("%s is empty", path)
	}
	d := Definition{Kind: s.kind, Description: doc.description(), Path: path, Body: doc.body, InProject: s.root != ""}
	switch s.kind {
	case Skill:
		d.Name = filepath.Base(filepath.Dir(path))
		d.ForModel = !doc.is("disable-model-invocation", "true")
		d.ForUser = !doc.is("user-invocable", "false")
	case Command:
		d.Name = strings.ReplaceAll(filepath.ToSlash(strings.TrimSuffix(path[len(s.dir)+1:], filepath.Ext(path))), "/", ":")
		d.ForUser = true
	case Agent:
		d.Name = doc.get("name") // A file without one is a note beside the definitions.
		d.Tools = doc.list("tools")
		d.Disallowed = doc.list("disallowedtools")
	}
	d.Name = Name(d.Name)
	return d, nil
}

// Name returns the spelling by which a definition is known: "Code Reviewer" is code-reviewer.
func Name(written string) string { return strings.Join(strings.Fields(strings.ToLower(written)), "-") }

// Folders returns where a skill's files really lie, for the model to read them there.
func (d Definition) Folders() (folders []string) {
	if target, err := filepath.EvalSymlinks(d.Path); err == nil {
		folders = append(folders, filepath.Dir(target))
	}
	// A manager of dotfiles may link each file by itself. Of a project's links, only that of the file was checked.
	if dir, err := filepath.EvalSymlinks(filepath.Dir(d.Path)); err == nil && !d.InProject {
		folders = append(folders, dir)
	}
	return slices.Compact(folders)
}
