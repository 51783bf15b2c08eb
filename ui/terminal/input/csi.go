package input

import (
	"strconv"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

type modifiers int

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super
)

// parameters are a sequence's numbers: fields apart by semicolons, their parts by colons.
type parameters string

// at returns one number, or 0 if it is absent.
func (p parameters) at(field, part int) int {
	fields := strings.Split(string(p), ";")
	if field >= len(fields) {
		return 0
	}
	parts := strings.Split(fields[field], ":")
	if part >= len(parts) {
		return 0
	}
	n, _ := strconv.ParseUint(parts[part], 10, 24)
	return int(n)
}

func decodeCSI(b []byte) (msg tea.Msg, size int) {
	end := 2
	for end < min(len(b), longestSequence) && ' ' <= b[end] && b[end] <= '?' {
		end++
	}
	switch {
	case end == len(b):
		return nil, 0
	case b[end] < '@' || b[end] > '~':
		return nil, end // cut short by another key
	case end == 2 && b[end] == 'M':
		return decodeOldMouse(b)
	case end == 2 && b[end] == '[': // a function key of the Linux console
		if len(b) < 4 {
			return nil, 0
		}
		return nil, 4
	}
	return sequence(parameters(b[2:end]), b[end]), end + 1
}

func sequence(p parameters, final byte) tea.Msg {
	held := modifiers(max(p.at(1, 0)-1, 0))
	switch {
	case strings.HasPrefix(string(p), "<") && (final == 'M' || final == 'm'):
		return mouse(p[1:].at(0, 0), p.at(1, 0), p.at(2, 0), final == 'm')
	case p != "" && p[0] > '9':
		return nil // an answer to someone else's query
	case final == 'u':
		return kittyKey(p, held)
	case final != '~':
		return letterKey(final, held)
	case p.at(0, 0) == 200:
		return pasteStart{}
	case p.at(0, 0) == 27: // xterm's modifyOtherKeys
		return codeKey(rune(p.at(2, 0)), held)
	}
	return numberKey(p.at(0, 0), held)
}

// letterKey decodes the keys that a sequence names by its last letter.
func letterKey(final byte, held modifiers) tea.Msg {
	var forms [4]tea.KeyType // plain, with shift, with ctrl, with both
	switch final {
	case 'A':
		forms = [...]tea.KeyType{tea.KeyUp, tea.KeyShiftUp, tea.KeyCtrlUp, tea.KeyCtrlShiftUp}
	case 'B':
		forms = [...]tea.KeyType{tea.KeyDown, tea.KeyShiftDown, tea.KeyCtrlDown, tea.KeyCtrlShiftDown}
	case 'C':
		forms = [...]tea.KeyType{tea.KeyRight, tea.KeyShiftRight, tea.KeyCtrlRight, tea.KeyCtrlShiftRight}
	case 'D':
		forms = [...]tea.KeyType{tea.KeyLeft, tea.KeyShiftLeft, tea.KeyCtrlLeft, tea.KeyCtrlShiftLeft}
	case 'H':
		forms = [...]tea.KeyType{tea.KeyHome, tea.KeyShiftHome, tea.KeyCtrlHome, tea.KeyCtrlShiftHome}
	case 'F':
		forms = [...]tea.KeyType{tea.KeyEnd, tea.KeyShiftEnd, tea.KeyCtrlEnd, tea.KeyCtrlShiftEnd}
	case 'Z':
		return codeKey('\t', held|shift)
	case 'M':
		return codeKey('\r', held)
	case 'P', 'Q', 'R', 'S':
		return numberKey(11+int(final-'P'), held)
	default:
		return nil
	}
	return tea.KeyMsg{Type: forms[held&shift|held&ctrl>>1], Alt: held&alt != 0}
}

// numberKey decodes the keys that a sequence names by a number and a tilde.
func numberKey(number int, held modifiers) tea.Msg {
	key := tea.KeyMsg{Alt: held&alt != 0}
	switch number {
	case 1, 7:
		return letterKey('H', held)
	case 4, 8:
		return letterKey('F', held)
	case 2:
		key.Type = tea.KeyInsert
	case 3:
		key.Type = tea.KeyDelete
	case 5, 6:
		// Bubble Tea numbers its keys downwards.
		if key.Type = tea.KeyPgUp; held&ctrl != 0 {
			key.Type = tea.KeyCtrlPgUp
		}
		key.Type -= tea.KeyType(number - 5)
	case 11, 12, 13, 14, 15:
		key.Type = tea.KeyF1 - tea.KeyType(number-11)
	case 17, 18, 19, 20, 21:
		key.Type = tea.KeyF6 - tea.KeyType(number-17)
	case 23, 24:
		key.Type = tea.KeyF11 - tea.KeyType(number-23)
	default:
		return nil
	}
	return key
}

// kittyKey decodes code:shifted:latin;modifiers.
func kittyKey(p parameters, held modifiers) tea.Msg {
	const (
		keypadText, keypadTextKeys = 57399, "0123456789./*-+\r=,"
		keypadMove, keypadMoveKeys = 57417, "DCAB56HF23"
	)
	code, shifted, latin := p.at(0, 0), p.at(0, 1), p.at(0, 2)
	switch {
	case keypadText <= code && code < keypadMove:
		code = int(keypadTextKeys[code-keypadText])
	case keypadMove <= code && code < keypadMove+len(keypadMoveKeys):
		name := keypadMoveKeys[code-keypadMove]
		if name <= '9' {
			return numberKey(int(name-'0'), held)
		}
		return letterKey(name, held)
	case latin != 0 && code > unicode.MaxASCII && held&(ctrl|alt) != 0:
		code = latin // ctrl+c is ctrl+c on a Cyrillic layout too
	case shifted != 0 && held&shift != 0:
		code = shifted
	}
	return codeKey(rune(code), held)
}

// codeKey gives a character with modifiers the form that it has on a plain
// terminal, except that enter with any modifier becomes alt+enter.
func codeKey(r rune, held modifiers) tea.Msg {
	withAlt := held&alt != 0
	switch {
	case r == '\r':
		return character(r, held&(shift|alt|ctrl|super) != 0)
	case r == '\t' && held&shift != 0:
		return tea.KeyMsg{Type: tea.KeyShiftTab, Alt: withAlt}
	case r == ansi.DEL || r == '\b':
		return character(ansi.DEL, held&(alt|ctrl) != 0)
	case r == '\t' || r == ansi.ESC:
		return character(r, withAlt)
	case held&super != 0 || !unicode.IsGraphic(r):
		return nil
	case held&ctrl != 0 && (r == ' ' || '@' <= r && r <= 'z'):
		return character(r&0x1f, withAlt)
	case held&ctrl != 0:
		return nil
	case held&shift != 0:
		r = unicode.ToUpper(r)
	}
	return character(r, withAlt)
}
