package digest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

var (
	token   = regexp.MustCompile(`(?:\d\.\d|\w|[^\x00-\x7f])+|[ \t]+|[-+*/%&|^<>=!~?:]+|.`)
	shifted = regexp.MustCompile(`^(in|out)dented by (\d+) (tab|space)`)
	// notSpace matches a string, or a character other than a space.
	notSpace = regexp.MustCompile(`"[^"]*"|\S`)
)

// replay does to a line what a row says. It reads only the row's words, and shares no code with the folds.
func replay(row []string, line diff.Line) diff.Line {
	for _, part := range row {
		from, to, isSubstitution := strings.Cut(part, " → ")
		switch m := shifted.FindStringSubmatch(part); {
		case strings.HasPrefix(part, "line ends "):
			ends := map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"}
			line.End = strings.Replace(line.End, ends[strings.TrimPrefix(from, "line ends ")], ends[to], 1)
		case m != nil && strings.TrimSpace(line.Text) != "":
			n, _ := strconv.Atoi(m[2])
			indent := strings.Repeat(map[string]string{"tab": "\t", "space": " "}[m[3]], n)
			if m[1] == "in" {
				line.Text = indent + line.Text
			} else {
				line.Text = strings.TrimPrefix(line.Text, indent)
			}
		case isSubstitution && !strings.HasPrefix(part, "mode "):
			old, rest := token.FindAllString(unquote(from), -1), token.FindAllString(line.Text, -1)
			for line.Text = ""; len(rest) > 0; {
				if len(rest) >= len(old) && slices.Equal(rest[:len(old)], old) {
					line.Text += unquote(to)
					rest = rest[len(old):]
				} else {
					line.Text += rest[0]
					rest = rest[1:]
				}
			}
		}
	}
	return line
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return plain
	}
	return text
}

// checkRow replays a row on the old lines that it hides, and expects the new ones. It returns how many lines that is.
func checkRow(t *testing.T, d *Digest, fold *Fold) (hidden int) {
	t.Helper()
	row := strings.Split(fold.Summary, " · ")
	spacing := slices.Contains(row, "and spacing") || row[0] == "spacing only"
	if fold.Kind != Repeat {
		row = row[1:]
	}
	var got, want []string
	add := func(lines *[]string, path string, line diff.Line) {
		hidden++
		if !spacing {
			*lines = append(*lines, line.Text+line.End)
		} else if code := strings.Join(notSpace.FindAllString(line.Text, -1), ""); code != "" {
			if strings.HasSuffix(path, ".py") {
				code = line.Text[:len(line.Text)-len(strings.TrimLeft(line.Text, " \t"))] + code
			}
			*lines = append(*lines, code+line.End)
		}
	}
	for _, span := range fold.Spans {
		f, marks := d.files[span.File], d.Files[span.File]
		for i := span.OldStart; i < span.OldEnd; i++ {
			if marks.Old[i] == (Mark{fold, true}) {
				add(&got, f.Path, replay(row, f.Old[i]))
			}
		}
		for j := span.NewStart; j < span.NewEnd; j++ {
			if marks.New[j] == (Mark{fold, true}) {
				add(&want, f.Path, f.New[j])
			}
		}
	}
	if fold.Kind != Generated && !slices.Equal(got, want) {
		t.Fatalf("%s\ngives %q\nhides %q", fold.Summary, got, want)
	}
	return hidden
}

// checkRows checks every row, and that each changed line either shows or is hidden by one.
func checkRows(t *testing.T, d *Digest) {
	t.Helper()
	total, shown := 0, 0
	for _, fold := range d.Folds {
		total += checkRow(t, d, fold)
	}
	for i, f := range d.files {
		all := f.All()
		for line, m := range slices.Concat(d.Files[i].Old, d.Files[i].New) {
			if isChanged := line < len(all.Old) && all.Old[line] || line >= len(all.Old) && all.New[line-len(all.Old)]; isChanged && !m.Hidden {
				shown++
			}
		}
	}
	o, listed := d.Outline(), 0
	for _, item := range o.Items {
		listed += item.Lines
	}
	if total+shown != o.ChangedLines || listed != o.ChangedLines || o.ToRead != shown+len(d.Folds) {
		t.Fatalf("%d lines hidden, %d shown and %d listed, in %+v", total, shown, listed, o)
	}
}

// project is some files, each a list of functions, each a list of lines.
type project map[string][][]string

func randomProject(r *rand.Rand, files, functions int) project {
	p, serial := project{}, 0
	for i := range files {
		name := fmt.Sprintf("p%d/f%d%s", i%3, i, []string{".go", ".go", ".py", ".txt"}[r.IntN(4)])
		for range functions {
			serial++
			lines := []string{fmt.Sprintf("func handler%d(order Order) {", serial)}
			for range 3 + r.IntN(8) {
				serial++
				line := []string{"\tsum# := Total(order, #) + 1", "\tlog(\"step # of Total\", order)", "\tif count# < limit { return }", "\tsend(order, Total, item#)", "\treturn err"}[r.IntN(5)]
				lines = append(lines, strings.ReplaceAll(line, "#", strconv.Itoa(serial)))
			}
			p[name] = append(p[name], append(lines, "}", ""))
		}
	}
	return p
}

