package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/diff/text"
	"sayso/tools/blob"
	"sayso/tools/splice"
	"sayso/tools/workspace"
)

// maxExcerptLines bounds the diff that an edit's result quotes.
const maxExcerptLines = 16

type editFile struct{}

func (editFile) Definition() Definition {
	return Definition{
		Name:        "edit_file",
		Effect:      Edits,
		Description: "Replace text in a file. Copy old_string exactly, without line numbers, and with enough around it to be unique. For several changes, list them in edits.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"old_string":{"type":"string"},` +
			`"new_string":{"type":"string"},"replace_all":{"type":"boolean"},"edits":{"type":"array","items":{"type":"object",` +
			`"properties":{"old_string":{"type":"string"},"new_string":{"type":"string"}}}}},"required":["path"]}`),
	}
}

func (editFile) Plan(env *Env, args Args) (Plan, error) {
	name, nameErr := filePath(args)
	edits, editsErr := editsOf(args, name)
	if err := cmp.Or(nameErr, editsErr, args.refuse("An edit is always meant to be made.", "dry_run", "dryRun")); err != nil {
		return Plan{}, err
	}
	p, err := resolveForWrite(env, name)
	if err != nil {
		return Plan{}, err
	}
	run := func(ctx context.Context, _ func(string)) (Result, error) { return stageEdits(ctx, env, p, edits) }
	return Plan{Path: p, Run: run}, nil
}

// editsOf returns the call's own pair of strings, if it has one, and then those in its list.
func editsOf(args Args, name string) (edits []splice.Edit, err error) {
	list, listErr := args.List("edits")
	all, allErr := args.Bool("replace_all")
	old, oldErr := args.Text("old_string")
	updated, newErr := args.Text("new_string")
	if err := cmp.Or(listErr, allErr, oldErr, newErr); err != nil {
		return nil, err
	}
	if len(list) == 0 || old != "" || updated != "" {
		list = append([]Args{args}, list...)
	}
	for i, one := range list {
		edit, err := editOf(one, name)
		if err != nil {
			return nil, inList(i, len(list), err)
		}
		edit.All = edit.All || all && one.find("replace_all") == nil
		edits = append(edits, edit)
	}
	return edits, nil
}

func editOf(args Args, name string) (splice.Edit, error) {
	old, oldErr := args.String("old_string")
	updated, newErr := args.String("new_string")
	all, allErr := args.Bool("replace_all")
	places, placesErr := args.Int("expected_replacements", 0)
	own, ownErr := args.Text("path")
	err := cmp.Or(oldErr, newErr, allErr, placesErr, ownErr)
	switch {
	case err != nil:
	case own != "" && own != name:
		err = Errorf("The edits of one call are all to its path. Send a call for each file.")
	case old == "":
		err = Errorf("old_string is empty. To insert, put a neighbouring line in both strings; to create a file or fill an empty one, use write_file.")
	case old == updated:
		err = Errorf("old_string and new_string are the same, so there is nothing to change.")
	}
	return splice.Edit{Old: old, New: updated, All: all || places > 1, Places: places, MaxSize: workspace.MaxFileSize}, err
}

// inList says which of several edits an error is about.
func inList(i, total int, err error) error {
	fault := AsError(err)
	if total == 1 {
		return fault
	}
	return &Error{fault.Kind, fmt.Sprintf("Edit %d of %d failed, so none was made. %s", i+1, total, fault.Message)}
}

func stageEdits(ctx context.Context, env *Env, p workspace.Path, edits []splice.Edit) (Result, error) {
	change, err := beginChange(env, p)
	if err != nil {
		return Result{}, err
	}
	var reports []string
	for i, edit := range edits {
		made, err := changeText(p, change, func(data []byte, charset string) (splice.Result, error) { return splice.Replace(data, charset, edit) })
		if miss, ok := errors.AsType[*splice.MissError](err); ok {
			advice, hash := missAdvice(ctx, env, p, change.Before.Data, miss, edit)
			return Result{Hash: hash}, inList(i, len(edits), Errorf("old_string was not found in %s. %s", p.Name, advice))
		}
		if err != nil {
			return Result{}, inList(i, len(edits), editError(p, err))
		}
		change.After.Data = made.Data
		reports = append(reports, editReport(p.Name, made))
	}
	if err := env.Staged.Put(p, change.After); err != nil {
		return Result{}, err
	}
	return changeResult(env, p, change, strings.Join(reports, "\n")), nil
}

// beginChange returns an empty change to a text file that exists.
func beginChange(env *Env, p workspace.Path) (diff.Change, error) {
	before, err := env.Staged.Read(p)
	if err != nil {
		return diff.Change{}, err
	}
	if !before.Exists {
		return diff.Change{}, notFound(env, p, "To create it, use write_file.")
	}
	change := diff.Change{Path: p.Name, Before: before, After: before, Charset: env.Workspace.Charset(p.Name)}
	if text.Detect(before.Data, change.Charset).Binary() {
		return diff.Change{}, Errorf("%s is a binary file, which cannot be edited. Use bash.", p.Name)
	}
	return change, nil
}

// changeText has edit work on a change's new content. In a notebook it works on the
// sources of the cells, as read_file shows them, and on the JSON only if its text is not there.
func changeText(p workspace.Path, change diff.Change, edit func(data []byte, charset string) (splice.Result, error)) (splice.Result, error) {
	book, ok := asNotebook(p, change.After.Data)
	if !ok {
		return edit(change.After.Data, change.Charset)
	}
	made, err := edit(book.Sources(), "")
	if err == nil {
		made.Data, err = book.WithSources(made.Data)
		return made, err
	}
	miss, missed := errors.AsType[*splice.MissError](err)
	if !missed {
		return made, err
	}
	if raw, rawErr := edit(change.After.Data, change.Charset); rawErr == nil {
		if _, ok := asNotebook(p, raw.Data); !ok {
			return made, errors.New("it would no longer be a valid notebook")
		}
		return raw, nil
	}
	if shown := strings.Split(book.Text(), "\n"); miss.First > 0 && miss.First <= len(shown) {
		copy(miss.Nearest, shown[miss.First-1:])
	}
	return made, err
}

// changeResult adds a short diff to the report of a change, and carries over what the model knew of the file.
func changeResult(env *Env, p workspace.Path, change diff.Change, report string) Result {
	d := diff.Compare(change)
	result := Result{Output: report, Summary: fmt.Sprintf("+%d -%d", d.Added, d.Removed)}
	if env.readable(p) && !change.Empty() {
		result.Output += "\n" + quoted(env, d.Unified(0, maxExcerptLines))
	}
	if env.known(p) == blob.Hash(change.Before.Data) {
		result.Hash = blob.Hash(change.After.Data)
	}
	return result
}

func editReport(name string, made splice.Result) string {
	place := fmt.Sprintf("line %d", made.Lines[0])
	if len(made.Lines) > 1 {
		place = fmt.Sprintf("%d places (lines %s), each", len(made.Lines), lineList(made.Lines))
	} else if made.OldLines > 1 {
		place = fmt.Sprintf("lines %d-%d", made.Lines[0], made.Lines[0]+made.OldLines-1)
	}
	report := fmt.Sprintf("Edited %s at %s: %s → %s.", name, place, phrase.Count(made.OldLines, "line"), phrase.Count(made.NewLines, "line"))
	if made.Loose {
		report += " old_string matched only apart from whitespace at the ends of lines, so the change follows the file's own indentation."
	}
	return report
}
