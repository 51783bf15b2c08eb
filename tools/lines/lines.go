// Package lines reads a text file of any size and encoding as blocks of UTF-8 lines, in bounded memory.
package lines

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"sayso/diffview/diff/text"
)

const (
	// blockSize is small enough for a block to stay in the processor's cache while it is searched.
	blockSize = 128 << 10
	// MaxLine is the length in bytes beyond which a line arrives in parts.
	MaxLine = 4 << 20
)

// Reader gives a file's text without its byte-order mark, and with LF for every kind of line end.
// The zero value is ready for Reset, and keeps its buffer from file to file.
type Reader struct {
	// ShortParts has a long line arrive in parts of about 128 KB, which takes less memory.
	ShortParts bool

	source io.Reader
	buffer []byte
	// buffer[start:end] is clean text that has not been given out.
	start, end int
	afterCR    bool
	atEOF      bool
}

// Reset starts on a file and returns its codec, judged from its start.
// As charset may be slow, it is not called for a small file of plain UTF-8.
func (r *Reader) Reset(source io.Reader, charset func() string) (text.Codec, error) {
	if r.buffer == nil {
		r.buffer = make([]byte, blockSize)
	}
	*r = Reader{ShortParts: r.ShortParts, source: source, buffer: r.buffer[:blockSize]}
	n, err := r.read()
	if err != nil {
		return text.Codec{}, err
	}
	head := r.buffer[:n]
	if !r.atEOF {
		head = WholeCharacters(head)
	}
	codec := text.Detect(head, "")
	if !r.atEOF || !codec.Known() || codec.Binary() {
		if name := charset(); name != "" {
			codec = text.Detect(head, name)
		}
	}
	if codec.Verbatim() && len(codec.BOM()) == 0 {
		r.accept(n)
	} else {
		r.source, r.atEOF = codec.NewReader(io.MultiReader(bytes.NewReader(bytes.Clone(r.buffer[:n])), source)), false
	}
	return codec, nil
}

// Next returns the next block, which is valid until the next call, or io.EOF. A block ends with LF,
// unless it ends the file or is a part of a line longer than MaxLine.
func (r *Reader) Next() ([]byte, error) {
	for {
		pending := r.buffer[r.start:r.end]
		if r.atEOF && len(pending) == 0 {
			return nil, io.EOF
		}
		if !r.atEOF {
			if i := bytes.LastIndexByte(pending, '\n'); i >= 0 || len(pending) < r.maxLine() {
				pending = pending[:i+1]
			} else {
				pending = WholeCharacters(pending)
			}
		}
		if len(pending) > 0 {
			r.start += len(pending)
			return pending, nil
		}
		if err := r.refill(); err != nil {
			return nil, err
		}
	}
}

func (r *Reader) maxLine() int {
	if r.ShortParts {
		return blockSize
	}
	return MaxLine
}

// Done reports whether the last block is known to have ended the file.
func (r *Reader) Done() bool { return r.atEOF && r.start == r.end }

// Unread makes the next block begin with the last n bytes of the part of a long line just given.
func (r *Reader) Unread(n int) { r.start -= n }

func (r *Reader) refill() error {
	r.start, r.end = 0, copy(r.buffer, r.buffer[r.start:r.end])
	if r.end > len(r.buffer)/2 && len(r.buffer) < r.maxLine() {
		r.buffer = append(r.buffer, make([]byte, len(r.buffer))...)
	}
	n, err := r.read()
	r.accept(n)
	return err
}

func (r *Reader) read() (int, error) {
	n, err := io.ReadFull(r.source, r.buffer[r.end:])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.atEOF, err = true, nil
	}
	return n, err
}

// accept cleans the line ends of n bytes just read.
func (r *Reader) accept(n int) {
	fresh := r.buffer[r.end : r.end+n]
	if !r.afterCR && bytes.IndexByte(fresh, '\r') < 0 {
		r.end += n
		return
	}
	for len(fresh) > 0 {
		if r.afterCR && fresh[0] == '\n' {
			fresh = fresh[1:]
		}
		var line []byte
		line, fresh, r.afterCR = bytes.Cut(fresh, []byte{'\r'})
		r.end += copy(r.buffer[r.end:], line)
		if r.afterCR {
			r.buffer[r.end] = '\n'
			r.end++
		}
	}
}

// WholeCharacters drops the start of a UTF-8 character that the end of data has cut.
func WholeCharacters(data []byte) []byte {
	for at := len(data) - 1; at >= max(0, len(data)-utf8.UTFMax); at-- {
		if utf8.RuneStart(data[at]) && !utf8.FullRune(data[at:]) {
			return data[:at]
		}
	}
	return data
}
