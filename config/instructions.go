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

// maxInstructionBytes bounds one document, which is sent with every request.
const maxInstructionBytes = 64 << 10

// Document is a file of instructions for the model.
type Document struct{ Path, Text string }

// Instructions reads the user's AGENTS.md, then each one from the repository's root down to the workspace.
// CLAUDE.md serves in a folder that has none. The documents are good even with an error,
// which only names what was skipped or cut.
func Instructions(dirs Dirs, workspace string) ([]Document, error) {
	var documents []Document
	var problems []error
	add := func(dir string, read func(path string) (string, error)) {
		doc, err := instructionsIn(dir, read)
		problems = append(problems, err)
		repeated := slices.ContainsFunc(documents, func(d Document) bool { return d.Text == doc.Text })
		if doc.Text != "" && !repeated {
			documents = append(documents, doc)
		}
	}
	if dirs.Config != "" {
		add(dirs.Config, ReadText)
	}
	root, _ := RepositoryRoot(workspace, os.Lstat)
	for _, dir := range FoldersDown(root, workspace) {
		add(dir, func(path string) (string, error) { return ReadWithin(root, path) })
	}
	return documents, errors.Join(problems...)
}

func instructionsIn(dir string, read func(path string) (string, error)) (Document, error) {
	for _, name := range []string{"AGENTS.md", "agents.md", "CLAUDE.md"} {
		path := filepath.Join(dir, name)
		text, err := read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if text = strings.TrimSpace(text); len(text) > maxInstructionBytes {
			text = strings.ToValidUTF8(text[:maxInstructionBytes], "") + "\n[The rest of this file is left out.]"
			err = fmt.Errorf("%s is longer than the limit of 64 KB, so the model gets only its start", path)
		}
		return Document{Path: path, Text: text}, err
	}
	return Document{}, nil
}

// FoldersDown lists the folders from root down to dir, which lies in it.
func FoldersDown(root, dir string) []string {
	if len(dir) <= len(root) {
		return []string{root}
	}
	return append(FoldersDown(root, filepath.Dir(dir)), dir)
}
