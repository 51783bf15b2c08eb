package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// maxInstructionBytes bounds one document, which is sent with every request.
	maxInstructionBytes = 64 << 10
	// maxImports bounds the files that one folder's instructions can bring in.
	maxImports = 20
)

// Document is a file of instructions for the model.
type Document struct {
	Path, Text string
	// Imported is set if another document named it, as in @docs/style.md.
	Imported bool
}

// Instructions reads the user's AGENTS.md, then each one from the repository's root down to the workspace,
// each followed by what it imports. CLAUDE.md serves in a folder that has none. The documents are good
// even with an error, which only names what was skipped or cut.
func Instructions(dirs Dirs, workspace string) ([]Document, error) {
	var c collector
	if dirs.Config != "" {
		c.addFolder(dirs.Config, ReadText)
	}
	root, _ := RepositoryRoot(workspace, os.Lstat)
	c.addProject(root, FoldersDown(root, workspace))
	return c.documents, errors.Join(c.problems...)
}

// FolderInstructions is Instructions for one folder inside the workspace.
func FolderInstructions(workspace, dir string) ([]Document, error) {
	var c collector
	root, _ := RepositoryRoot(workspace, os.Lstat)
	c.addProject(root, []string{dir})
	return c.documents, errors.Join(c.problems...)
}

// FoldersDown lists the folders from root down to dir, which lies in it.
func FoldersDown(root, dir string) []string {
	if len(dir) <= len(root) {
		return []string{root}
	}
	return append(FoldersDown(root, filepath.Dir(dir)), dir)
}

// collector gathers documents, each text once.
type collector struct {
	documents []Document
	problems  []error
}

type readFunc func(path string) (string, error)

func (c *collector) addProject(root string, folders []string) {
	for _, dir := range folders {
		c.addFolder(dir, func(path string) (string, error) { return ReadWithin(root, path) })
	}
}

func (c *collector) addFolder(dir string, read readFunc) {
	first := len(c.documents)
	for _, name := range []string{"AGENTS.md", "agents.md", "CLAUDE.md"} {
		if c.add(Document{Path: filepath.Join(dir, name)}, read) {
			break
		}
	}
	tried := map[string]bool{}
	for i := first; i < len(c.documents); i++ {
		for _, path := range c.documents[i].imports() {
			if len(tried) == maxImports && !tried[path] {
				c.problems = append(c.problems, fmt.Errorf("the instructions in %s import more than %d files: the rest are skipped", dir, maxImports))
				return
			}
			if !tried[path] {
				tried[path] = true
				c.add(Document{Path: path, Imported: true}, read)
			}
		}
	}
}

// add reads a document, and reports whether its file exists.
func (c *collector) add(doc Document, read readFunc) bool {
	text, err := read(doc.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if doc.Text = strings.TrimSpace(text); len(doc.Text) > maxInstructionBytes {
		doc.Text = strings.ToValidUTF8(doc.Text[:maxInstructionBytes], "") + "\n[The rest of this file is left out.]"
		err = fmt.Errorf("%s is longer than the limit of 64 KB, so the model gets only its start", doc.Path)
	}
	c.problems = append(c.problems, err)
	if doc.Text != "" && !slices.ContainsFunc(c.documents, func(d Document) bool { return d.Text == doc.Text }) {
		c.documents = append(c.documents, doc)
	}
	return true
}

// imports returns the files that a document names with an @, outside code. Only
// Markdown counts, so that a stranger's document cannot send the model a file such as .env.
func (d Document) imports() []string {
	var paths []string
	// Backticks come in pairs, also where three open a block and three close it.
	for i, part := range strings.Split(d.Text, "`") {
		for word := range strings.FieldsSeq(part) {
			name, ok := strings.CutPrefix(strings.Trim(word, "(),.:;!?*\""), "@")
			if i%2 == 1 || !ok || !slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(filepath.Ext(name))) {
				continue
			}
			if name = expandHome(name, Home(os.Getenv)); !filepath.IsAbs(name) {
				name = filepath.Join(filepath.Dir(d.Path), name)
			}
			paths = append(paths, name)
		}
	}
	return paths
}
