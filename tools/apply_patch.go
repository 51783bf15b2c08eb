package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/tools/blob"
	"sayso/tools/patch"
	"sayso/tools/splice"
	"sayso/tools/workspace"
)

type applyPatch struct{}

func (applyPatch) Definition() Definition {
	return Definition{
		Name:   "apply_patch",
		Effect: Edits,
		Description: "Edit files with a patch:\n*** Begin Patch\n*** Update File: a\n*** Move to: b (optional)\n@@ a line above (optional)\n context\n-old\n+new\n" +
			"*** Add File: c\n+text\n*** Delete File: d\n*** End Patch\nGive 3 lines of context.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`),
	}
}

// patchInScript returns the patch of a call to bash that only runs apply_patch, and the folder that it changes to.
func patchInScript(args Args) (dir, input string, ok bool) {
	command, _ := args.Text("command") // A command that is no string is no such script.
	return patch.FromScript(command)
}

func (applyPatch) Plan(env *Env, args Args) (Plan, error) {
	base, baseErr := args.Text("cwd")
	dir, input, scripted := patchInScript(args)
	var inputErr error
	if scripted {
		args.ignore("timeout", "timeout_ms", "network")
	} else {
		input, inputErr = args.String("input")
	}
	if err := cmp.Or(baseErr, inputErr); err != nil {
		return Plan{}, err
	}
	sections, err := patch.Parse(input)
	if err != nil {
		return Plan{}, Errorf("The patch is not valid, so nothing was changed: %v.", err)
	}
	var edits []patchEdit
	var paths []workspace.Path
	for _, section := range sections {
		edit, err := placeSection(env, inFolder(base, dir), section)
		if err != nil {
			return Plan{}, err
		}
		edits = append(edits, edit)
		paths = append(paths, edit.from, edit.to)
	}
	run := func(ctx context.Context, _ func(string)) (result Result, err error) {
		err = env.Staged.AllOrNothing(func() error {
			result, err = stagePatch(ctx, env, edits)
			return err
		})
		return result, err
	}
	return Plan{Path: paths[0], Also: slices.Compact(paths)[1:], Run: run}, nil
}

// inFolder leaves ".." in place, as where it leads depends on the links before it.
func inFolder(dir, name string) string {
	if dir == "" || filepath.IsAbs(name) || strings.HasPrefix(name, "~/") {
		return name
	}
	return dir + "/" + name
}

// patchEdit is a section with its paths resolved. They differ only for a move.
type patchEdit struct {
	patch.Section
	from, to workspace.Path
}

func placeSection(env *Env, dir string, section patch.Section) (edit patchEdit, err error) {
	edit.Section = section
	name := inFolder(dir, section.Path)
	if section.Action == patch.Delete || section.MoveTo != "" {
		edit.from, err = env.Workspace.ResolveEntry(env.Workspace.Respell(name))
	} else {
		edit.from, err = resolveForWrite(env, name)
	}
	edit.to = edit.from
	if err == nil && section.MoveTo != "" {
		edit.to, err = resolveForWrite(env, inFolder(dir, section.MoveTo))
	}
	return edit, err
}

func stagePatch(ctx context.Context, env *Env, edits []patchEdit) (Result, error) {
	var all Result
	// A later section may replace what an earlier one has written.
	within := *env
	within.Known = func(name string) string {
		for _, file := range slices.Backward(all.Files) {
			if file.Path.Name == name {
				return file.Hash
			}
		}
		return env.known(workspace.Path{Name: name})
	}
	for _, edit := range edits {
		result, err := edit.stage(ctx, &within)
		if err != nil {
			fault := AsError(err)
			return Result{}, &Error{fault.Kind, "No file was changed. " + fault.Message}
		}
		if edit.to != edit.from {
			all.Files = append(all.Files, FileResult{Path: edit.from, Output: "Removed " + edit.from.Name + "."})
		}
		all.Files = append(all.Files, FileResult{Path: edit.to, Output: result.Output, Hash: result.Hash})
		all.Summary = result.Summary
	}
	if len(edits) > 1 {
		all.Summary = phrase.Count(len(edits), "file")
	}
	if _, maxBytes := env.Limits(); len(joinOutputs(all.Files)) > maxBytes-noteRoom {
		for i, file := range all.Files {
			all.Files[i].Output, _, _ = strings.Cut(file.Output, "\n") // The diffs go first.
		}
	}
	all.Output = joinOutputs(all.Files)
	return all, nil
}

