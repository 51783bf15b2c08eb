package text_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"sayso/diffview/diff/text"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct {
		data, charset, name string
		lines               []string
	}{
		{"", "", "UTF-8", nil},
		{"\xef\xbb\xbf", "", "UTF-8", nil},
		{"a\r\nb\nc\rd", "", "UTF-8", []string{"a\r\n", "b\n", "c\r", "d"}},
		{"\r\r\n\n\r", "utf-8-bom", "UTF-8", []string{"\r", "\r\n", "\n", "\r"}},
		{"\xef\xbb\xbfcafé\n", "latin1", "UTF-8", []string{"café\n"}},
		{"caf\xe9\nn=1\n", "", "unknown", []string{"caf\xe9\n", "n=1\n"}},
		{"caf\xe9\n", "no-such-charset", "unknown", []string{"caf\xe9\n"}},
		{"caf\xe9\x81\n", " Latin1 ", "iso-8859-1", []string{"café\u0081\n"}},
		{"\x80\n", "cp1252", "windows-1252", []string{"€\n"}},
		{"\xc4\xe3\xba\xc3\r\n", "cp936", "gbk", []string{"你好\r\n"}},
		{"\x95\x5c\n", "shift_jis", "shift_jis", []string{"表\n"}},
		// U+0A0D and U+0D0A hold the bytes of line ends.
		{"\xff\xfe\r\n\n\r\r\x00\n\x00\x3d\xd8\x00\xde", "gbk", "UTF-16LE", []string{"\u0a0d\u0d0a\r\n", "😀"}},
		{"\xfe\xff\x00a\x00\r\x00b\x00\n", "", "UTF-16BE", []string{"a\r", "b\n"}},
		{"a\x00\n\x00", "utf-16le", "UTF-16LE", []string{"a\n"}},
	} {
		codec := text.Detect([]byte(c.data), c.charset)
		var lines []string
		for _, line := range codec.Lines([]byte(c.data)) {
			lines = append(lines, codec.Decode(line.Body)+codec.Decode(line.End))
		}
		if codec.Binary() || codec.Name() != c.name || !slices.Equal(lines, c.lines) {
			t.Errorf("%q: got %s %q, binary %v; want %s %q", c.data, codec.Name(), lines, codec.Binary(), c.name, c.lines)
		}
		whole := strings.Join(c.lines, "")
		if streamed, err := io.ReadAll(codec.NewReader(iotest.OneByteReader(strings.NewReader(c.data)))); err != nil || string(streamed) != whole {
			t.Errorf("%q: streamed %q, %v", c.data, streamed, err)
		}
		if raw, err := codec.Encode(whole); codec.Known() && (err != nil || string(codec.BOM())+string(raw) != c.data) {
			t.Errorf("%q: written back as %q, %v", c.data, raw, err)
		}
	}
}

func TestBinary(t *testing.T) {
	for _, data := range []string{"\x89PNG\r\n\x1a\n\x00", "a\x00b\x00", "\xff\xfe\x00\x00a\x00\x00\x00", "\xef\xbb\xbf\x00"} {
		if !text.Detect([]byte(data), "latin1").Binary() {
			t.Errorf("%q is taken for text", data)
		}
	}
}

func TestStrayBytesPassThrough(t *testing.T) {
	for _, c := range []struct{ charset, raw, want string }{
		{"gbk", "\xc4\xe3\xff\xba\xc3\xc4", "你\xff好\xc4"},
		{"windows-1252", "\xe9\x81", "é\x81"},
		{"utf-16le", "a\x00\x3d\xd8b\x00c", "a\x3d\xd8bc"},
	} {
		if got := text.Detect(nil, c.charset).Decode([]byte(c.raw)); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.charset, c.raw, got, c.want)
		}
	}
}

func TestEncodeRefusesWhatTheFileCannotHold(t *testing.T) {
	unknown := text.Detect([]byte("caf\xe9"), "")
	if raw, err := unknown.Encode("n=2\n"); err != nil || string(raw) != "n=2\n" {
		t.Errorf("ASCII in an unknown encoding: %q, %v", raw, err)
	}
	for _, c := range []struct {
		codec      text.Codec
		s, mention string
	}{
		{unknown, "é", ".editorconfig"},
		{text.Detect(nil, "latin1"), "é€", "'€'"},
		{text.Detect(nil, "utf-16be"), "\xff", "UTF-16BE"},
	} {
		if _, err := c.codec.Encode(c.s); err == nil || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%q in %s: got %v, want a mention of %s", c.s, c.codec.Name(), err, c.mention)
		}
	}
}

func TestCheckCharset(t *testing.T) {
	for name, known := range map[string]bool{"": true, "GBK": true, "koi8-r": true, "cp437": true, "utf-16": true, "klingon": false, "iso-2022-jp": false, "hz-gb-2312": false} {
		if err := text.CheckCharset(name); (err == nil) != known {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestLinesLoseNoByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"\n", "\r", "\x00", "a", "\xe9", "\xd8", "\xff\xfe", "\xfe\xff", "\xef\xbb\xbf"}
	for range 20_000 {
		var data []byte
		for range random.IntN(10) {
			data = append(data, pieces[random.IntN(len(pieces))]...)
		}
		codec := text.Detect(data, []string{"", "gbk", "utf-16be"}[random.IntN(3)])
		joined, lines := codec.BOM(), codec.Lines(data)
		for i, line := range lines {
			joined = slices.Concat(joined, line.Body, line.End)
			if end := codec.Decode(line.End); end != "\n" && end != "\r\n" && end != "\r" && (end != "" || i < len(lines)-1) {
				t.Fatalf("%q: line %d ends with %q", data, i, end)
			}
		}
		if !bytes.Equal(joined, data) {
			t.Fatalf("%q came back as %q", data, joined)
		}
	}
}
