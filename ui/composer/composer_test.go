package composer_test

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/ui/composer"
	"sayso/ui/keymap"
	"sayso/ui/terminal/input"
)

const (
	up, down, left = "\x1b[A", "\x1b[B", "\x1b[D"
	esc, backspace = "\x1b[27u", "\x7f"
	ctrlA, ctrlR   = "\x01", "\x12"
	ctrlU, ctrlY   = "\x15", "\x19"
)

func pasted(text string) string { return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd }

// user drives a composer with what a terminal sends, and runs its commands at once unless they are held.
type user struct {
	*composer.Composer
	sent []composer.Submission
	hold bool
	held []tea.Cmd
}

func newUser(o composer.Options) *user {
	return &user{Composer: composer.New(paint.NewTheme(true, paint.TrueColour), &keymap.Default().Conversation, o)}
}

func projectUser() *user {
	return newUser(composer.Options{
		Commands: []composer.Command{
			{Name: "model", Arguments: "[NAME]", Description: "Choose a model"},
			{Name: "mode", Arguments: "[MODE]", Description: "Change the mode"},
			{Name: "find", Arguments: "TEXT", Description: "Search"},
		},
		History: func() []string { return []string{"oldest", "two\nlines", "newest"} },
		Files:   func() []string { return []string{"shop/cart.go", "docs/my notes.md", ".env", "main.go"} },
	})
}

func (u *user) send(sent string) *user {
	for _, msg := range new(input.Decoder).Feed([]byte(sent)) {
		u.deliver(msg)
	}
	return u
}

func (u *user) deliver(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		u.held = append(u.held, batch...)
	}
	outcome, cmd := u.Update(msg)
	if outcome.Submit != nil {
		u.sent = append(u.sent, *outcome.Submit)
	}
	if cmd != nil {
		u.held = append(u.held, cmd)
	}
	if !u.hold {
		u.release()
	}
}

func (u *user) release() {
	held := u.held
	u.hold, u.held = false, nil
	for _, cmd := range held {
		u.deliver(cmd())
	}
}

func plain(rows []string) string {
	rows = slices.Clone(rows)
	for i, row := range rows {
		rows[i] = strings.TrimRight(ansi.Strip(row), " ")
	}
	return strings.Join(rows, "\n")
}

func (u *user) wantText(t *testing.T, want string) {
	t.Helper()
	if got := u.Text(); got != want {
		t.Errorf("the text is %.80q, want %.80q", got, want)
	}
}

func TestSubmissions(t *testing.T) {
	type submission = composer.Submission
	long := strings.Repeat("@x\n", 20)
	for sent, want := range map[string]submission{
		"hello ":                       {Text: "hello"},
		"a\x1b[13;2ub\x1b\rc\nd\\\re":  {Text: "a\nb\nc\nd\ne"},
		pasted("\ta\r\n\tb\rc"):        {Text: "\ta\n\tb\nc"},
		"!ls @x":                       {Text: "!ls @x", Shell: "ls @x"},
		" !not a command":              {Text: " !not a command"},
		"/Find  two words":             {Text: "/Find  two words", Command: "find", Arguments: "two words"},
		"/mode":                        {Text: "/mode", Command: "mode"},
		"/mdl":                         {Text: "/model", Command: "model"},
		"/fi\rx":                       {Text: "/find x", Command: "find", Arguments: "x"},
		"/nope":                        {Text: "/nope", Command: "nope"},
		"/etc/hosts is wrong":          {Text: "/etc/hosts is wrong"},
		"/main.go":                     {Text: "/main.go"},
		"see @main.go":                 {Text: "see @main.go", Mentions: []string{"main.go"}},
		"@main.go:10-20":               {Text: "@main.go:10-20", Mentions: []string{"main.go:10-20"}},
		"@cart:3\r":                    {Text: "@shop/cart.go:3", Mentions: []string{"shop/cart.go:3"}},
		"@notes\t" + backspace + ":4":  {Text: `@"docs/my notes.md":4`, Mentions: []string{"docs/my notes.md:4"}},
		"me@x.org (@a.go), @a.go. @ z": {Text: "me@x.org (@a.go), @a.go. @ z", Mentions: []string{"a.go"}},
		"看@a.go，好":                     {Text: "看@a.go，好", Mentions: []string{"a.go"}},
		pasted("!" + long):             {Text: "!" + long},
		"/find " + pasted(long):        {Text: "/find " + long, Command: "find", Arguments: long},
		pasted(long) + "\U00108000":    {Text: long + "\U00108000"},
	} {
		u := projectUser().send(sent + "\r")
		if len(u.sent) != 1 || !reflect.DeepEqual(u.sent[0], want) || !u.Empty() {
			t.Errorf("%q sent %+q, want %+q", sent, u.sent, want)
		}
	}
}

