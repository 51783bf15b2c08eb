package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff"
	"sayso/diffview/diff/text"
	"sayso/tools/blob"
	"sayso/tools/splice"
	"sayso/tools/workspace"
)

// The bounds of what an edit's result quotes.
const (
	maxExcerptLines = 16
	maxNearestLines = 24
	maxQuotedLength = 300
	maxListedLines  = 50
)

type editFile struct{}

func (editFile) Definition() Definition {
	return Definition{
		Name:   "edit_file",
		Effect: Edits,
		Description: "Replace text in a file. Copy old_string exactly, without line numbers, and with enough around it to be unique. " +
			"An empty new_string deletes. Several edits can go in one reply.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"old_string":{"type":"string"},` +
			`"new_string":{"type":"string"},"replace_all":{"type":"boolean"}},"required":["path","old_string","new_string"]}`),
	}
}

func (editFile) Plan(env *Env, args Args) (Plan, error) {
	name, nameErr := filePath(args)
	old, oldErr := args.String("old_string")
	updated, newErr := args.String("new_string")
	all, allErr := args.Bool("replace_all")
	if err := cmp.Or(nameErr, oldErr, newErr, allErr, args.refuse("An edit is always meant to be made.", "dry_run", "dryRun")); err != nil {
		return Plan{}, err
	}
	p, err := env.Workspace.ResolveForWrite(name)
	switch {
	case err != nil:
		return Plan{}, AsError(err)
	case old == "":
		return Plan{}, Errorf("old_string is empty. To insert, put a neighbouring line in both strings; to create a file or fill an empty one, use write_file.")
	case old == updated:
		return Plan{}, Errorf("old_string and new_string are the same, so there is nothing to change.")
	}
	run := func(context.Context, func(string)) (Result, error) {
		return stageEdit(env, p, splice.Edit{Old: old, New: updated, All: all})
	}
	return Plan{Path: p, Run: worded(run)}, nil
}

func stageEdit(env *Env, p workspace.Path, edit splice.Edit) (Result, error) {
	before, err := env.Staged.Read(p)
	if err != nil {
		return Result{}, err
	}
	if !before.Exists {
		return Result{}, notFound(env, p, "To create it, use write_file.")
	}
	change := diff.Change{Path: p.Name, Before: before, After: before, Charset: env.Workspace.Charset(p.Name)}
	if text.Detect(before.Data, change.Charset).Binary() {
		return Result{}, Errorf("%s is a binary file, which edit_file cannot change. Use bash.", p.Name)
	}
	made, err := splice.Replace(before.Data, change.Charset, edit)
	if err != nil {
		return Result{}, editError(env, p, edit, err)
	}
	change.After.Data = made.Data
	if err := env.Staged.Put(p, change.After); err != nil {
		return Result{}, err
	}
	d := diff.Compare(change)
	result := Result{Output: editReport(p.Name, made), Summary: fmt.Sprintf("+%d -%d", d.Added, d.Removed)}
	if env.readable(p) {
		result.Output += "\n" + quoted(env, d.Unified(0, maxExcerptLines))
	}
	if env.known(p) == blob.Hash(before.Data) {
		result.Hash = blob.Hash(made.Data)
	}
	return result, nil
}

func editReport(name string, made splice.Result) string {
	place := fmt.Sprintf("line %d", made.Lines[0])
	if len(made.Lines) > 1 {
		place = fmt.Sprintf("%d places (lines %s), each", len(made.Lines), lineList(made.Lines))
	} else if made.OldLines > 1 {
		place = fmt.Sprintf("lines %d-%d", made.Lines[0], made.Lines[0]+made.OldLines-1)
	}
	report := fmt.Sprintf("Edited %s at %s: %s → %s.", name, place, Count(made.OldLines, "line"), Count(made.NewLines, "line"))
	if made.Loose {
		report += " old_string matched only apart from whitespace at the ends of lines, so the change follows the file's own indentation."
	}
	return report
}

func editError(env *Env, p workspace.Path, edit splice.Edit, err error) error {
	if miss, ok := errors.AsType[*splice.MissError](err); ok {
		if !env.readable(p) {
			miss = &splice.MissError{}
		}
		return Errorf("old_string was not found in %s. %s", p.Name, quoted(env, missAdvice(miss, edit)))
	}
	if e, ok := errors.AsType[*splice.AmbiguousError](err); ok {
		places := Count(len(e.Lines), "place")
		if e.More {
			places = "over " + places
		}
		if e.Loose {
			return Errorf("old_string is not in %s exactly, and apart from whitespace it fits %s, at lines %s. Copy the lines exactly, with more around them.",
				p.Name, places, lineList(e.Lines))
		}
		return Errorf("old_string is not unique in %s: it is in %s, at lines %s. Add surrounding lines to pick one, or set replace_all.",
			p.Name, places, lineList(e.Lines))
	}
	if errors.Is(err, splice.ErrNoChange) {
		return Errorf("This edit would not change %s: a file keeps its own line ends and indentation. To convert line ends, use bash.", p.Name)
	}
	return Errorf("%s was not changed: %v.", p.Name, err)
}

func missAdvice(miss *splice.MissError, edit splice.Edit) string {
	var advice strings.Builder
	if number, _, ok := strings.Cut(edit.Old, ": "); ok && number != "" && strings.Trim(number, " 0123456789") == "" {
		advice.WriteString("Leave out read_file's line numbers. ")
	}
	if len(miss.Nearest) == 0 {
		return advice.String() + "Read the file again and copy the text exactly."
	}
	if wanted := strings.TrimSpace(edit.New); wanted != "" && strings.Contains(strings.Join(miss.Nearest, "\n"), wanted) && !strings.Contains(edit.Old, wanted) {
		advice.WriteString("new_string is there already, so the edit may have been made. ")
	}
	advice.WriteString("Copy the text exactly. The nearest lines are:")
	from := max(0, min(miss.Differs-maxNearestLines/2, len(miss.Nearest)-maxNearestLines))
	for i := from; i < min(len(miss.Nearest), from+maxNearestLines); i++ {
		fmt.Fprintf(&advice, "\n%d: %s", miss.First+i, miss.Nearest[i])
	}
	if miss.Differs >= 0 {
		// Quoting shows tabs, trailing spaces and characters that look like others.
		fmt.Fprintf(&advice, "\nLine %d differs first.\nThe file has: %+q\nYou sent:     %+q", miss.First+miss.Differs, miss.Nearest[miss.Differs], miss.Sent)
	}
	return advice.String()
}

// quoted bounds lines of a file that go along with a result.
func quoted(env *Env, excerpt string) string {
	lines := strings.Split(strings.TrimSuffix(excerpt, "\n"), "\n")
	if utf8.RuneCountInString(excerpt) > maxLineLength {
		for i, line := range lines {
			lines[i] = clip(line, maxQuotedLength)
		}
	}
	maxLines, maxBytes := env.Limits()
	return Bound(valid(strings.Join(lines, "\n")), max(1, maxLines-1), max(maxBytes-noteRoom, maxBytes/2))
}

func lineList(numbers []int) string {
	var words []string
	for i, number := range slices.Compact(slices.Clone(numbers)) {
		if i == maxListedLines {
			return strings.Join(words, ", ") + " and more"
		}
		words = append(words, strconv.Itoa(number))
	}
	return strings.Join(words, ", ")
}
