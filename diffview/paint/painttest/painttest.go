// Package painttest checks drawn screens in tests.
package painttest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
)

var update = flag.Bool("update", false, "write the golden screens instead of comparing them")

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Hostile is outside text that would steer a terminal or hide something, if it were not made safe.
const Hostile = "a\x1b[2Jb\x1b]0;title\ac\rd\u202ee\u200bf\xffg\th\u009bi\x00j"

// Text returns rendered rows without their styles or trailing spaces.
func Text(rows []string) string {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(strings.TrimRight(ansi.Strip(row), " ") + "\n")
	}
	return text.String()
}

// Golden compares the text of rows with testdata/NAME.txt.
func Golden(t *testing.T, name string, rows []string) {
	t.Helper()
	File(t, filepath.Join("testdata", name+".txt"), Text(rows))
}

// File compares text with a file's.
func File(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("the text differs from %s (-update rewrites it)\ngot:\n%s\nwant:\n%s", path, got, want)
	}
}

// Safe fails unless each row fits the width and holds nothing but text and colours.
func Safe(t *testing.T, rows []string, width int) {
	t.Helper()
	for y, row := range rows {
		if got := ansi.StringWidth(row); got > width {
			t.Fatalf("row %d takes %d of %d columns: %q", y, got, width, row)
		}
		if text := colours.ReplaceAllString(row, ""); text != paint.OneLine(text) {
			t.Fatalf("row %d is not safe to draw: %q", y, row)
		}
	}
}
