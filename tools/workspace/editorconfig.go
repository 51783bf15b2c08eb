package workspace

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sayso/diffview/diff/text"
)

// EditorConfig returns the value, in lower case, that the nearest .editorconfig gives a property for a file, or "".
func (w *Workspace) EditorConfig(p Path, property string) string {
	for dir := filepath.Dir(p.Abs); ; dir = filepath.Dir(dir) {
		value, isRoot := editorConfigValue(w.Settings(filepath.Join(dir, ".editorconfig")), filepath.ToSlash(relative(dir, p.Abs)), property)
		if value != "" || isRoot || filepath.Dir(dir) == dir {
			return value
		}
	}
}

// Settings returns the content of an optional file of settings, inside the boundary or not, or nil.
func (w *Workspace) Settings(abs string) []byte {
	// Most folders do not have the file, and this spares them the cost of resolving its path.
	if _, err := w.lstat(abs); err != nil {
		return nil
	}
	return w.readSettings(abs)
}

// editorConfigValue returns what an .editorconfig gives a file below it, and whether it ends the search.
func editorConfigValue(data []byte, rel, property string) (found string, isRoot bool) {
	codec := text.Detect(data, "")
	preamble := true
	applies := false
	for _, raw := range codec.Lines(data) {
		line := strings.TrimSpace(codec.Decode(raw.Body))
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			preamble = false
			applies = sectionCovers(line[1:len(line)-1], rel)
			continue
		}
		key, value, _ := strings.Cut(strings.ToLower(line), "=")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); {
		case preamble && key == "root":
			isRoot = value == "true"
		case applies && key == property:
			found = value
		}
	}
	return found, isRoot
}

func sectionCovers(glob, rel string) bool {
	if !strings.Contains(glob, "/") {
		rel = path.Base(rel)
	}
	// EditorConfig's "**" crosses folders even when it shares a name with other text.
	glob = strings.ReplaceAll(strings.TrimPrefix(glob, "/"), "**.", "**/*.")
	matched, err := doublestar.Match(glob, rel)
	return err == nil && matched
}
