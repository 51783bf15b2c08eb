package composer

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A paste with more lines or bytes than these is folded.
const (
	mostInlineLines = 10
	mostInlineBytes = 2000
)

// A folded paste stands in the buffer as one private-use rune, so that every key
// moves over it, cuts it and puts it back as a unit without knowing of it.
const (
	firstFold = '\U00108000'
	lastFold  = '\U0010FFFD'
)

type paste struct{ text, label string }

// pastes holds the folded pastes. They stay, as the history and cut text refer to them.
type pastes []paste

func isFold(r rune) bool { return firstFold <= r && r <= lastFold }

// normalise gives every kind of line end as LF. Terminals paste a line end as CR.
func normalise(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// take returns what to put in the buffer for a paste.
func (p *pastes) take(text string) string {
	if len(text) > mostInlineBytes || countLines(text) > mostInlineLines {
		return p.fold(text)
	}
	return p.protect(text)
}

// protect folds text only if it holds a rune that would be taken for a fold.
func (p *pastes) protect(text string) string {
	if strings.ContainsFunc(text, isFold) {
		return p.fold(text)
	}
	return text
}

func (p *pastes) fold(text string) string {
	mark := firstFold + rune(len(*p))
	if mark > lastFold {
		return text
	}
	size := fmt.Sprintf("%d KB", (len(text)+999)/1000)
	if lines := countLines(text); lines > 1 {
		size = fmt.Sprintf("%d lines, %s", lines, size)
	}
	*p = append(*p, paste{text: text, label: "[pasted " + size + " · tab opens]"})
	return string(mark)
}

func countLines(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }

// at returns the paste whose fold s starts with.
func (p pastes) at(s string) (paste, bool) {
	r, _ := utf8.DecodeRuneInString(s)
	if !isFold(r) || int(r-firstFold) >= len(p) {
		return paste{}, false
	}
	return p[r-firstFold], true
}

func (p pastes) expand(text string) string {
	return p.replace(text, func(folded paste) string { return folded.text })
}

func (p pastes) replace(text string, with func(paste) string) string {
	var out strings.Builder
	for {
		at := strings.IndexFunc(text, isFold)
		if at < 0 {
			return out.String() + text
		}
		end := at + utf8.RuneLen(firstFold)
		if folded, ok := p.at(text[at:]); ok {
			out.WriteString(text[:at])
			out.WriteString(with(folded))
		} else {
			out.WriteString(text[:end])
		}
		text = text[end:]
	}
}

// openPaste unfolds the nearest paste before the cursor, or else after it.
func (c *Composer) openPaste() {
	at := bytes.LastIndexFunc(c.text.Before(), isFold)
	if at < 0 {
		if at = bytes.IndexFunc(c.text.After(), isFold); at < 0 {
			return
		}
		at += c.text.Cursor()
	}
	end := at + utf8.RuneLen(firstFold)
	text := c.pastes.expand(c.text.Slice(at, end))
	c.text.MoveTo(at)
	c.text.DeleteTo(end)
	c.Insert(text)
}
