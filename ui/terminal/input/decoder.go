// Package input turns the bytes that a terminal sends into Bubble Tea
// messages, however those bytes are cut into reads.
package input

import (
	"bytes"
	"image/color"
	"time"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const (
	// Only silence tells the esc key from the start of a sequence.
	escapeTimeout   = 30 * time.Millisecond
	sequenceTimeout = 500 * time.Millisecond
	// Giving up on a slow paste would turn the rest of it into keys, enter among them.
	pasteTimeout = 5 * time.Second

	// longestSequence bounds what a sequence that never ends can swallow.
	longestSequence = 256
)

// BackgroundMsg is the terminal's answer about its background colour.
type BackgroundMsg struct{ Dark bool }

// pasteStart is what decode gives for the bracket that opens a paste.
type pasteStart struct{}

// Decoder holds what has arrived of an unfinished sequence. The zero value is ready.
type Decoder struct {
	pending []byte
	pasting bool
}

// Feed takes the next bytes and returns the messages that they complete.
func (d *Decoder) Feed(data []byte) []tea.Msg {
	// A paste is searched for its end only once, which keeps it linear.
	searched := max(len(d.pending)-len(ansi.BracketedPasteEnd), 0)
	d.pending = append(d.pending, data...)
	if d.pasting && !bytes.Contains(d.pending[searched:], []byte(ansi.BracketedPasteEnd)) {
		return nil
	}
	var msgs []tea.Msg
	for len(d.pending) > 0 {
		msg, size := d.next()
		if size == 0 {
			return msgs
		}
		d.pending = d.pending[size:]
		if msg != nil {
			msgs = append(msgs, msg)
		}
	}
	d.pending = nil
	return msgs
}

// Timeout is how long to wait for more bytes before calling Flush; 0 means for ever.
func (d *Decoder) Timeout() time.Duration {
	switch {
	case d.pasting:
		return pasteTimeout
	case len(d.pending) == 0:
		return 0
	case onlyEscapes(d.pending), string(d.pending) == "\x1bP", string(d.pending) == "\x1b_":
		return escapeTimeout
	}
	return sequenceTimeout
}

// Flush makes the most of an unfinished sequence when no more of it comes.
func (d *Decoder) Flush() []tea.Msg {
	rest, pasting := d.pending, d.pasting
	*d = Decoder{}
	var msgs []tea.Msg
	switch {
	case pasting:
		msgs = append(msgs, paste(rest))
	case onlyEscapes(rest):
		for range rest {
			msgs = append(msgs, tea.KeyMsg{Type: tea.KeyEsc})
		}
	case len(rest) == 2 && rest[0] == ansi.ESC && rest[1] < utf8.RuneSelf:
		msgs = append(msgs, character(rune(rest[1]), true))
	}
	return msgs
}

func onlyEscapes(b []byte) bool { return len(bytes.TrimLeft(b, "\x1b")) == 0 }

func (d *Decoder) next() (msg tea.Msg, size int) {
	if !d.pasting {
		msg, size = decode(d.pending)
		if _, d.pasting = msg.(pasteStart); d.pasting {
			return nil, size
		}
		return msg, size
	}
	text, _, ended := bytes.Cut(d.pending, []byte(ansi.BracketedPasteEnd))
	if !ended {
		return nil, 0
	}
	d.pasting = false
	return paste(text), len(text) + len(ansi.BracketedPasteEnd)
}

func paste(text []byte) tea.KeyMsg {
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: bytes.Runes(text), Paste: true}
}

// decode reads the event that b starts with. A size of 0 means that it is not
// all there yet, and a nil message that it is of no interest.
func decode(b []byte) (msg tea.Msg, size int) {
	if b[0] != ansi.ESC {
		return decodeCharacter(b, false)
	}
	if len(b) == 1 {
		return nil, 0
	}
	switch b[1] {
	case '[':
		return decodeCSI(b)
	case ansi.ESC:
		return decodeTwoEscapes(b)
	case 'O':
		return decodeSS3(b)
	case ']':
		if len(b) == 2 || '0' <= b[2] && b[2] <= '9' {
			return decodeString(b)
		}
	case 'P', '_':
		// Some answer of the terminal's, unless silence shows it to be a key with alt.
		return decodeString(b)
	}
	if msg, size = decodeCharacter(b[1:], true); size == 0 {
		return nil, 0
	}
	return msg, size + 1
}

func decodeCharacter(b []byte, alt bool) (msg tea.Msg, size int) {
	if !utf8.FullRune(b) {
		return nil, 0
	}
	r, size := utf8.DecodeRune(b)
	if r >= utf8.RuneSelf && (size == 1 || unicode.IsControl(r)) {
		return nil, size
	}
	return character(r, alt), size
}

func character(r rune, alt bool) tea.KeyMsg {
	switch {
	case r == ' ':
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{r}, Alt: alt}
	case r < ' ' || r == ansi.DEL:
		return tea.KeyMsg{Type: tea.KeyType(r), Alt: alt}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: alt}
}

// decodeSS3 reads ESC O and a letter, before which some terminals put modifiers.
func decodeSS3(b []byte) (msg tea.Msg, size int) {
	end := 2
	for end < min(len(b), longestSequence) && '0' <= b[end] && b[end] <= ';' {
		end++
	}
	switch {
	case end == len(b):
		return nil, 0
	case b[end] < ' ' || b[end] > '~':
		return nil, end // cut short by another key
	}
	p := parameters(b[2:end])
	return letterKey(b[end], modifiers(max(p.at(0, 0), p.at(1, 0), 1)-1)), end + 1
}

// decodeTwoEscapes tells the esc key from the alt that some terminals put before an arrow.
func decodeTwoEscapes(b []byte) (msg tea.Msg, size int) {
	if len(b) == 2 || len(b) == 3 && b[2] == '[' {
		return nil, 0
	}
	if b[2] == '[' && 'A' <= b[3] && b[3] <= 'D' {
		return letterKey(b[3], alt), 4
	}
	return tea.KeyMsg{Type: tea.KeyEsc}, 1
}

// decodeString reads a control string: an OSC, or one of the like that are of no interest.
func decodeString(b []byte) (msg tea.Msg, size int) {
	end := 2 + bytes.IndexAny(b[2:min(len(b), longestSequence)], "\a\x1b")
	switch {
	case end < 2 && len(b) >= longestSequence:
		return nil, longestSequence
	case end < 2 || b[end] == ansi.ESC && end+1 == len(b):
		return nil, 0
	case b[end] == ansi.BEL:
		size = end + 1
	case b[end+1] == '\\':
		size = end + 2
	default:
		return nil, end // cut short by another sequence
	}
	if answer, ok := bytes.CutPrefix(b[1:end], []byte("]11;")); ok {
		if background := ansi.XParseColor(string(answer)); background != nil {
			return BackgroundMsg{Dark: color.GrayModel.Convert(background).(color.Gray).Y < 128}, size
		}
	}
	return nil, size
}
