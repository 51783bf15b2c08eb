package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sayso/config/claude"
	"sayso/diffview/diff"
	"sayso/diffview/diff/text"
	"sayso/tools"
)

// Call is a model's call of a tool.
type Call struct {
	ID, Name string
	Args     tools.Args
	// Changes is what an edit would do, if Claude Code has no tool like it. Hooks then see an Edit or a Write for each file.
	Changes []diff.Change
}

// claudeNames gives the tools that Claude Code has too.
var claudeNames = map[string]string{
	"bash": "Bash", "read_file": "Read", "write_file": "Write", "edit_file": "Edit", "glob": "Glob", "grep": "Grep",
	"list_files": "LS", "task": "Agent", "web_fetch": "WebFetch", "ask_user": "AskUserQuestion",
}

// ClaudeName returns the name that Claude Code has for a tool.
func ClaudeName(tool string) string { return cmp.Or(claudeNames[tool], tool) }

// NeedsChanges reports whether an edit can be put to hooks only by its Changes.
func (c Call) NeedsChanges() bool {
	var list struct{ Edits json.RawMessage }
	_, notText := c.Args.Text("content")
	return claudeNames[c.Name] == "" || notText != nil || json.Unmarshal(c.Args.Raw(), &list) != nil || list.Edits != nil
}

// use is a call as Claude Code would have made it.
type use struct {
	tool  string
	input json.RawMessage
	// These are what a rule is matched against.
	command, path, url, subAgent string
}

// toolInput holds the arguments of all of Claude Code's tools.
type toolInput struct {
	Command    string  `json:"command,omitempty"`
	TimeoutMS  int     `json:"timeout,omitempty"`
	Network    bool    `json:"network,omitempty"`
	FilePath   string  `json:"file_path,omitempty"`
	Offset     int     `json:"offset,omitempty"`
	Limit      int     `json:"limit,omitempty"`
	Content    *string `json:"content,omitempty"`
	Old        *string `json:"old_string,omitempty"`
	New        *string `json:"new_string,omitempty"`
	ReplaceAll *bool   `json:"replace_all,omitempty"`
	Pattern    string  `json:"pattern,omitempty"`
	Path       string  `json:"path,omitempty"`
	Glob       string  `json:"glob,omitempty"`
	IgnoreCase bool    `json:"-i,omitempty"`
	Context    int     `json:"-C,omitempty"`
}

