package diff

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const patchContext = 3

// Patch returns the change in git's format, with exact bytes, for `git apply`.
// It is always UTF-8, so that JSON can carry it: other text is given as a binary patch, after remarks that show the change.
// It is empty if git would see no change: of the mode, git keeps only the owner's right to execute.
func (d *Diff) Patch() string {
	patch := d.patch(false)
	if utf8.ValidString(patch) {
		return patch
	}
	var remarks strings.Builder
	for line := range strings.Lines(strings.ToValidUTF8(d.Unified(patchContext, 0), "\ufffd")) {
		remarks.WriteString("# " + line)
	}
	return remarks.String() + d.patch(true)
}

func (d *Diff) patch(asBinary bool) string {
	var out strings.Builder
	if d.Before.Exists && d.After.Exists && d.Before.IsLink() != d.After.IsLink() {
		// git has no patch that changes an entry's type.
		writePatch(&out, d.Path, d.Before, File{}, asBinary)
		writePatch(&out, d.Path, File{}, d.After, asBinary)
	} else {
		writePatch(&out, d.Path, d.Before, d.After, asBinary)
	}
	return out.String()
}

func writePatch(out *strings.Builder, path string, before, after File, asBinary bool) {
	sameData := bytes.Equal(content(before), content(after))
	if sameData && gitMode(before) == gitMode(after) {
		return
	}
	path = strings.TrimPrefix(path, "/")
	from, to := quote("a/"+path), quote("b/"+path)
	fmt.Fprintf(out, "diff --git %s %s\n", from, to)
	keptMode := ""
	switch {
	case !before.Exists:
		from = "/dev/null"
		fmt.Fprintf(out, "new file mode %s\n", gitMode(after))
	case !after.Exists:
		to = "/dev/null"
		fmt.Fprintf(out, "deleted file mode %s\n", gitMode(before))
	case gitMode(before) != gitMode(after):
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", gitMode(before), gitMode(after))
	default:
		keptMode = " " + gitMode(before)
	}
	if sameData {
		return
	}
	fmt.Fprintf(out, "index %s..%s%s\n", objectID(before), objectID(after), keptMode)
	if asBinary || bytes.IndexByte(content(before), 0) >= 0 || bytes.IndexByte(content(after), 0) >= 0 {
		out.WriteString("GIT binary patch\n")
		writeLiteral(out, content(after))
		writeLiteral(out, content(before))
		return
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", delimit(from), delimit(to))
	olds, news := gitLines(content(before)), gitLines(content(after))
	for mark, line := range sections(olds, news, hunksOf(olds, news), patchContext) {
		out.WriteString(mark + line.Text + "\n")
		if line.End == "" {
			out.WriteString(noNewline + "\n")
		}
	}
}

func content(f File) []byte {
	if !f.Exists {
		return nil
	}
	return f.Data
}

// gitLines splits as git does: at LF alone, with any mark or CR as part of the text.
func gitLines(data []byte) []Line {
	var lines []Line
	for line := range strings.Lines(string(data)) {
		body := strings.TrimSuffix(line, "\n")
		lines = append(lines, Line{Text: body, End: line[len(body):]})
	}
	return lines
}

func gitMode(f File) string {
	switch {
	case !f.Exists:
		return ""
	case f.IsLink():
		return "120000"
	case f.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// objectID is git's name for the content. A binary patch needs it, and `git apply --3way` uses it.
func objectID(f File) string {
	if !f.Exists {
		return strings.Repeat("0", 2*sha1.Size)
	}
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(f.Data))
	hash.Write(f.Data)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// quote writes a path that needs it as a C string.
func quote(path string) string {
	var out strings.Builder
	for _, b := range []byte(path) {
		switch {
		case b == '"' || b == '\\':
			out.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	if out.Len() == len(path) && !strings.HasSuffix(path, " ") {
		return path
	}
	return `"` + out.String() + `"`
}

// delimit ends a name that has spaces with a tab, so that no part of it is read as a date.
func delimit(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// writeLiteral writes data deflated, in git's base 85, each line led by a letter that gives its length.
func writeLiteral(out *strings.Builder, data []byte) {
	const (
		lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
		digits  = "0123456789" + lengths + "!#$%&()*+-;<=>?@^_`{|}~"
	)
	var deflated bytes.Buffer
	// Writes to a buffer cannot fail.
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write(data)
	_ = w.Close()
	fmt.Fprintf(out, "literal %d\n", len(data))
	for line := range slices.Chunk(deflated.Bytes(), len(lengths)) {
		out.WriteByte(lengths[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
				out.WriteByte(digits[value/place%85])
			}
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
}
