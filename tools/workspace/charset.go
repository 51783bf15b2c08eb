package workspace

import (
	"bytes"
	"io"
	"unicode/utf8"

	"sayso/diffview/diff/text"
	"sayso/tools/lines"
)

// charsetSample is how much of a file is read to see whether its configured charset is believable.
const charsetSample = 1 << 20

// Charset returns the legacy encoding configured for the file at the Path of a Change, or "".
// The nearest .editorconfig that names one wins over the setting. Neither holds for a file that is plainly UTF-8:
// projects mix encodings, and new text in the configured one would damage it.
func (w *Workspace) Charset(name string) string {
	p, err := w.entryPath(name)
	if err != nil {
		return w.charset
	}
	charset := w.configuredCharset(p)
	if charset != "" && w.plainlyUTF8(p, charset) {
		return ""
	}
	return charset
}

// plainlyUTF8 reports whether a file has text beyond ASCII that is valid as UTF-8, which text in charset hardly ever is.
func (w *Workspace) plainlyUTF8(p Path, charset string) bool {
	if info, err := w.lstat(p.Abs); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := w.open(p.Abs)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, charsetSample)) // A part will do.
	if len(head) == charsetSample {
		head = lines.WholeCharacters(head)
	}
	if !utf8.Valid(head) || bytes.Contains(head, []byte{0}) {
		return false
	}
	// One in seven GBK characters is also a two-byte character of UTF-8, so a few of those prove nothing.
	const enough = 4
	characters := utf8.RuneCount(head)
	return len(head)-characters >= enough || utf8.RuneCountInString(text.Detect(head, charset).Decode(head)) != characters
}

func (w *Workspace) configuredCharset(p Path) string {
	switch charset := w.EditorConfig(p, "charset"); {
	case charset == "utf-8" || charset == "utf-8-bom":
		return ""
	case charset != "" && text.CheckCharset(charset) == nil:
		return charset
	}
	return w.charset
}