func joinOutputs(files []FileResult) string {
	var outputs []string
	for _, file := range files {
		outputs = append(outputs, file.Output)
	}
	return strings.Join(outputs, "\n")
}

func (e patchEdit) stage(ctx context.Context, env *Env) (Result, error) {
	switch {
	case e.Action == patch.Add:
		return stageWrite(env, e.to, e.Content)
	case e.Action == patch.Delete:
		_, err := stageRemoval(env, e.from)
		return Result{Output: "Deleted " + e.from.Name + ".", Summary: "deleted"}, err
	case e.to != e.from:
		return e.move(ctx, env)
	}
	return e.update(ctx, env)
}

// stageRemoval returns the file that it removes.
func stageRemoval(env *Env, p workspace.Path) (diff.File, error) {
	file, err := env.Staged.Read(p)
	if err != nil {
		return file, err
	}
	if !file.Exists {
		return file, notFound(env, p, "Find it with glob or list_files.")
	}
	return file, env.Staged.Put(p, diff.File{})
}

func (e patchEdit) move(ctx context.Context, env *Env) (result Result, err error) {
	if !env.readable(e.from) {
		return Result{}, &Error{PermissionError, e.from.Name + " is protected from reading, so a patch cannot move it. Tell the user if it is needed."}
	}
	if len(e.Chunks) > 0 {
		if result, err = e.update(ctx, env); err != nil {
			return Result{}, err
		}
	}
	file, err := stageRemoval(env, e.from)
	if err != nil {
		return Result{}, err
	}
	replaced, err := env.Staged.Read(e.to)
	if err != nil {
		return Result{}, err
	}
	if err := checkKnown(env, e.to, replaced); err != nil {
		return Result{}, err
	}
	if hash := blob.Hash(file.Data); hash == env.known(e.from) {
		result.Hash = hash
	}
	result.Output = strings.TrimSpace(fmt.Sprintf("Wrote %s, moved from %s. %s", e.to.Name, e.from.Name, result.Output))
	result.Summary = "moved"
	return result, env.Staged.Put(e.to, file)
}

func (e patchEdit) update(ctx context.Context, env *Env) (Result, error) {
	p := e.from
	change, err := beginChange(env, p)
	if err != nil {
		return Result{}, err
	}
	if change.Before.Mode&fs.ModeSymlink != 0 {
		return Result{}, Errorf("%s is a symbolic link. Change the file and move the link in sections of their own.", p.Name)
	}
	made, err := changeText(p, change, func(data []byte, charset string) (splice.Result, error) { return splice.Apply(data, charset, e.Chunks) })
	if err != nil {
		return Result{}, chunkError(ctx, env, p, change.Before.Data, err)
	}
	change.After.Data = made.Data
	if change.Empty() {
		return Result{Output: "The patch leaves " + p.Name + " as it is.", Summary: "unchanged"}, nil
	}
	report := fmt.Sprintf("Updated %s from line %s.", p.Name, lineList(made.Lines))
	if made.Loose {
		report += " Some lines matched only apart from space or punctuation; added lines went in as written."
	}
	return changeResult(env, p, change, report), env.Staged.Put(p, change.After)
}

func chunkError(ctx context.Context, env *Env, p workspace.Path, data []byte, err error) error {
	chunk, inChunk := errors.AsType[*splice.ChunkError](err)
	miss, missed := errors.AsType[*splice.MissError](err)
	if !inChunk || !missed {
		return editError(p, err)
	}
	advice, _ := missAdvice(ctx, env, p, data, miss, splice.Edit{})
	return Errorf("The lines of chunk %d were not found in %s, below its @@ line and the chunks before it. %s", chunk.Number, p.Name, advice)
}
