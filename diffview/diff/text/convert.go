package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// longestChar is the most bytes that any supported charset spends on one character.
const longestChar = 4

// Decode returns raw, which holds whole characters and no mark, as UTF-8.
// Bytes that mean nothing in the encoding pass through unchanged.
func (c Codec) Decode(raw []byte) string {
	switch {
	case c.Verbatim():
		return string(raw)
	case c.wide():
		return c.decodeWide(raw)
	}
	if out, err := c.table.NewDecoder().Bytes(raw); err == nil && !bytes.Contains(out, []byte("\ufffd")) {
		return string(out)
	}
	return c.decodeAroundStrays(raw)
}

// decodeAroundStrays goes one character at a time, as x/text would turn each stray byte into U+FFFD.
func (c Codec) decodeAroundStrays(raw []byte) string {
	var out strings.Builder
	var char [4 * utf8.UTFMax]byte
	decoder := c.table.NewDecoder()
	for len(raw) > 0 {
		piece, size := raw[:1], 1
		for n := 1; n <= min(longestChar, len(raw)); n++ {
			written, _, err := decoder.Transform(char[:], raw[:n], true)
			if err == nil && !bytes.Contains(char[:written], []byte("\ufffd")) {
				piece, size = char[:written], n
				break
			}
		}
		out.Write(piece)
		raw = raw[size:]
	}
	return out.String()
}

func (c Codec) decodeWide(raw []byte) string {
	out := make([]byte, 0, len(raw))
	for len(raw) >= 2 {
		r, size := c.unit(raw), 2
		if utf16.IsSurrogate(r) && len(raw) >= 4 {
			if pair := utf16.DecodeRune(r, c.unit(raw[2:])); pair != utf8.RuneError {
				r, size = pair, 4
			}
		}
		if utf16.IsSurrogate(r) {
			out = append(out, raw[:2]...)
		} else {
			out = utf8.AppendRune(out, r)
		}
		raw = raw[size:]
	}
	return string(append(out, raw...))
}

// unit reads one UTF-16 code unit.
func (c Codec) unit(raw []byte) rune {
	if c.form == utf16BE {
		return rune(binary.BigEndian.Uint16(raw))
	}
	return rune(binary.LittleEndian.Uint16(raw))
}

// Encode returns s in the file's encoding, without a mark. It fails if the encoding
// cannot hold s; an unknown one is trusted with ASCII only.
func (c Codec) Encode(s string) ([]byte, error) {
	switch {
	case c.form == plainUTF8:
		return []byte(s), nil
	case c.form == unknown:
		if i := strings.IndexFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }); i >= 0 {
			r, _ := utf8.DecodeRuneInString(s[i:])
			return nil, fmt.Errorf("cannot write %q: the file is not UTF-8 and its encoding is unknown; keep to ASCII, or name the charset in .editorconfig or the settings", r)
		}
		return []byte(s), nil
	case !utf8.ValidString(s):
		return nil, errors.New("cannot write bytes that are not valid text in " + c.Name())
	case c.wide():
		return c.encodeWide(s), nil
	}
	return c.encodeLegacy(s)
}

func (c Codec) encodeWide(s string) []byte {
	var order binary.AppendByteOrder = binary.LittleEndian
	if c.form == utf16BE {
		order = binary.BigEndian
	}
	out := make([]byte, 0, 2*len(s))
	for _, unit := range utf16.Encode([]rune(s)) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

func (c Codec) encodeLegacy(s string) ([]byte, error) {
	encoder := c.table.NewEncoder()
	out, err := encoder.Bytes([]byte(s))
	if err == nil {
		return out, nil
	}
	for _, r := range s {
		if _, err := encoder.String(string(r)); err != nil {
			return nil, fmt.Errorf("cannot write %q: the file's encoding, %s, has no such character; use an escape or another character", r, c.name)
		}
	}
	return nil, fmt.Errorf("cannot write the text in %s: %w", c.name, err)
}
