package digest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sayso/diffview/diff"
)

const (
	// minLikeness is the share of their text that two files must have in common to be one file renamed.
	minLikeness = 0.5
	// maxSharers is the most deleted files that a line may be in and still speak for one of them.
	maxSharers = 8
)

// match is a deleted file and a new one that may be the same.
type match struct {
	from, to int
	likeness float64
}

func (b *builder) findRenames() {
	var deleted, created []int
	for i, f := range b.files {
		switch {
		case f.Before.Exists == f.After.Exists:
		case f.Before.Exists:
			deleted = append(deleted, i)
		default:
			created = append(created, i)
		}
	}
	if len(deleted) == 0 || len(created) == 0 {
		return
	}
	taken := make([]bool, len(b.files))
	take := func(m match) bool {
		if taken[m.from] || taken[m.to] || !b.rename(m.from, m.to) {
			return false
		}
		taken[m.from], taken[m.to] = true, true
		return true
	}
	// Of files with the same content, the one that keeps its name is the likeliest. Empty files go by name alone.
	for _, named := range []bool{true, false} {
		key := func(i int, f diff.File) [2]string {
			if named || len(f.Data) == 0 {
				return [2]string{string(f.Data), path.Base(b.files[i].Path)}
			}
			return [2]string{string(f.Data)}
		}
		same := map[[2]string][]int{}
		for _, i := range deleted {
			k := key(i, b.files[i].Before)
			same[k] = append(same[k], i)
		}
		for _, i := range created {
			k := key(i, b.files[i].After)
			if len(same[k]) == 0 {
				continue
			}
			near := same[k][:min(len(same[k]), maxSharers)]
			slices.SortStableFunc(near, func(x, y int) int {
				return cmp.Compare(b.nearness(match{from: y, to: i}), b.nearness(match{from: x, to: i}))
			})
			if take(match{from: near[0], to: i}) {
				same[k] = same[k][1:]
			}
		}
		deleted = slices.DeleteFunc(deleted, func(i int) bool { return taken[i] })
		created = slices.DeleteFunc(created, func(i int) bool { return taken[i] })
	}
	for _, m := range b.similarFiles(deleted, created) {
		take(m)
	}
}

// similarFiles returns the pairs that have enough lines in common, by weight of text, the most alike first.
func (b *builder) similarFiles(deleted, created []int) []match {
	weights := make([]int, len(b.files))
	// distinct returns a file's lines, each once, and weighs the file.
	distinct := func(s *side) map[string]bool {
		lines := map[string]bool{}
		for _, line := range s.lines {
			if text := strings.TrimSpace(line.Text); !lines[text] {
				lines[text] = true
				weights[s.file] += weight(text)
			}
		}
		return lines
	}
	sharers := map[string][]int{}
	for _, i := range deleted {
		for text := range distinct(b.old[i]) {
			sharers[text] = append(sharers[text], i)
		}
	}
	var matches []match
	for _, to := range created {
		shared := map[int]int{}
		// A line that many files have, such as a licence, picks out none of them, but does not count against any.
		common := 0
		for text := range distinct(b.new[to]) {
			if len(sharers[text]) > maxSharers {
				common += weight(text)
				continue
			}
			for _, from := range sharers[text] {
				shared[from] += weight(text)
			}
		}
		for from, size := range shared {
			if likeness := float64(size) / float64(max(weights[from], weights[to], common+1)-common); likeness >= minLikeness {
				matches = append(matches, match{from, to, likeness})
			}
		}
	}
	slices.SortFunc(matches, func(x, y match) int {
		return cmp.Or(cmp.Compare(y.likeness, x.likeness), cmp.Compare(b.nearness(y), b.nearness(x)), cmp.Compare(x.to, y.to), cmp.Compare(x.from, y.from))
	})
	return matches
}

// weight lets a line count for more than a brace, but not for so much that renaming a type in every signature parts two files.
func weight(text string) int { return min(len(text), 20) }

// nearness counts the bytes with which the two paths both start, and both end.
func (b *builder) nearness(m match) int {
	head, tail := commonEnds(b.files[m.from].Path, b.files[m.to].Path)
	return head + tail
}

// fromTo words a way from one place to another. Where that is long, the folders that they share are said once, as git does.
func fromTo(from, to string) string {
	const long = 70
	head, _ := commonEnds(from, to)
	shared := strings.LastIndexByte(from[:head], '/') + 1
	if len(from)+len(to) <= long || shared == 0 {
		return from + " → " + to
	}
	return from[:shared] + "{" + from[shared:] + " → " + to[shared:] + "}"
}

// rename folds the lines that two files share. It reports false if they also differ in type or encoding.
func (b *builder) rename(from, to int) bool {
	source, target := b.files[from], b.files[to]
	if source.Before.IsLink() != target.After.IsLink() || source.Charset != target.Charset {
		return false
	}
	change := diff.Change{Before: source.Before, After: target.After, Charset: target.Charset}
	change.Before.Mode = change.After.Mode
	t := &transfer{from: b.old[from], to: b.new[to], Fold: &Fold{
		Kind:    Rename,
		Summary: fromTo(source.Path, target.Path) + " · renamed",
		Spans:   []Span{{from, diff.Hunk{OldEnd: len(source.Old)}}, {to, diff.Hunk{NewEnd: len(target.New)}}},
	}}
	if !change.Empty() {
		d := diff.Compare(change)
		if d.HasRest() || source.Before.IsLink() {
			return false
		}
		t.gaps = d.Hunks
	}
	if source.Before.Mode != target.After.Mode {
		t.Summary += fmt.Sprintf(" · mode %04o → %04o", source.Before.Mode.Perm(), target.After.Mode.Perm())
	}
	// The lines in the gaps stay free, for a move may have taken some of them elsewhere.
	hidden := Mark{t.Fold, true}
	var done diff.Hunk
	for _, gap := range append(slices.Clip(t.gaps), diff.Hunk{OldStart: len(source.Old)}) {
		for k := range gap.OldStart - done.OldEnd {
			t.from.mark(done.OldEnd+k, hidden)
			t.to.mark(done.NewEnd+k, hidden)
		}
		done = gap
	}
	b.Files[from].Rest, b.Files[to].Rest = hidden, hidden
	b.transfers = append(b.transfers, t)
	b.Folds = append(b.Folds, t.Fold)
	return true
}
