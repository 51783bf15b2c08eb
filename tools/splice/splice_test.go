package splice_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sayso/diffview/diff/text"
	"sayso/tools/splice"
)

// form is a way to save text. Its letters map clean text to bytes.
type form struct {
	mark, charset string
	letters       []string
	strays        []string
}

var forms = []form{
	{letters: []string{"é", "中", "😀"}},
	{mark: "\xef\xbb\xbf", letters: []string{"é"}, strays: []string{"\xff", "\xfe"}},
	{strays: []string{"\xe9", "\xfc"}},
	{mark: "\xff\xfe", letters: []string{"é", "😀", "\u0a0d"}},
	{mark: "\xfe\xff", letters: []string{"é", "😀", "\u0d0a"}},
	{charset: "latin1", letters: []string{"é", "ÿ"}},
	{charset: "gbk", letters: []string{"中", "乗"}},
	{charset: "shift_jis", letters: []string{"表", "ｱ"}},
}

// clean is the text of a file as a model sees it.
func clean(data []byte, charset string) string {
	codec := text.Detect(data, charset)
	var out strings.Builder
	for _, line := range codec.Lines(data) {
		out.WriteString(string([]rune(codec.Decode(line.Body))))
		if len(line.End) > 0 {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// sample returns random characters and line ends, each as clean text and as bytes.
func (f form) sample(r *rand.Rand, n int, ends []string, strays bool) (texts []string, raws [][]byte) {
	codec := text.Detect([]byte(f.mark), f.charset)
	letters := append([]string{"0", "1", " ", "\t", "$"}, f.letters...)
	for range n {
		s := letters[r.IntN(len(letters))]
		if r.IntN(4) == 0 {
			s = ends[r.IntN(len(ends))]
		}
		raw, _ := codec.Encode(s)
		if strays && len(f.strays) > 0 && r.IntN(6) == 0 {
			s, raw = "\ufffd", []byte(f.strays[r.IntN(len(f.strays))])
		}
		if s[0] == '\r' {
			s = "\n"
		}
		texts, raws = append(texts, s), append(raws, raw)
	}
	return texts, raws
}

func TestBytesOutsideTheMatchNeverChange(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	made := 0
	for range 5000 {
		f := forms[r.IntN(len(forms))]
		ends := [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n"}, {"\r", "\r\n"}}[r.IntN(5)]
		texts, raws := f.sample(r, 40, ends, true)
		from := r.IntN(len(texts))
		to := from + 1 + r.IntN(len(texts)-from)
		added, _ := f.sample(r, r.IntN(8), ends, false)
		old, updated := strings.Join(texts[from:to], ""), strings.Join(added, "")
		if cut := from + r.IntN(to-from); r.IntN(2) == 0 && len(f.strays) == 0 {
			updated = strings.Join(texts[from:cut], "") + updated + strings.Join(texts[cut+1:to], "")
		}
		raws[0] = append([]byte(f.mark), raws[0]...)
		data := bytes.Join(raws, nil)
		result, err := splice.Replace(data, f.charset, splice.Edit{Old: old, New: updated})
		whole := strings.Join(texts, "")
		if strings.Index(whole, old) != strings.LastIndex(whole, old) || errors.Is(err, splice.ErrNoChange) && old == updated {
			continue
		}
		about := fmt.Sprintf("%q (%s) with %q for %q gave %q, %v", data, f.charset, updated, old, result.Data, err)
		if !bytes.HasPrefix(result.Data, bytes.Join(raws[:from], nil)) || !bytes.HasSuffix(result.Data, bytes.Join(raws[to:], nil)) {
			t.Fatal("bytes outside changed: " + about)
		}
		if err != nil || clean(result.Data, f.charset) != strings.Replace(whole, old, updated, 1) {
			t.Fatal("wrong text: " + about)
		}
		made++
	}
	if made < 2500 {
		t.Errorf("only %d edits were tried", made)
	}
}

func FuzzReplace(f *testing.F) {
	f.Add([]byte("a\r\n\tb\nc\r"), "a\n  b", "x\n    y", false)
	f.Add([]byte("\xff\xfea\x00\x00\xd8b\x00\n"), "b", "é\n", true)
	f.Add([]byte("caf\xe9 1\n"), "\ufffd 1", "\ufffd 2", false)
	f.Fuzz(func(t *testing.T, data []byte, old, updated string, all bool) {
		codec, before := text.Detect(data, ""), clean(data, "")
		same, err := splice.Rewrite(data, "", before)
		if codec.Verbatim() && !strings.HasPrefix(before, "\ufeff") && (err != nil || !bytes.Equal(same, data)) {
			t.Fatalf("writing a file's own text gave %q, %v", same, err)
		}
		result, err := splice.Replace(data, "", splice.Edit{Old: old, New: updated, All: all})
		if err != nil {
			return
		}
		lines := codec.Lines(data)
		head, tail := bytes.Clone(codec.BOM()), []byte(nil)
		for i, line := range lines {
			if i < result.Lines[0]-1 {
				head = append(append(head, line.Body...), line.End...)
			} else if i >= result.Lines[len(result.Lines)-1]+result.OldLines {
				tail = append(append(tail, line.Body...), line.End...)
			}
		}
		if !bytes.HasPrefix(result.Data, head) || !bytes.HasSuffix(result.Data, tail) {
			t.Fatalf("lines outside the match changed: %q", result.Data)
		}
	})
}

func BenchmarkReplaceInLargeFile(b *testing.B) {
	data := []byte(strings.Repeat("\tsome line of ordinary length, as code has\r\n", 400000) + "\tneedle\r\n")
	for b.Loop() {
		if _, err := splice.Replace(data, "", splice.Edit{Old: "    needle", New: "    thread"}); err != nil {
			b.Fatal(err)
		}
	}
}
