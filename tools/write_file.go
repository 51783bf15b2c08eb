package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/diff/text"
	"sayso/tools/blob"
	"sayso/tools/gitattr"
	"sayso/tools/splice"
	"sayso/tools/workspace"
)

type writeFile struct{}

func (writeFile) Definition() Definition {
	return Definition{
		Name:        "write_file",
		Effect:      Edits,
		Description: "Create a file, with its folders, or replace the whole of one you have read.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`),
	}
}

func (writeFile) Plan(env *Env, args Args) (Plan, error) {
	name, err := filePath(args)
	if err != nil {
		return Plan{}, err
	}
	return planWrite(env, name, args)
}

func planWrite(env *Env, name string, args Args) (Plan, error) {
	const advice = "It replaces the whole file; to add to one, edit it."
	content, err := contentOf(args, name)
	if err := cmp.Or(err, args.refuse(advice, "append")); err != nil {
		return Plan{}, err
	}
	args.ignore("create_dirs", "create_directories", "line_count")
	if mode, _ := args.Text("mode"); !slices.Contains([]string{"", "w", "write", "overwrite", "rewrite", "create"}, mode) {
		return Plan{}, Errorf(`This tool has no argument "mode", so nothing was done. %s`, advice)
	}
	if overwrite, _ := args.Bool("overwrite"); !overwrite && args.find("overwrite") != nil {
		return Plan{}, Errorf(`This tool has no argument "overwrite", so nothing was done. It replaces only a file that you have read.`)
	}
	p, err := resolveForWrite(env, name)
	if err != nil {
		return Plan{}, err
	}
	run := func(context.Context, func(string)) (Result, error) { return stageWrite(env, p, content) }
	return Plan{Path: p, Run: run}, nil
}

// contentOf also takes the content of a JSON file as the value itself, which keeps the order of its keys and the spelling of its numbers.
func contentOf(args Args, name string) (string, error) {
	raw := args.find("content")
	isJSON := slices.Contains([]string{".json", ".jsonc", ".json5", ".geojson", ".ipynb", ".webmanifest"}, strings.ToLower(path.Ext(name)))
	var indented bytes.Buffer
	if isJSON && raw != nil && (raw[0] == '{' || raw[0] == '[') && json.Indent(&indented, raw, "", "  ") == nil {
		return indented.String() + "\n", nil
	}
	return args.String("content")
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
	if _, isNotebook := asNotebook(p, old.Data); isNotebook && !json.Valid([]byte(content)) {
		return Result{}, Errorf("%s is a notebook, and the content is not JSON. Edit the source of its cells instead.", p.Name)
	}
	if len(old.Data) == 0 && !strings.Contains(content, "\r") && wantsCRLF(env, p) {
		content = strings.ReplaceAll(content, "\n", "\r\n")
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
	verb := "Created"
	file := workspace.NewFile(data)
	if old.Exists {
		verb = "Replaced"
		file.Mode = old.Mode
	}
	if err := env.Staged.Put(p, file); err != nil {
		return Result{}, err
	}
	lines := phrase.Count(len(text.Detect(data, charset).Lines(data)), "line")
	return Result{Output: fmt.Sprintf("%s %s: %s, %s.", verb, p.Name, lines, phrase.Count(len(data), "byte")), Summary: lines, Hash: blob.Hash(data)}, nil
}

// wantsCRLF gives a new file the project's line ends. As git would convert it anyway, .gitattributes wins over .editorconfig.
func wantsCRLF(env *Env, p workspace.Path) bool {
	return cmp.Or(gitattr.EOL(env.Workspace, p), env.Workspace.EditorConfig(p, "end_of_line")) == "crlf"
}

// checkKnown refuses to replace content that the model has not seen.
func checkKnown(env *Env, p workspace.Path, current diff.File) error {
	switch known := env.known(p); {
	case !current.Exists || known == blob.Hash(current.Data):
		return nil
	case known == "":
		return Errorf("%s exists and you have not read it. Read it with read_file first, or edit a part of it.", p.Name)
	}
	return Errorf("%s has changed since you last read it. Read it again, then write a version that keeps those changes.", p.Name)
}

// checkUnclipped refuses to replace a long line with the start of it that read_file showed.
func checkUnclipped(p workspace.Path, current diff.File, content string) error {
	if len(current.Data) <= maxLineLength || !strings.Contains(content, clipMarkStart) || bytes.Contains(current.Data, []byte(clipMarkStart)) {
		return nil
	}
	return Errorf("%s was not written: the content has a line that read_file cut short, whose rest would be lost. Edit parts of it instead.", p.Name)
}
