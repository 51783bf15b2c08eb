package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/text"
	"sayso/tools/blob"
	"sayso/tools/splice"
	"sayso/tools/workspace"
)

type writeFile struct{}

func (writeFile) Definition() Definition {
	return Definition{
		Name:        "write_file",
		Effect:      Edits,
		Description: "Create a file, with its folders, or replace the whole of one you have read. To change a part, use edit_file.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`),
	}
}

func (writeFile) Plan(env *Env, args Args) (Plan, error) {
	name, err := filePath(args)
	if err != nil {
		return Plan{}, err
	}
	if strings.HasSuffix(name, "/") {
		return Plan{}, Errorf("%s names a folder. Give the path of a file; its folders are made for it.", name)
	}
	return planWrite(env, name, args)
}

func planWrite(env *Env, name string, args Args) (Plan, error) {
	content, err := args.String("content")
	if err := cmp.Or(err, args.refuse("It replaces the whole file; to add to one, use edit_file.", "append", "mode=append", "mode=a")); err != nil {
		return Plan{}, err
	}
	p, err := env.Workspace.ResolveForWrite(name)
	if err != nil {
		return Plan{}, AsError(err)
	}
	run := func(context.Context, func(string)) (Result, error) { return stageWrite(env, p, content) }
	return Plan{Path: p, Run: worded(run)}, nil
}

func stageWrite(env *Env, p workspace.Path, content string) (Result, error) {
	old, err := env.Staged.Read(p)
	if err != nil {
		return Result{}, err
	}
	charset := env.Workspace.Charset(p.Name)
	if text.Detect(old.Data, charset).Binary() {
		return Result{}, Errorf("%s is a binary file, which write_file cannot replace. Use bash if it has to go.", p.Name)
	}
	data, err := splice.Rewrite(old.Data, charset, content)
	// Saying that a guess is right would tell the content of a file that may not be read.
	if err == nil && old.Exists && bytes.Equal(data, old.Data) && env.readable(p) {
		output := p.Name + " already has this content; nothing was written."
		if string(data) != content {
			output += " A file keeps its own line ends and encoding; use bash to convert those."
		}
		return Result{Output: output, Summary: "unchanged", Hash: blob.Hash(data)}, nil
	}
	if err := checkKnown(env, p, old); err != nil {
		return Result{}, err
	}
	if err != nil {
		return Result{}, Errorf("%s was not written: %v.", p.Name, err)
	}
	if err := checkUnclipped(p, old, content); err != nil {
		return Result{}, err
	}
	verb, file := "Created", workspace.NewFile(data)
	if old.Exists {
		verb, file.Mode = "Replaced", old.Mode
	}
	if err := env.Staged.Put(p, file); err != nil {
		return Result{}, err
	}
	lines := Count(len(text.Detect(data, charset).Lines(data)), "line")
	return Result{Output: fmt.Sprintf("%s %s: %s, %s.", verb, p.Name, lines, Count(len(data), "byte")), Summary: lines, Hash: blob.Hash(data)}, nil
}

// checkKnown refuses to replace content that the model has not seen.
func checkKnown(env *Env, p workspace.Path, current diff.File) error {
	switch known := env.known(p); {
	case !current.Exists || known == blob.Hash(current.Data):
		return nil
	case known == "":
		return Errorf("%s exists and you have not read it. Read it with read_file first, or change a part with edit_file.", p.Name)
	}
	return Errorf("%s has changed since you last read it. Read it again, then write a version that keeps those changes.", p.Name)
}

// checkUnclipped refuses to replace a long line with the start of it that read_file showed.
func checkUnclipped(p workspace.Path, current diff.File, content string) error {
	mark := clipMark(maxLineLength)
	if len(current.Data) <= maxLineLength || !strings.Contains(content, mark) || bytes.Contains(current.Data, []byte(mark)) {
		return nil
	}
	return Errorf("%s was not written: the content has a line that read_file cut at %d characters, whose rest would be lost. Change parts with edit_file.",
		p.Name, maxLineLength)
}
