package label_test

import (
	"testing"
	"time"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

func TestShortForms(t *testing.T) {
	theme := paint.NewTheme(true, paint.NoColour)
	script := event.FileChange{Before: event.Stored{Hash: "a", Mode: 0o644}, After: event.Stored{Hash: "b", Mode: 0o755}, Added: 2}
	for want, got := range map[string]string{
		"4ms":           label.Duration(4 * time.Millisecond),
		"9.9s":          label.Duration(9999 * time.Millisecond),
		"59s":           label.Duration(59999 * time.Millisecond),
		"3m05s":         label.Duration(185 * time.Second),
		"2h01m":         label.Duration(121 * time.Minute),
		"999":           label.Tokens(999),
		"4.4k":          label.Tokens(4400),
		"100k":          label.Tokens(99_999),
		"1.0M":          label.Tokens(999_999),
		"$0.0012":       label.Cost(0.00123),
		"$1.50":         label.Cost(1.5),
		"a +2 mode 755": "a" + label.Extent(theme, script).Text(),
		"…/cart.go":     label.Path(theme, "shop/internal/cart.go", 9).Text(),
		"…語.go":         label.Path(theme, "日本語.go", 7).Text(),
		"a^Jb":          label.Path(theme, "a\nb", 9).Text(),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