// response is a call's result, under the names that scripts look for.
type response struct {
	Success  bool   `json:"success"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	FilePath string `json:"filePath,omitempty"`
}

// BeforeCall runs before a call is judged.
func (r Runner) BeforeCall(ctx context.Context, call Call) Outcome {
	outcome := r.forCall(ctx, claude.PreToolUse, call, nil)
	if len(outcome.updates) == 0 {
		return outcome
	}
	if call.Changes != nil {
		outcome.Blocked = joined(outcome.Blocked, "A hook changed the arguments, which cannot be done for this call. Use edit_file or write_file, one change at a time.")
		return outcome
	}
	if claudeNames[call.Name] != "" {
		outcome.updates = forOurTool(call.Name, outcome.updates)
	}
	outcome.Arguments = call.Args.With(outcome.updates)
	return outcome
}

// forOurTool has changes in Claude Code's terms replace an argument however the model spelt it.
func forOurTool(tool string, updates map[string]json.RawMessage) map[string]json.RawMessage {
	ours := map[string]json.RawMessage{}
	for name := range updates {
		for _, spelling := range tools.Spellings(name) {
			ours[spelling] = nil
		}
	}
	maps.Copy(ours, updates)
	var ms int
	if tool == "bash" && json.Unmarshal(updates["timeout"], &ms) == nil {
		ours["timeout"] = encode((ms + 999) / 1000) // Ours is in seconds.
		ours["timeout_ms"] = nil
	}
	return ours
}

// changedFields returns the fields in which a hook's input differs from what it was shown. One that it dropped is nil.
// It is shown only what Claude Code has names for, so the call's other arguments must stay.
func changedFields(shown json.RawMessage, updated map[string]json.RawMessage) map[string]json.RawMessage {
	var before map[string]json.RawMessage
	_ = json.Unmarshal(shown, &before) // It is an object.
	changed := maps.Clone(updated)
	for name, value := range before {
		if reflect.DeepEqual(gjson.ParseBytes(value).Value(), gjson.ParseBytes(updated[name]).Value()) {
			delete(changed, name)
		} else {
			changed[name] = updated[name]
		}
	}
	return changed
}

// AfterCall runs when a call has succeeded.
func (r Runner) AfterCall(ctx context.Context, call Call, output string) Outcome {
	// A formatter could do nothing with a file that has gone.
	call.Changes = slices.DeleteFunc(slices.Clone(call.Changes), func(change diff.Change) bool { return !change.After.Exists })
	return r.forCall(ctx, claude.PostToolUse, call, &output)
}

func (r Runner) forCall(ctx context.Context, event claude.Event, call Call, output *string) (all Outcome) {
	if !r.Has(event) {
		return all
	}
	unanimous := true
	for _, u := range r.uses(call) {
		in := input{Event: event, Tool: u.tool, ToolInput: u.input, ToolUse: call.ID, use: &u}
		if output != nil {
			in.ToolResponse = &response{Success: true, Stdout: *output, FilePath: u.path}
		}
		outcome := r.run(ctx, r.matching(event, u.tool, &u), in)
		if outcome.updates != nil {
			outcome.updates = changedFields(u.input, outcome.updates)
		}
		unanimous = unanimous && outcome.Permission != AsUsual
		all.add(outcome)
	}
	if all.Permission == SkipQuestion && !unanimous { // A yes to one file is no yes to the others.
		all.Permission = AsUsual
	}
	return all
}

func (r Runner) uses(call Call) (uses []use) {
	for _, change := range call.Changes {
		uses = append(uses, r.useOf(change))
	}
	if call.Changes != nil { // It is empty if none of them is left to tell of.
		return uses
	}
	// An argument of the wrong type is left out here, and refused by the tool.
	get := func(name string) string { value, _ := call.Args.Text(name); return value }
	number := func(name string) int { value, _ := call.Args.Int(name, 0); return value }
	flag := func(name string) bool { value, _ := call.Args.Bool(name); return value }
	u := use{tool: ClaudeName(call.Name), path: r.Policy.Locate(r.Respell(get("path"))).Abs}
	var in toolInput
	switch call.Name {
	case "bash":
		in = toolInput{Command: get("command"), TimeoutMS: number("timeout") * 1000, Network: flag("network")}
		u = use{tool: u.tool, command: in.Command}
	case "read_file":
		in = toolInput{FilePath: u.path, Offset: number("offset"), Limit: number("limit")}
	case "write_file":
		in = toolInput{FilePath: u.path, Content: new(get("content"))}
	case "edit_file":
		in = toolInput{FilePath: u.path, Old: new(get("old_string")), New: new(get("new_string")), ReplaceAll: new(flag("replace_all"))}
	case "glob", "grep", "list_files":
		in = toolInput{Pattern: get("pattern"), Path: u.path, Glob: get("glob"), IgnoreCase: flag("ignore_case"), Context: number("context")}
	default:
		return []use{{tool: u.tool, input: call.Args.Raw(), url: get("url"), subAgent: get("subagent_type")}}
	}
	u.input = encode(in)
	return []use{u}
}

// useOf words a change as a Write of a new file, or an Edit of the lines from the first that differs to the last.
func (r Runner) useOf(change diff.Change) use {
	lines := func(file diff.File) []string {
		return slices.Collect(strings.Lines(text.Detect(file.Data, change.Charset).Decode(file.Data)))
	}
	before, after := lines(change.Before), lines(change.After)
	path := r.Policy.Locate(change.Path).Abs
	if !change.Before.Exists {
		return use{tool: "Write", path: path, input: encode(toolInput{FilePath: path, Content: new(strings.Join(after, ""))})}
	}
	for len(before) > 1 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 1 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	in := toolInput{FilePath: path, Old: new(strings.Join(before, "")), New: new(strings.Join(after, "")), ReplaceAll: new(false)}
	return use{tool: "Edit", path: path, input: encode(in)}
}
