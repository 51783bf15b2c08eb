package input_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/ui/terminal/input"
)

func describe(msgs []tea.Msg) (names []string) {
	for _, msg := range msgs {
		switch msg := msg.(type) {
		case tea.KeyMsg:
			names = append(names, msg.String())
		case tea.MouseMsg:
			names = append(names, fmt.Sprintf("%s %d,%d", msg, msg.X, msg.Y))
		case input.BackgroundMsg:
			names = append(names, fmt.Sprint("dark ", msg.Dark))
		}
	}
	return names
}

func read(pieces ...string) []string {
	var (
		decoder input.Decoder
		msgs    []tea.Msg
	)
	for _, piece := range pieces {
		msgs = append(msgs, decoder.Feed([]byte(piece))...)
	}
	return describe(append(msgs, decoder.Flush()...))
}

func TestSequencesReadTheSameHoweverTheyAreCut(t *testing.T) {
	for sent, want := range map[string]string{
		"enter":                                  "e|n|t|e|r",
		"ж 世😀\uFFFD":                             "ж| |世|😀|\uFFFD",
		"\r\n\t\x7f\x03\x00":                     "enter|ctrl+j|tab|backspace|ctrl+c|ctrl+@",
		"a\xffb\u009b":                           "a|b",
		"\x1b":                                   "esc",
		"\x1b\x1b":                               "esc|esc",
		"\x1b\x1b[<64;1;1M":                      "esc|wheel up 0,0",
		"\x1bb\x1b\r\x1b\x7f\x1bж":               "alt+b|alt+enter|alt+backspace|alt+ж",
		"\x1b]x\x1b[":                            "alt+]|x|alt+[",
		"\x1b[A\x1bOB\x1b\x1b[D":                 "up|down|alt+left",
		"\x1b[1;5C\x1b[1;2A\x1b[1;6H":            "ctrl+right|shift+up|ctrl+shift+home",
		"\x1b[Z\x1b[3~\x1b[3;3~":                 "shift+tab|delete|alt+delete",
		"\x1b[5~\x1b[6~\x1b[6;5~":                "pgup|pgdown|ctrl+pgdown",
		"\x1b[1~\x1b[4~\x1bOP\x1b[24~":           "home|end|f1|f12",
		"\x1b[13;2u\x1b[27;2;13~":                "alt+enter|alt+enter",
		"\x1b[27u\x1b[99;5u\x1b[9;2u":            "esc|ctrl+c|shift+tab",
		"\x1b[99;133u\x1b[13;129u":               "ctrl+c|enter", // num lock is on
		"\x1b[1089::99;5u":                       "ctrl+c",
		"\x1b[44:60;4u\x1b[127;5u":               "alt+<|alt+backspace",
		"\x1b[57414u\x1b[57419u":                 "enter|up",
		"\x1b[57422u\x1b[57400u":                 "pgdown|1",
		"\x1b[121;9u\x1b[57441u":                 "", // super+y and shift alone type nothing
		"\x1b[27;5;106~\x1b[32;2u":               "ctrl+j| ",
		"\x1b[<0;3;4M\x1b[<0;3;4m":               "left press 2,3|left release 2,3",
		"\x1b[<32;300;4M\x1b[Ma!\"":              "left motion 299,3|wheel down 0,1",
		"\x1b]11;rgb:ffff/ffff/ffff\ay":          "dark false|y",
		"\x1b]11;rgb:11/11/11\x1b\\":             "dark true",
		"\x1b]11;junk\a\x1b[?1u\x1b[Ix":          "x",
		"\x1b[1;\x03\x1b[[Ax":                    "ctrl+c|x",
		"\x1b[200~a\r\n\t\x1b[A\x1b[201~\r":      "[a\r\n\t\x1b[A]|enter",
		"\x1bOy\x1bOas\x1bO2y\x1bO5C":            "s|ctrl+right", // keypad 9 and rxvt's ctrl+up must not answer a review
		"\x1bP>|tty y\x1b\\\x1b_Gi=1;any\x1b\\x": "x",
		"\x1bO\x03\x1bP":                         "ctrl+c|alt+P",
		"\x1b[200~never ended":                   "[never ended]",
	} {
		for _, pieces := range cuts(sent) {
			if got := strings.Join(read(pieces...), "|"); got != want {
				t.Errorf("%q gave %q, want %q", pieces, got, want)
				break
			}
		}
	}
}

