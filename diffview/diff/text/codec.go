// Package text is the one place that knows how files encode text: byte-order
// marks, UTF-16, legacy charsets and line ends. It never alters a byte that it
// cannot explain.
package text

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// sniffed is how much of a file is searched for a NUL, as in git.
const sniffed = 8000

type form uint8

const (
	plainUTF8 form = iota
	unknown
	utf16LE
	utf16BE
	legacy
)

// Codec reads and writes the text of one file. The zero value is UTF-8 without a mark.
type Codec struct {
	form   form
	bom    string
	binary bool
	// name and table are set for a legacy charset only.
	name  string
	table encoding.Encoding
}

// Detect finds the codec for data. A byte-order mark wins, then the named charset.
// Anything else is UTF-8 or, if it is not valid as that, unknown.
func Detect(data []byte, charset string) Codec {
	c, marked := byMark(data)
	if !marked {
		// A name that CheckCharset refuses counts as none, which can do no damage.
		c, _ = byName(charset)
	}
	c.binary = c.index(data[:min(len(data), sniffed)], 0) >= 0
	if !marked && c.form == plainUTF8 && !utf8.Valid(data) {
		c.form = unknown
	}
	return c
}

func byMark(data []byte) (Codec, bool) {
	for _, c := range [...]Codec{
		{form: plainUTF8, bom: "\xef\xbb\xbf"},
		{form: utf16LE, bom: "\xff\xfe"},
		{form: utf16BE, bom: "\xfe\xff"},
	} {
		if bytes.HasPrefix(data, []byte(c.bom)) {
			return c, true
		}
	}
	return Codec{}, false
}

// Binary reports whether the file is not text at all.
func (c Codec) Binary() bool { return c.binary }

// Known reports whether the encoding is known, so that text beyond ASCII can be written.
func (c Codec) Known() bool { return c.form != unknown }

// BOM returns the byte-order mark that the file starts with, if any.
func (c Codec) BOM() []byte { return []byte(c.bom) }

// Name returns the encoding's name for people, such as "UTF-16LE", or "unknown".
func (c Codec) Name() string {
	return [...]string{plainUTF8: "UTF-8", unknown: "unknown", utf16LE: "UTF-16LE", utf16BE: "UTF-16BE", legacy: c.name}[c.form]
}

// Verbatim reports whether Decode returns the raw bytes as they are.
func (c Codec) Verbatim() bool { return c.form == plainUTF8 || c.form == unknown }

// Compatible reports whether raw lines read the same under both codecs, so that they can share a file.
func (c Codec) Compatible(other Codec) bool {
	return c.Verbatim() && other.Verbatim() || c.form == other.form && c.name == other.name
}

func (c Codec) wide() bool { return c.form == utf16LE || c.form == utf16BE }
