package tools

import (
	"strings"
	"unicode"

	"sayso/tools/workspace"
)

// NotesDir is where notes are kept, relative to the workspace.
const NotesDir = ".sayso/notes"

// Notes returns the names of the saved notes, in order.
func Notes(w *workspace.Workspace) []string {
	dir, err := w.Resolve(NotesDir)
	if err != nil {
		return nil
	}
	entries, _ := w.ReadDir(dir) // Most projects have no notes.
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && isNoteName(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isNoteName(name string) bool {
	return strings.HasSuffix(name, ".md") && name[0] != '.' &&
		!strings.ContainsAny(name, `/\:`) && !strings.ContainsFunc(name, unicode.IsControl)
}