func TestWhatNeverSends(t *testing.T) {
	for _, sent := range []string{"\r", " \n\r", "!\r", pasted("one\rtwo\rthree\r"), pasted("\r"), pasted("enter"), "@car\r", ctrlR + "zzz\r"} {
		if u := projectUser().send(sent); len(u.sent) > 0 {
			t.Errorf("%q sent %+q", sent, u.sent)
		}
	}
}

func TestALargePasteFolds(t *testing.T) {
	const line = "\tfourteen bytes"
	text := strings.Repeat(line+"\n", 1<<16)
	u := projectUser().send("a " + pasted(strings.Repeat(line+"\r\n", 1<<16)) + " b")
	if got, want := plain(u.View(5)), "> a [pasted 65536 lines, 1049 KB · tab opens] b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	u.send(left+left+backspace).wantText(t, "a  b")

	u = projectUser().send(pasted(text) + ctrlU + ctrlY + "\r" + up)
	if len(u.sent) != 1 || u.sent[0].Text != text || len(u.View(5)) != 1 {
		t.Error("the paste was not sent whole, or did not come back folded")
	}
	u.send("\t").wantText(t, text)
	if got := plain(u.View(3)); got != "↑     fourteen bytes\n      fourteen bytes\n" {
		t.Errorf("opened:\n%s", got)
	}
}

func TestHistory(t *testing.T) {
	u := projectUser().send("draft")
	for _, step := range []struct{ sent, want string }{
		{up, "newest"}, {up, "two\nlines"}, {up, "oldest"}, {up, "oldest"}, {down, "two\nlines"},
		{"!" + up, "two\nlines!"}, // once edited, up moves within the text
		{up + down, "two\nlines!"}, {down + down, "draft"}, {down, "draft"},
		{up + "\r" + up, "newest"}, {up, "draft"},
	} {
		u.send(step.sent).wantText(t, step.want)
	}
}

func TestClearedAndReplacedTextComesBack(t *testing.T) {
	u := projectUser().send("cleared")
	u.Clear()
	u.send("replaced").SetText("new")
	u.send(up).wantText(t, "replaced")
	u.send(up).wantText(t, "cleared")
}

func TestHistoryThatLoadsLate(t *testing.T) {
	u := projectUser()
	u.hold = true
	u.send(up + up).release()
	u.wantText(t, "two\nlines")

	u = projectUser()
	u.hold = true
	u.send(up + "typed").release()
	u.wantText(t, "typed")
}

func TestHistorySearch(t *testing.T) {
	u := projectUser().send(ctrlR + "est")
	if got := plain(u.Popup(5)); got != "▸ newest\n  oldest" {
		t.Errorf("the pop-up:\n%s", got)
	}
	u.send(ctrlR+"\r").wantText(t, "oldest")
}

func TestDroppedImagesBecomeMentions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths are Unix's")
	}
	for _, c := range []struct{ typed, pasted, want string }{
		{"see", `'/tmp/my shot.png' `, `see @"/tmp/my shot.png" `},
		{"", `/tmp/my\ shot.PNG "/b.jpg"`, `@"/tmp/my shot.PNG" @/b.jpg `},
		{"", `'/tmp/it'\''s.png'`, `@/tmp/it's.png `},
		{"@", "file:///tmp/a%20b.png\n", `@"/tmp/a b.png" `},
		{"!open ", "/tmp/a.png", "!open /tmp/a.png"},
		{"", "/usr/bin/convert /tmp/a.png", "/usr/bin/convert /tmp/a.png"},
		{"", "logo.png", "logo.png"},
	} {
		newUser(composer.Options{}).send(c.typed+"\x1b[200~"+c.pasted+"\x1b[201~").wantText(t, c.want)
	}
}
