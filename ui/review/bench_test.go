package review_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/ui/review"
)

// program returns Go source in which every nth line takes the variant.
func program(lines, nth int, variant string) string {
	var b strings.Builder
	for i := range lines {
		word := "total"
		if i%nth == nth/2 {
			word = strings.ReplaceAll(variant, "#", fmt.Sprint(i))
		}
		switch i % 20 {
		case 0:
			fmt.Fprintf(&b, "func %sStep%d(items []Item) error {\n", word, i)
		case 19:
			fmt.Fprintf(&b, "} // %s %d\n", word, i)
		default:
			fmt.Fprintf(&b, "\t%s += price(items[%d], \"each\") // a remark\n", word, i)
		}
	}
	return b.String()
}

func largeReviews(b *testing.B, run func(*testing.B, event.Review)) {
	// A # in the variant makes each change unlike the others, so that none is folded.
	change := func(path string, lines, nth int, variant string) event.ReviewFile {
		return changed(path, program(lines, nth, "total"), program(lines, nth, variant))
	}
	many, renamed := edits(), edits()
	for i := range 500 {
		path := fmt.Sprintf("pkg/file%d.go", i)
		many.Files = append(many.Files, change(path, 200, 50, fmt.Sprint("sum#of", i)))
		renamed.Files = append(renamed.Files, change(path, 200, 50, "sum"))
	}
	b.Run("200hunks", func(b *testing.B) { run(b, edits(change("big.go", 10_000, 50, "sum#"))) })
	b.Run("rewrite", func(b *testing.B) { run(b, edits(change("huge.go", 100_000, 1, "sum#"))) })
	b.Run("500files", func(b *testing.B) { run(b, many) })
	b.Run("500folded", func(b *testing.B) { run(b, renamed) })
}

// BenchmarkFirstFrame includes the work done in the Cmd. The screen is held only for blocked-ms.
func BenchmarkFirstFrame(b *testing.B) {
	options := usual(review.Options{})
	largeReviews(b, func(b *testing.B, r event.Review) {
		var blocked float64
		for b.Loop() {
			pane, load := review.New(r, options)
			pane.SetSize(160, 45)
			msg := load()
			start := b.Elapsed()
			pane.Update(msg)
			pane.View()
			blocked += (b.Elapsed() - start).Seconds()
		}
		b.ReportMetric(1000*blocked/float64(b.N), "blocked-ms")
	})
}

// BenchmarkRounds opens 500 files with 2,000 hunks for the first time, and again with one hunk changed in some or all of them.
func BenchmarkRounds(b *testing.B) {
	proposal := func(file, try int) diff.File {
		lines := strings.SplitAfter(program(200, 50, "total"), "\n")
		for hunk := range 4 {
			lines[hunk*50+25] = fmt.Sprintf("\tapply%d(rule%d, %d)\n", file, hunk*500+file, try*(hunk/3))
		}
		return text(strings.Join(lines, ""))
	}
	for _, revised := range []int{0, 50, 500} {
		r := edits()
		for i := range 500 {
			f := changed(fmt.Sprintf("pkg/file%d.go", i), program(200, 50, "total"), "")
			f.Change.After = proposal(i, 1)
			if revised > 0 {
				f.Earlier = new(proposal(i, 1))
				f.Seen = f.Earlier
			}
			if i < revised {
				f.Change.After = proposal(i, 2)
				d := diff.Compare(f.Change)
				seen := d.All()
				seen.Set(d.Hunks[3], false)
				f.Seen = new(d.Pick(seen))
			}
			r.Files = append(r.Files, f)
		}
		b.Run(fmt.Sprintf("revised=%d", revised), func(b *testing.B) {
			options := usual(review.Options{})
			for b.Loop() {
				pane, load := review.New(r, options)
				pane.SetSize(160, 45)
				pane.Update(load())
				pane.View()
			}
		})
	}
}

// BenchmarkKey measures one key and its frame. Colouring is left out, as it runs in Cmds.
func BenchmarkKey(b *testing.B) {
	largeReviews(b, func(b *testing.B, r event.Review) {
		u := open(b, r, 160, 45)
		for _, keys := range []string{"j", "pgdown", "]", "tab", "G g", "space", "X", "s", "Z", "+ -", "/ z esc"} {
			b.Run(strings.NewReplacer(" ", ",", "/", "search").Replace(keys), func(b *testing.B) {
				u.press("g " + keys)
				names := strings.Fields(keys)
				for i := 0; b.Loop(); i++ {
					if i%150 == 149 {
						u.pane.Update(keyNamed("home")) // so that moving keys always have somewhere to go
					}
					u.pane.Update(keyNamed(names[i%len(names)]))
					u.pane.View()
				}
			})
		}
	})
}