// cuts lists s cut in two at each byte, and then cut at all of them.
func cuts(s string) (ways [][]string) {
	var bytes []string
	for i := range len(s) {
		ways, bytes = append(ways, []string{s[:i], s[i:]}), append(bytes, s[i:i+1])
	}
	return append(ways, bytes)
}

func TestNoiseReadsTheSameHoweverItIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"\x1b", "\x1b[", "]", "O", "M", "<", "1", ";", ":", "u", "~", "\a", "\\", "A", "世", "\xe4", "\x1b[200~", "\x1b[201~", strings.Repeat("1", 130)}
	for range 3000 {
		var pieces []string
		for range random.IntN(12) {
			pieces = append(pieces, parts[random.IntN(len(parts))])
		}
		if cut, whole := read(pieces...), read(strings.Join(pieces, "")); !slices.Equal(cut, whole) {
			t.Fatalf("%q gave %q in pieces and %q whole", pieces, cut, whole)
		}
	}
}

func TestOnlyAnUnfinishedSequenceNeedsATimer(t *testing.T) {
	var decoder input.Decoder
	decoder.Feed([]byte("abc"))
	idle := decoder.Timeout()
	decoder.Feed([]byte("\x1b"))
	escape := decoder.Timeout()
	decoder.Feed([]byte("[200~a"))
	if paste := decoder.Timeout(); idle != 0 || escape <= 0 || paste <= escape {
		t.Errorf("the timeout is %v when idle, %v after esc and %v in a paste", idle, escape, paste)
	}
}

func TestWindowsKeys(t *testing.T) {
	var (
		keys input.WindowsKeys
		now  = time.Now()
		msgs []tea.Msg
	)
	for _, key := range []tea.KeyMsg{
		{Runes: []rune{0}}, {Runes: []rune{0xD83D}}, {Runes: []rune{0xDE00}}, {Runes: []rune{'@'}, Alt: true}, {Runes: []rune{'b'}, Alt: true},
	} {
		key.Type = tea.KeyRunes
		msgs = append(msgs, keys.Tidy(key, now))
	}
	enter := tea.KeyMsg{Type: tea.KeyEnter}
	msgs = append(msgs, keys.Tidy(enter, now), keys.Tidy(enter, now.Add(time.Second)))
	if got, want := describe(msgs), []string{"😀", "@", "alt+b", "alt+enter", "enter"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add("\x1b[200~a\x1b[201~\x1b[<0;1;1M\x1b]11;rgb:0/0/0\a\x1b[57414;2u", uint8(3))
	f.Add("\x1bOy\x1bO1;5A\x1b\x1b[A", uint8(2))
	f.Add("\x1bP1$r0m\x1b\\世\xff\x1b[Ma!!\x1b[27;5;106~", uint8(10))
	f.Fuzz(func(t *testing.T, sent string, at uint8) {
		cut := min(int(at), len(sent))
		if pieces, whole := read(sent[:cut], sent[cut:]), read(sent); !slices.Equal(pieces, whole) {
			t.Errorf("%q in pieces, %q whole", pieces, whole)
		}
		var decoder input.Decoder
		decoder.Feed([]byte(sent))
		decoder.Flush()
		if next := describe(decoder.Feed([]byte("\x03"))); !slices.Equal(next, []string{"ctrl+c"}) {
			t.Errorf("after a pause, ctrl+c reads as %q", next)
		}
	})
}

func TestNoSequenceEndsInATypedLetter(t *testing.T) {
	for _, start := range []string{"\x1bO", "\x1bO2", "\x1b[", "\x1b[1;5", "\x1b[?7", "\x1b[[", "\x1b\x1bO", "\x1b\x1b["} {
		for final := '@'; final <= '~'; final++ {
			if got := read(start + string(final)); slices.Contains(got, string(final)) {
				t.Errorf("%q gave %q", start+string(final), got)
			}
		}
	}
}

func BenchmarkPaste(b *testing.B) {
	for _, megabytes := range []int{1, 4} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			sent := []byte("\x1b[200~" + strings.Repeat("0123456\t89abcde\r", megabytes<<16) + "\x1b[201~")
			for b.Loop() {
				var decoder input.Decoder
				for piece := range slices.Chunk(sent, 4096) {
					decoder.Feed(piece)
				}
			}
		})
	}
}
