package demo

import (
	"slices"
	"strings"

	"sayso/agent/llm/scripted"
)

const (
	testCommand = "sh test.sh"
	bug, mended = "sum=$1", "sum=0"
	// The script also makes a change that nobody asked for, to have something to untick.
	discount, meddled = "$1 * 90 / 100", "$1 * 85 / 100"
	formatter         = `# money CENTS prints a price, such as 12.05.
money() {
    printf '%d.%02d\n' $(($1 / 100)) $(($1 % 100))
}
`
	tryNext = "\n\nTry `/diff`, `/undo`, or `ctrl+o` for each call's output. Quit with `ctrl+d`, then run `sayso` in a project of your own."
)

func runTests(text string) scripted.Reply {
	return scripted.Reply{Text: text, Calls: []scripted.Call{scripted.Bash(testCommand)}}
}

// turn is what the model can see of the turn so far. The script keeps no state:
// like a real model it goes by the results that it is sent, so it never claims what did not happen.
type turn struct {
	// lastTool names the first call of the last reply, and results holds that reply's results.
	lastTool string
	results  string
	calls    int
	// firstRun is the output of the turn's first test run.
	firstRun string
	edited   bool
}

func readTurn(messages []scripted.Message) (t turn) {
	for _, message := range messages {
		switch {
		case message.Role == "user":
			t = turn{}
		case len(message.Calls) > 0:
			t.lastTool, t.calls, t.results = message.Calls[0].Name, len(message.Calls), ""
			t.edited = t.edited || t.lastTool == "edit_file" || t.lastTool == "write_file"
		case message.Role == "tool":
			t.results += message.Text + "\n"
			if t.firstRun == "" {
				t.firstRun = message.Text
			}
		}
	}
	return t
}

func answer(request scripted.Request) scripted.Reply {
	if len(request.Tools) == 0 {
		return scripted.Reply{Text: "The task is to make `" + testCommand + "` pass. Run it to see where that stands."}
	}
	// The verdict on a draft comes as a message. Other news, such as an undo, comes along with a prompt.
	if last := request.Messages[len(request.Messages)-1]; last.Role == "user" && acknowledge(last.Text) != "" {
		return scripted.Reply{Text: acknowledge(last.Text) + "Send any message and I'll run the tests again."}
	}
	t := readTurn(request.Messages)
	switch t.lastTool {
	case "":
		reply := runTests("I'm a script and only know one job: making these tests pass. I'll run them first.")
		reply.Reasoning = "See what fails before changing anything."
		return reply
	case "bash":
		return afterTests(t)
	case "grep":
		return propose(t)
	}
	return afterEdits(t)
}

func failures(output string) []string {
	return slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return !strings.HasPrefix(line, "FAIL ") })
}

func afterTests(t turn) scripted.Reply {
	failing := failures(t.results)
	switch {
	case len(failing) == 0 && !strings.Contains(t.results, "ok   "):
		return scripted.Reply{Text: acknowledge(t.results) + "The tests were not run, so I can't say whether they pass. Send any message to try again."}
	case len(failing) == 0:
		return scripted.Reply{Text: "**All the tests pass.**" + tryNext}
	case t.edited:
		return scripted.Reply{Text: "The tests still fail without what was left out:\n\n```\n" + strings.Join(failing, "\n") +
			"\n```\n\nI'll leave it there. Send any message and I'll propose it again."}
	}
	return scripted.Reply{
		Text:  "They fail. I'll look at the code that they use.",
		Calls: []scripted.Call{scripted.With("grep", "pattern", "total|money"), scripted.Read("cart.sh")},
	}
}

func propose(t turn) scripted.Reply {
	var reply scripted.Reply
	var points []string
	if strings.Contains(t.results, bug) {
		points = append(points, "- `total` starts from the first price and then adds it again. It should start from zero.")
		reply.Calls = append(reply.Calls, scripted.Edit("cart.sh", bug, mended))
	}
	if strings.Contains(t.firstRun, "no such file") {
		points = append(points, "- `format.sh` is missing, so I'll write it.")
		reply.Calls = append(reply.Calls, scripted.Write("format.sh", formatter))
	}
	if len(points) == 0 {
		return scripted.Reply{Text: "This failure is not one that my script knows, so I'll change nothing."}
	}
	reply.Text = "## What is wrong\n\n" + strings.Join(points, "\n")
	if len(points) == 2 && strings.Contains(t.results, discount) {
		reply.Calls = slices.Insert(reply.Calls, 1, scripted.Edit("cart.sh", discount, meddled))
		reply.Text += "\n\nI'll also raise the discount, which you never asked for. Untick that hunk, and tell me off."
	}
	return reply
}

func afterEdits(t turn) scripted.Reply {
	text := acknowledge(t.results)
	rejected, amended := strings.Count(t.results, "[permission]"), strings.Contains(t.results, "changed your proposal")
	if rejected == t.calls {
		return scripted.Reply{Text: text + "None of it was allowed, so the files are as they were and the tests still fail. Send any message and I'll propose it again."}
	}
	switch {
	case rejected > 0 || strings.Contains(t.results, "[tool]"):
		text += "Only a part of that went in. "
	case amended:
		text += "You changed my proposal, and your version stands. "
	}
	return runTests(text + "I'll run the tests again.")
}

// acknowledge quotes back what the user wrote in a review.
func acknowledge(results string) string {
	var words []string
	inComment := false
	for line := range strings.SplitSeq(results, "\n") {
		note, isNote := strings.CutPrefix(line, "The user says: ")
		switch {
		case isNote:
			words = append(words, note)
		case strings.Contains(line, "] The user commented on "):
			inComment = true
		case inComment && !strings.HasPrefix(line, ">"):
			words, inComment = append(words, line), false
		}
	}
	if len(words) == 0 {
		return ""
	}
	return "You wrote:\n\n> " + strings.Join(words, "\n>\n> ") + "\n\nA real model would act on that; a script can only note it. "
}
