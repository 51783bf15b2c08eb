package tools

import (
	"context"
	"encoding/json"
	"io/fs"

	"sayso/diffview/diff/phrase"
	"sayso/tools/workspace"
)

type listFiles struct{}

func (listFiles) Definition() Definition {
	return Definition{
		Name:        "list_files",
		Effect:      Reads,
		Description: "List one folder. Folders end in /, links in @.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}}}`),
	}
}

func (listFiles) Plan(env *Env, args Args) (Plan, error) {
	dir, err := optionalPath(env, args)
	if err != nil {
		return Plan{}, err
	}
	run := func(context.Context, func(string)) (Result, error) { return list(env, dir) }
	return Plan{Path: dir, Run: run}, nil
}

func list(env *Env, dir workspace.Path) (Result, error) {
	if err := requireFolder(env, dir); err != nil {
		return Result{}, err
	}
	entries, ignored, err := env.Workspace.List(dir)
	if err != nil {
		return Result{}, err
	}
	out := newPage(env)
	for _, entry := range entries {
		if !out.add(shown(entry.DirEntry.Name()) + typeMark(entry.Type())) {
			out.note("%d of %d entries, cut at %s. Use glob to narrow them down.", out.lines, len(entries), out.limit())
			break
		}
	}
	if ignored > 0 {
		out.note("%s left out.", phrase.Count(ignored, "ignored entry"))
	} else if len(entries) == 0 {
		out.note("The folder is empty.")
	}
	return Result{Output: out.String(), Summary: phrase.Count(len(entries), "entry")}, nil
}

func typeMark(kind fs.FileMode) string {
	switch {
	case kind.IsRegular():
		return ""
	case kind.IsDir():
		return "/"
	case kind&fs.ModeSymlink != 0:
		return "@"
	}
	return " (" + workspace.Kind(kind) + ")"
}
