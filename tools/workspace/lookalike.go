package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Respell returns a path with each name that is absent replaced by the one entry that looks the same, if there is
// just one. A model cannot be relied on to reproduce a name's Unicode form or its spaces. Only the boundary's folders are searched.
func (w *Workspace) Respell(name string) string {
	if len(name) > maxPath || !strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r == '\'' || r > unicode.MaxASCII }) {
		return name
	}
	parts := strings.Split(filepath.ToSlash(name), "/")
	for i, part := range parts {
		if part == "" || part == "." || part == ".." {
			continue
		}
		dir, err := w.Resolve(strings.Join(parts[:i], "/") + strings.Repeat("/", min(i, 1)))
		if err != nil {
			continue
		}
		if _, err := w.lstat(filepath.Join(dir.Abs, part)); !os.IsNotExist(err) {
			continue
		}
		listed, ok := w.lookAlike(dir.Abs, part)
		if !ok {
			break
		}
		parts[i] = listed
	}
	return strings.Join(parts, "/")
}

func (w *Workspace) lookAlike(dir, name string) (listed string, ok bool) {
	entries, _ := w.readDir(dir) // Without a listing the name stands.
	wanted := appearance(name)
	found := 0
	for _, entry := range entries {
		if appearance(entry.Name()) == wanted {
			listed = entry.Name()
			found++
		}
	}
	return listed, found == 1
}

// appearance is the same for names that differ only in Unicode form, in the kind of
// their spaces and apostrophes, or in spaces next to characters of scripts that use none.
func appearance(name string) string {
	runes := []rune(norm.NFC.String(name))
	unspaced := func(i int) bool {
		return i >= 0 && i < len(runes) && unicode.In(runes[i], unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	var plain strings.Builder
	for i, r := range runes {
		switch {
		case r == '’':
			plain.WriteByte('\'')
		case !unicode.Is(unicode.Zs, r):
			plain.WriteRune(r)
		case !unspaced(i-1) && !unspaced(i+1):
			plain.WriteByte(' ')
		}
	}
	return plain.String()
}
