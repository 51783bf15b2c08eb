package diffsource

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"sayso/tools/workspace"
)

// hunk is a fragment of a patch as two texts. The library applies one only at the very line that it names.
type hunk struct {
	before, after string
	// line is where before is expected, from 0.
	line int
	// first and last are set if it lacks context on that side, and so must be at the file's edge.
	first, last bool
}

func hunksOf(f *gitdiff.File, reverse bool) []hunk {
	hasContext := false
	for _, fragment := range f.TextFragments {
		hasContext = hasContext || fragment.LeadingContext+fragment.TrailingContext > 0
	}
	var hunks []hunk
	for _, fragment := range f.TextFragments {
		var before, after strings.Builder
		for _, line := range fragment.Lines {
			if line.Old() {
				before.WriteString(line.Line)
			}
			if line.New() {
				after.WriteString(line.Line)
			}
		}
		h := hunk{before: before.String(), after: after.String(), line: int(fragment.OldPosition)}
		if reverse {
			h = hunk{before: h.after, after: h.before, line: int(fragment.NewPosition)}
		}
		if h.before != "" {
			h.line = max(h.line-1, 0)
		}
		h.first = hasContext && fragment.LeadingContext == 0 && h.line == 0
		h.last = hasContext && fragment.TrailingContext == 0
		hunks = append(hunks, h)
	}
	return hunks
}

// patched returns the content with the patch made or, with reverse, taken back.
func patched(data []byte, f *gitdiff.File, reverse bool) ([]byte, error) {
	if f.IsBinary {
		fragment := f.BinaryFragment
		if reverse {
			fragment = f.ReverseBinaryFragment
		}
		return patchedBinary(data, fragment)
	}
	content := string(data)
	hunks := hunksOf(f, reverse)
	result, err := applyHunks(content, hunks)
	// git leaves the CRs out of a patch where it converts line ends, and so may a mail.
	if n := strings.Count(content, "\r\n"); err != nil && n > 0 && n == strings.Count(content, "\n") {
		toCRLF := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace
		for i, h := range hunks {
			hunks[i].before, hunks[i].after = toCRLF(h.before), toCRLF(h.after)
		}
		return applyHunks(content, hunks)
	}
	return result, err
}

func patchedBinary(data []byte, fragment *gitdiff.BinaryFragment) ([]byte, error) {
	if fragment == nil {
		return nil, errors.New("the patch lacks its binary content, which git diff --binary includes")
	}
	var out bytes.Buffer
	applier := gitdiff.NewBinaryApplier(&out, bytes.NewReader(data), gitdiff.WithMaxBinaryFragmentBytes(workspace.MaxFileSize))
	err := errors.Join(applier.ApplyFragment(fragment), applier.Close())
	return out.Bytes(), err
}

// applyHunks makes each hunk where its old text stands exactly, nearest to where the hunk before leads one to expect it.
func applyHunks(content string, hunks []hunk) ([]byte, error) {
	var out bytes.Buffer
	rest := content
	line := 0
	for n, h := range hunks {
		expected := 0
		for ; line < h.line && expected < len(rest); line++ {
			text, _, _ := strings.Cut(rest[expected:], "\n")
			expected = min(expected+len(text)+1, len(rest))
		}
		at := h.find(rest, expected)
		if at < 0 || h.first && len(content)-len(rest)+at > 0 {
			return nil, fmt.Errorf("hunk %d does not match near line %d", n+1, h.line+1)
		}
		out.WriteString(rest[:at])
		out.WriteString(h.after)
		rest = rest[at+len(h.before):]
		line = h.line + strings.Count(h.before, "\n")
	}
	out.WriteString(rest)
	return out.Bytes(), nil
}

// find returns the start of a line at which the old text stands, or -1.
func (h hunk) find(text string, expected int) int {
	fits := func(at int) bool {
		return at >= 0 && strings.HasPrefix(text[at:], h.before) && (at == 0 || text[at-1] == '\n')
	}
	if h.last || h.before != "" && !strings.HasSuffix(h.before, "\n") {
		expected = len(text) - len(h.before)
		if !fits(expected) {
			return -1
		}
	}
	// Outwards from the expected place, so that the work goes by how far the text has moved.
	for distance := 0; distance <= max(expected, len(text)-expected); distance++ {
		if fits(expected - distance) {
			return expected - distance
		}
		if expected+distance <= len(text) && fits(expected+distance) {
			return expected + distance
		}
	}
	return -1
}
