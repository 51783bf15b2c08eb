// Package edit is the text behind a field or the composer: a cursor that moves
// by what a reader sees as one character, and the readline keys.
package edit

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// clusterReach is how far from the cursor the other end of a character is sought, in bytes.
const clusterReach = 256

// Buffer is text with a cursor. Its spare room is kept at the cursor, so an
// edit costs the same however long the text is. The zero value is empty.
type Buffer struct {
	data   []byte // the text is data[:cursor] followed by data[rest:]
	cursor int
	rest   int

	killed  string // what a yank puts back
	killing bool   // the last key killed too, so the next kill adds to it
}

// Len is the length of the text in bytes.
func (b *Buffer) Len() int { return b.cursor + len(b.data) - b.rest }

// Cursor is the cursor's offset in bytes.
func (b *Buffer) Cursor() int { return b.cursor }

// Before is the text before the cursor. It is valid until the next change.
func (b *Buffer) Before() []byte { return b.data[:b.cursor] }

// After is the text from the cursor on. It is valid until the next change.
func (b *Buffer) After() []byte { return b.data[b.rest:] }

// String is the whole text.
func (b *Buffer) String() string { return b.Slice(0, b.Len()) }

// Slice is the text between two offsets.
func (b *Buffer) Slice(from, to int) string {
	return string(b.Before()[min(from, b.cursor):min(to, b.cursor)]) +
		string(b.After()[max(from-b.cursor, 0):max(to-b.cursor, 0)])
}

// Set replaces the text and puts the cursor at its end.
func (b *Buffer) Set(text string) {
	b.data, b.cursor, b.rest, b.killing = []byte(text), len(text), len(text), false
}

// MoveTo puts the cursor at an offset.
func (b *Buffer) MoveTo(offset int) {
	step := offset - b.cursor
	if step < 0 {
		copy(b.data[b.rest+step:], b.data[offset:b.cursor])
	} else {
		copy(b.data[b.cursor:], b.data[b.rest:b.rest+step])
	}
	b.cursor, b.rest, b.killing = offset, b.rest+step, false
}

// Insert adds text before the cursor.
func (b *Buffer) Insert(text string) {
	if b.rest-b.cursor < len(text) {
		grown := make([]byte, 2*b.Len()+len(text)+64)
		rest := len(grown) - len(b.After())
		copy(grown, b.Before())
		copy(grown[rest:], b.After())
		b.data, b.rest = grown, rest
	}
	b.cursor += copy(b.data[b.cursor:], text)
	b.killing = false
}

// DeleteTo removes the text between the cursor and an offset on either side of it.
func (b *Buffer) DeleteTo(offset int) {
	if offset < b.cursor {
		b.cursor = offset
	} else {
		b.rest += offset - b.cursor
	}
	b.killing = false
}

func (b *Buffer) killTo(offset int) {
	if offset == b.cursor {
		return
	}
	if !b.killing {
		b.killed = ""
	}
	if offset < b.cursor {
		b.killed = b.Slice(offset, b.cursor) + b.killed
	} else {
		b.killed += b.Slice(b.cursor, offset)
	}
	b.DeleteTo(offset)
	b.killing = true
}

// First returns the first character of s, as a reader sees it, and the columns it takes.
func First(s string) (cluster string, width int) {
	if s == "" {
		return "", 0
	}
	if ' ' <= s[0] && s[0] <= '~' && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return s[:1], 1
	}
	return ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
}

// Visible returns what to draw for a character from First. One that takes no
// column, such as a control or a bidi mark, gets a stand-in: the terminal must
// not obey it, and the cursor must have somewhere to be.
func Visible(cluster string, width int) (string, int) {
	switch {
	case cluster[0] < ' ':
		return string('␀' + rune(cluster[0])), 1
	case width == 0 || !utf8.ValidString(cluster):
		return "\uFFFD", 1
	}
	return cluster, width
}

func (b *Buffer) nextCharacter() int {
	cluster, _ := First(b.Slice(b.cursor, min(b.cursor+clusterReach, b.Len())))
	return b.cursor + len(cluster)
}

// previousCharacter reads forwards from a little way back, as clusters cannot be told backwards.
func (b *Buffer) previousCharacter() int {
	start := max(b.cursor-clusterReach, 0)
	for start > 0 && !utf8.RuneStart(b.data[start]) {
		start--
	}
	for text := b.Slice(start, b.cursor); ; {
		cluster, _ := First(text)
		if text = text[len(cluster):]; text == "" {
			return b.cursor - len(cluster)
		}
	}
}

func (b *Buffer) lineStart() int { return bytes.LastIndexByte(b.Before(), '\n') + 1 }

func (b *Buffer) lineEnd() int {
	if i := bytes.IndexByte(b.After(), '\n'); i >= 0 {
		return b.cursor + i
	}
	return b.Len()
}

// wordStart is the start of the run of inWord runes that the cursor is in or after.
func (b *Buffer) wordStart(inWord func(rune) bool) int {
	word := bytes.TrimRightFunc(b.Before(), func(r rune) bool { return !inWord(r) })
	return len(bytes.TrimRightFunc(word, inWord))
}

func (b *Buffer) wordEnd() int {
	word := bytes.TrimLeftFunc(b.After(), func(r rune) bool { return !isWord(r) })
	return b.Len() - len(bytes.TrimLeftFunc(word, isWord))
}

// isWord takes in every visible rune that is not ASCII or punctuation, with
// the joiners among them, so that a word never ends inside an emoji.
func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return !unicode.IsSpace(r) && !unicode.IsPunct(r)
}

func isNotSpace(r rune) bool { return !unicode.IsSpace(r) }
