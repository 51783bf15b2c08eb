package acp

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/diff/text"
	"sayso/tools"
)

const (
	// largestDiff bounds the two sides of a file that go to the editor whole. Beyond it, only the hunks go.
	largestDiff = 1 << 20
	// mostHunkLines bounds those.
	mostHunkLines = 5000
)

// exhibit is content for a tool call, with the places that it is about.
type exhibit struct {
	content   []sdk.ToolCallContent
	locations []sdk.ToolCallLocation
}

func (e *exhibit) add(more exhibit) {
	e.content = append(e.content, more.content...)
	e.locations = append(e.locations, more.locations...)
}

func (e *exhibit) note(sentence string) { e.content = append(e.content, words(plain(sentence))) }

func words(markdown string) sdk.ToolCallContent { return sdk.ToolContent(sdk.TextBlock(markdown)) }

// editorPath returns the path by which the editor knows a file of the workspace.
func (s *session) editorPath(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

func (s *session) presentRecorded(file event.FileChange) (shown exhibit) {
	change, err := s.Load(file)
	if err == nil {
		return s.present(change)
	}
	shown.note(fmt.Sprintf("%s changed (+%d -%d), but its contents are no longer stored.", file.Path, file.Added, file.Removed))
	return shown
}

// present shows a change as decoded text, and says in words what a diff of text cannot.
func (s *session) present(change diff.Change) (shown exhibit) {
	before, after := decode(change.Before, change.Charset), decode(change.After, change.Charset)
	for _, remark := range remarks(before, after) {
		shown.note(change.Path + " " + remark)
	}
	path := s.editorPath(change.Path)
	location := sdk.ToolCallLocation{Path: path}
	switch {
	case before.codec.Binary() || after.codec.Binary():
	case len(before.text)+len(after.text) > largestDiff:
		shown.note(change.Path + " is large, so only its changed parts are shown.")
		hunks := tools.Bound(diff.Compare(change).Unified(3, 0), mostHunkLines, largestDiff)
		shown.content = append(shown.content, words(fenced("diff", reveal(hunks))))
	case !before.Exists:
		shown.content = append(shown.content, sdk.ToolDiffContent(path, after.text))
	default:
		shown.content = append(shown.content, sdk.ToolDiffContent(path, after.text, before.text))
		location.Line = new(firstChangedLine(before.text, after.text))
	}
	if after.Exists {
		shown.locations = append(shown.locations, location)
	}
	return shown
}

// side is a file with its text.
type side struct {
	diff.File
	codec text.Codec
	text  string
	// garbled is set if bytes that mean nothing in the encoding were replaced in text.
	garbled bool
}

func decode(file diff.File, charset string) side {
	s := side{File: file, codec: text.Detect(file.Data, charset)}
	if !s.codec.Binary() {
		decoded := s.codec.Decode(file.Data[len(s.codec.BOM()):])
		s.text = strings.ToValidUTF8(decoded, "\uFFFD")
		s.garbled = !utf8.ValidString(decoded)
	}
	return s
}

func (s side) encoding() string {
	if len(s.codec.BOM()) > 0 {
		return s.codec.Name() + " with a byte-order mark"
	}
	return s.codec.Name()
}

// remarks returns the ends of sentences that start with the file's name.
func remarks(before, after side) (said []string) {
	both := before.Exists && after.Exists
	switch {
	case !after.Exists:
		said = append(said, "is deleted.")
	case after.IsLink():
		said = append(said, "is a symbolic link to "+after.text+".")
	case before.IsLink():
		said = append(said, "is no longer a symbolic link.")
	case both && before.Mode != after.Mode:
		said = append(said, fmt.Sprintf("changes its mode from %o to %o.", before.Mode.Perm(), after.Mode.Perm()))
	case !both && after.Mode&0o100 != 0:
		said = append(said, "is executable.")
	}
	switch {
	case before.codec.Binary() || after.codec.Binary():
		return append(said, fmt.Sprintf("is binary: %d bytes before, %d after.", len(before.Data), len(after.Data)))
	case before.garbled || after.garbled:
		said = append(said, "has bytes that are not valid text. They are shown as \uFFFD, but not written so.")
	case both && before.encoding() != after.encoding():
		said = append(said, fmt.Sprintf("changes its encoding from %s to %s.", before.encoding(), after.encoding()))
	}
	// Editors even out line ends before they compare.
	if was, is := lineEnds(before.text), lineEnds(after.text); was != "" && is != "" && was != is {
		said = append(said, fmt.Sprintf("changes its line ends from %s to %s.", was, is))
	}
	return said
}

func lineEnds(text string) string {
	switch all, crlf := strings.Count(text, "\n"), strings.Count(text, "\r\n"); {
	case all == 0:
		return ""
	case crlf == 0:
		return "LF"
	case crlf == all:
		return "CRLF"
	}
	return "mixed"
}

func firstChangedLine(before, after string) int64 {
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	return int64(strings.Count(after[:same], "\n")) + 1
}
