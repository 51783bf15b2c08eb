package tools

import (
	"encoding/json"
	"path"
	"strings"
	"unicode"

	"sayso/tools/workspace"
)

// notesDir is where notes are kept, relative to the workspace.
const notesDir = ".sayso/notes"

type writeNote struct{}

func (writeNote) Definition() Definition {
	return Definition{
		Name:        "write_note",
		Effect:      Edits,
		Description: "Save a note (NAME.md) for later sessions.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"},` +
			`"content":{"type":"string"}},"required":["name","content"]}`),
	}
}

func (writeNote) Plan(env *Env, args Args) (Plan, error) {
	name, err := args.String("name")
	if err != nil {
		return Plan{}, err
	}
	if !isNoteName(name) {
		return Plan{}, Errorf("%.80q is not a note's name. Use a plain name ending in .md, without folders, such as testing.md.", name)
	}
	return planWrite(env, path.Join(notesDir, name), args)
}

// Notes returns the names of the saved notes, in order.
func Notes(w *workspace.Workspace) []string {
	dir, err := w.Resolve(notesDir)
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