func (p project) names() []string {
	var names []string
	for name := range p {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

func (p project) texts() map[string]string {
	texts := map[string]string{}
	for name, functions := range p {
		texts[name] = strings.Join(slices.Concat(functions...), "\n") + "\n"
	}
	return texts
}

func rewrite(functions [][]string, change func(string) string) {
	for _, lines := range functions {
		for i := range lines {
			lines[i] = change(lines[i])
		}
	}
}

// refactor makes one mechanical change.
func (p project) refactor(r *rand.Rand, kind int) {
	names := p.names()
	name, other := names[r.IntN(len(names))], names[r.IntN(len(names))]
	switch kind {
	case 0, 1:
		for _, functions := range p {
			rewrite(functions, []*strings.Replacer{strings.NewReplacer("Total", "Sum"), strings.NewReplacer("send(", "send(ctx, ")}[kind].Replace)
		}
	case 2:
		p["moved/"+name] = p[name]
		delete(p, name)
	case 3, 4:
		if len(p[name]) > 1 {
			function := p[name][0]
			p[name] = p[name][1:]
			if kind == 4 {
				rewrite([][]string{function[:len(function)-1]}, func(line string) string { return "\t" + line })
			}
			p[other] = append(p[other], function)
		}
	case 5:
		rewrite(p[name], strings.NewReplacer(", ", ",  ", "\t", "    ").Replace)
	}
}

const refactorings = 6

func compareAll(before, after map[string]string) []File {
	all := project{}
	for _, texts := range []map[string]string{before, after} {
		for name := range texts {
			all[name] = nil
		}
	}
	var files []File
	for _, name := range all.names() {
		old, had := before[name]
		text, has := after[name]
		if !had {
			old = absent
		}
		if !has {
			text = absent
		}
		if old != text {
			files = append(files, changed(name, old, text))
		}
	}
	return files
}

// plant changes one token of a line, and returns the line.
func (p project) plant(r *rand.Rand) (name, line string) {
	name = p.names()[r.IntN(len(p))]
	lines := p[name][r.IntN(len(p[name]))]
	at := r.IntN(len(lines) - 2)
	tokens := token.FindAllString(lines[at], -1)
	i := r.IntN(len(tokens))
	switch inString := strings.Count(strings.Join(tokens[:i], ""), `"`) == 1; {
	case strings.TrimSpace(tokens[i]) != "":
		tokens[i] = []string{"-", tokens[i] + "x", "!" + tokens[i], "0"}[r.IntN(4)]
	case inString || i == 0 && !strings.HasSuffix(name, ".go"):
		tokens[i] += " "
	default:
		tokens[i] += "not "
	}
	lines[at] = strings.Join(tokens, "")
	return name, lines[at]
}

func TestAFoldHidesNothingThatItsRowDoesNotSay(t *testing.T) {
	kinds := map[Kind]int{}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		p := randomProject(r, 4, 3)
		before := p.texts()
		for range 1 + r.IntN(4) {
			p.refactor(r, r.IntN(refactorings))
		}
		name, planted := p.plant(r)
		files := compareAll(before, p.texts())
		d := New(files)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			checkRows(t, d)
			i := slices.IndexFunc(files, func(f File) bool { return f.Path == name })
			j := slices.IndexFunc(files[i].New, func(line diff.Line) bool { return line.Text == planted })
			if m := d.Files[i].New[j]; m.Hidden {
				t.Errorf("%q is hidden by %s", planted, m.Fold.Summary)
			}
		})
		for _, fold := range d.Folds {
			kinds[fold.Kind]++
		}
	}
	for _, kind := range []Kind{Rename, Move, Repeat, Spacing} {
		if kinds[kind] < 20 {
			t.Errorf("only %d folds of kind %s were tested", kinds[kind], kind)
		}
	}
}

func FuzzRowsHold(f *testing.F) {
	f.Add("a(x)\nb(x)\nc(x, x)\n", "a(y)\nb(y)\nc(y, x)\n")
	f.Add(discount, indented(discount, "\t"))
	f.Fuzz(func(t *testing.T, before, after string) {
		// The test's own tokens know only plain text.
		if strings.ContainsFunc(before+after, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' || r == '.' }) {
			t.Skip()
		}
		New([]File{changed("a.js", before, after), changed("b.rs", before, after)})
		checkRows(t, New([]File{changed("a", before, after), changed("b", after, absent), changed("c", absent, before)}))
	})
}

// BenchmarkNew times the digest of files that have been compared, as each review's are.
func BenchmarkNew(b *testing.B) {
	for _, files := range []int{78, 740} {
		r := rand.New(rand.NewPCG(1, 1))
		p := randomProject(r, files, 12)
		before := p.texts()
		p.refactor(r, 0)
		for range files {
			p.refactor(r, 2+r.IntN(refactorings-2))
		}
		after := p.texts()
		b.Run(fmt.Sprint(New(compareAll(before, after)).Outline().ChangedLines, " lines"), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				compared := compareAll(before, after)
				b.StartTimer()
				New(compared)
			}
		})
	}
}
