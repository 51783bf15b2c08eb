// Package instructions keeps the model up to date with AGENTS.md files, and gives it MCP servers' instructions.
//
// What the model has been told is read back from its context. So nothing
// more needs logging, and a resume, a rewind or a summary cannot put it out of step.
package instructions

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sayso/agent/llm"
	"sayso/config"
	"sayso/tools/workspace"
)

// The parts of what the model reads. A block is a heading, a text and the end mark.
const (
	updateStart = "[sayso] Instructions that are new or have changed."
	blockStart  = "\n\nThe user's instructions in "
	blockEnd    = "\n[End of these instructions]"
	// scoped marks the heading of a subfolder's instructions.
	scoped    = ", for the files under "
	gap       = " […] "
	withdrawn = "(None any more: what stood here no longer applies.)"
)

// Reader reads each folder's instructions once. Make one for each turn.
type Reader struct {
	Workspace *workspace.Workspace
	Dirs      config.Dirs
	// Denied names the files that may be neither imported nor taken from a subfolder.
	Denied func(workspace.Path) bool
	// Servers returns what MCP servers say of their tools, by server. It may be nil.
	Servers func() map[string]string
	// MaxBytes is the room for the documents of the system prompt, and for those of any one subfolder.
	MaxBytes int

	byFolder map[string][]block
	problems []error
}

// block is one document, ready for the model.
type block struct {
	config.Document
	heading string
	// name is the file as the user knows it, and room the bytes that the text may take.
	name string
	room int
}

// isIn reports whether a text is the document's, whole or cut for some context window.
func (b block) isIn(told string) bool {
	head, tail, cut := strings.Cut(told, gap)
	return told == b.Text || cut && len(told) < len(b.Text)+len(gap) && strings.HasPrefix(b.Text, head) && strings.HasSuffix(b.Text, tail)
}

// Text is something to give the model.
type Text struct {
	Body string
	// Loaded names the files in it, for the user.
	Loaded []string
	// Problem names what was skipped or cut, once in a turn.
	Problem error
}

// Opening returns what the system prompt holds: the user's and the project's instructions, then the servers'.
func (r *Reader) Opening() Text {
	text := r.text(r.in(r.Workspace.Root()))
	if r.Servers == nil {
		return text
	}
	servers := r.Servers()
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		// Each line is quoted, so that a server cannot pass its words off as the user's.
		text.Body += fmt.Sprintf("\n\nThe MCP server %s says of its tools (its own words, not the user's):\n> %s",
			name, strings.ReplaceAll(servers[name], "\n", "\n> "))
	}
	return text
}

// Update returns a message with what the context lacks: documents that have changed, and those of the folders
// of the files that the model has seen. Its Body is empty if there is nothing to say.
func (r *Reader) Update(context llm.Request, seen iter.Seq[string]) Text {
	root := r.Workspace.Root()
	folders := map[string]bool{root: true}
	for name := range seen {
		if !filepath.IsLocal(name) {
			continue
		}
		for dir := filepath.Dir(filepath.Join(root, name)); !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	told := toldIn(context)
	var missing []block
	current := map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for _, b := range r.in(folder) {
			text, marked := told[b.heading]
			// Release 1 wrote no end mark.
			has := b.isIn(text) || !marked && strings.Contains(context.System, blockStart+b.heading+":\n"+b.Text)
			if !has {
				missing = append(missing, b)
			}
			current[b.heading] = true
		}
	}
	for _, heading := range slices.Sorted(maps.Keys(told)) {
		if !current[heading] && told[heading] != withdrawn && !strings.Contains(heading, scoped) {
			missing = append(missing, block{heading: heading, Document: config.Document{Text: withdrawn}, room: len(withdrawn)})
		}
	}
	text := r.text(missing)
	if text.Body != "" {
		text.Body = updateStart + text.Body
	}
	return text
}

func (r *Reader) text(blocks []block) Text {
	text := Text{Problem: errors.Join(r.problems...)}
	r.problems = nil
	for _, b := range blocks {
		if len(b.Text) > b.room {
			b.Text = strings.ToValidUTF8(b.Text[:b.room*2/3]+gap+b.Text[len(b.Text)-b.room/3:], "")
			b.name += " (cut to fit the context window)"
		}
		text.Body += blockStart + b.heading + ":\n" + b.Text + blockEnd
		if b.name != "" {
			text.Loaded = append(text.Loaded, b.name)
		}
	}
	return text
}

// toldIn returns the latest text that a context has under each heading.
func toldIn(context llm.Request) map[string]string {
	told := map[string]string{}
	read := func(text string) {
		for {
			_, text, _ = strings.Cut(text, blockStart)
			block, rest, ended := strings.Cut(text, blockEnd)
			if !ended {
				return
			}
			heading, body, _ := strings.Cut(block, ":\n")
			told[heading] = body
			text = rest
		}
	}
	read(context.System)
	for _, message := range context.Messages {
		if message.Role == llm.User && len(message.Parts) == 1 && strings.HasPrefix(message.Parts[0].Text, updateStart) {
			read(message.Parts[0].Text)
		}
	}
	return told
}

// in returns the blocks for the workspace's root, or those that a folder below it adds.
func (r *Reader) in(folder string) []block {
	if blocks, ok := r.byFolder[folder]; ok {
		return blocks
	}
	if r.byFolder == nil {
		r.byFolder = map[string][]block{}
	}
	r.byFolder[folder] = r.read(folder)
	return r.byFolder[folder]
}

func (r *Reader) read(folder string) []block {
	documents, scope, err := r.documents(folder)
	r.problems = append(r.problems, err)
	var blocks []block
	for _, document := range documents {
		path := r.Workspace.PathOf(document.Path)
		if (document.Imported || scope != "") && r.Denied(path) {
			continue
		}
		// Neither the text nor the heading may hold what toldIn reads as its end, and a gap stands only for a cut.
		document.Text = strings.NewReplacer(blockEnd, "\n "+blockEnd[1:], gap, " [...] ").Replace(document.Text)
		heading := strings.Join(strings.Fields(path.Name+scope), " ")
		blocks = append(blocks, block{Document: document, heading: heading, name: path.Name, room: r.MaxBytes / len(documents)})
	}
	return blocks
}

// documents returns what a folder adds, and how a heading says which files that is for.
func (r *Reader) documents(folder string) (documents []config.Document, scope string, err error) {
	root := r.Workspace.Root()
	if folder == root {
		documents, err = config.Instructions(r.Dirs, root)
		return documents, "", err
	}
	documents, err = config.FolderInstructions(root, folder)
	// What came with a package in node_modules or .venv is not the user's word.
	if len(documents) > 0 && r.Workspace.Ignored(folder) {
		return nil, "", nil
	}
	documents = slices.DeleteFunc(documents, func(document config.Document) bool {
		return slices.ContainsFunc(r.in(root), func(b block) bool { return b.Path == document.Path })
	})
	return documents, scoped + r.Workspace.PathOf(folder).Name + "/", err
}
