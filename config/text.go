package config

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// maxFileBytes bounds every file that this package reads.
const maxFileBytes = 1 << 20

// ReadText reads a small text file however an editor saved it, as UTF-8 with LF line ends and no byte-order mark.
func ReadText(path string) (string, error) {
	// Opening a named pipe would wait for ever, so the kind of file is checked first.
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("%s is larger than the limit of 1 MB: shorten it", path)
	}
	text := strings.TrimLeft(decode(data), "\ufeff")
	text = strings.TrimRight(text, "\x00\x1a") // padding, and the end mark of DOS
	if strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is not text: save it as UTF-8", path)
	}
	if !strings.Contains(text, "\r") {
		return text, nil
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text), nil
}

// ReadWithin is ReadText for a file that a stranger may have written: a link must not
// make sayso show, or send to a model, a file from outside root.
func ReadWithin(root, path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return "", err
	}
	rel, err := filepath.Rel(root, target)
	if err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s is a link or an import that leads out of the project, so it is not read", path)
	}
	// Inside the project too there is what no repository brought: .env, or a token in .git/config.
	if !sameKind(path, target) {
		return "", fmt.Errorf("%s is a link to %s, another kind of file, so it is not read", path, rel)
	}
	return ReadText(path)
}

// sameKind reports whether a link's target has the link's extension, or is a known home of instructions.
func sameKind(link, target string) bool {
	kind := strings.ToLower(filepath.Ext(target))
	return kind == strings.ToLower(filepath.Ext(link)) || kind == ".mdc" || strings.HasSuffix(kind, "rules")
}

func decode(data []byte) string {
	if order, ok := utf16Order(data); ok {
		text, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data[:len(data)&^1]) // It replaces what is invalid.
		return string(text)
	}
	if utf8.Valid(data) {
		return string(data)
	}
	// Bytes that are not UTF-8 are most often what a Western Windows editor saved.
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

// utf16Order knows UTF-16 by its mark, or by two ASCII characters at its start.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	unmarked := func(high int) bool {
		return len(data) >= 4 && data[high] == 0 && data[high+2] == 0 && data[1-high] != 0 && data[3-high] != 0
	}
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || unmarked(1) {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, bytes.HasPrefix(data, []byte{0xfe, 0xff}) || unmarked(0)
}
