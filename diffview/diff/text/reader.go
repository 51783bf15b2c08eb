package text

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// NewReader returns the whole file that r holds as a UTF-8 stream, without its mark.
// In UTF-16 and legacy charsets, a stray byte arrives as U+FFFD.
func (c Codec) NewReader(r io.Reader) io.Reader {
	if c.bom != "" {
		r = &markSkipper{r: r, mark: c.bom}
	}
	switch c.form {
	case utf16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(r)
	case utf16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(r)
	case legacy:
		return c.table.NewDecoder().Reader(r)
	}
	return r
}

// markSkipper drops a mark from the start of a stream, if it is there.
type markSkipper struct {
	r    io.Reader
	mark string
}

func (m *markSkipper) Read(p []byte) (int, error) {
	if m.mark != "" {
		var head bytes.Buffer
		if _, err := head.ReadFrom(io.LimitReader(m.r, int64(len(m.mark)))); err != nil {
			return 0, err
		}
		if head.String() != m.mark {
			m.r = io.MultiReader(&head, m.r)
		}
		m.mark = ""
	}
	return m.r.Read(p)
}
