package demo

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sayso/agent/llm/scripted"
)

const (
	testCommand = "sh test.sh"
	bug         = "sum=$1"
	fix         = "sum=0"
	// The script also makes a mechanical change, to have something to fold, and hides in it one that nobody asked for.
	echo      = "echo "
	printf    = `printf '%s\n' `
	discount  = "$(($1 * 90 / 100))"
	meddled   = "$(($1 * 85 / 100))"
	formatter = `# money CENTS prints a price, such as 12.05.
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
	// firstRun is the output of the turn's first test run, and source what it has read of the code.
	firstRun, source string
	// rounds counts the replies that edited.
	rounds int
}

func readTurn(messages []scripted.Message) (t turn) {
	for _, message := range messages {
		switch {
		case message.Role == "user":
			t = turn{}
		case len(message.Calls) > 0:
			t.lastTool = message.Calls[0].Name
			t.calls = len(message.Calls)
			t.results = ""
			if t.lastTool == "edit_file" || t.lastTool == "write_file" {
				t.rounds++
			}
		case message.Role == "tool":
			t.results += message.Text + "\n"
			if t.lastTool == "grep" {
				t.source = t.results
			}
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
	messages := withoutEvidence(request.Messages)
	if last := messages[len(messages)-1]; last.Role == "user" {
		if reply, ok := afterReview(last.Text, isMeddled(messages)); ok {
			return reply
		}
	}
	t := readTurn(messages)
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

// withoutEvidence leaves out what the checks found in a review of edits. It follows their results, and starts no new turn.
func withoutEvidence(messages []scripted.Message) (kept []scripted.Message) {
	for i, message := range messages {
		afterResult := i > 0 && messages[i-1].Role == "tool"
		if !afterResult || !strings.HasPrefix(message.Text, "[sayso] During the review") {
			kept = append(kept, message)
		}
	}
	return kept
}

// isMeddled reports whether the script's last edit of the discount was the one that nobody asked for.
func isMeddled(messages []scripted.Message) (is bool) {
	for _, message := range messages {
		for _, call := range message.Calls {
			var edit struct {
				New string `json:"new_string"`
			}
			if json.Unmarshal([]byte(call.Arguments), &edit) == nil && strings.Contains(edit.New, "/ 100))") {
				is = strings.Contains(edit.New, meddled)
			}
		}
	}
	return is
}

// afterReview answers what comes from a review as a message: a question, a failed check, or the verdict on a draft.
func afterReview(message string, isMeddled bool) (reply scripted.Reply, ok bool) {
	var putBack []scripted.Call
	if isMeddled {
		putBack = append(putBack, scripted.Edit("cart.sh", meddled, discount))
	}
	switch answers := answerComments(message); {
	case strings.Contains(message, "still reviewing"):
		return scripted.Saying("A real model would answer here, from the whole conversation. A script can only say that it changed the discount unasked."), true
	case answers != "" && strings.Contains(message, "applied nothing yet"):
		return scripted.Reply{Text: answers, Calls: putBack}, true
	case acknowledge(message) != "":
		return scripted.Saying(acknowledge(message) + "Send any message and I'll run the tests again."), true
	case isMeddled && strings.Contains(message, "members must pay"):
		return scripted.Reply{Text: "The check caught me changing the discount. I'll put it back.", Calls: putBack}, true
	}
	return reply, false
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
	case t.rounds > 0:
		return scripted.Reply{Text: "The tests still fail without what was left out:\n\n```\n" + strings.Join(failing, "\n") +
			"\n```\n\nI'll leave it there. Send any message and I'll propose it again."}
	}
	return scripted.Reply{
		Text:  "They fail. I'll look at the code that they use.",
		Calls: []scripted.Call{scripted.With("grep", "pattern", "total|money"), scripted.Read("cart.sh")},
	}
}

// echoed holds what the cart prints with echo, but for the discount.
var echoed = []string{`"$sum"`, `"$#"`, "0", "495"}

// edits returns the calls that fix what the turn has seen, with this in place of the discount.
func edits(t turn, newDiscount string) (calls []scripted.Call, points []string) {
	if strings.Contains(t.source, bug) {
		points = append(points, "- `total` starts from the first price and then adds it again. It should start from zero.")
		calls = append(calls, scripted.Edit("cart.sh", bug, fix))
	}
	missing := strings.Contains(t.firstRun, "no such file")
	if len(calls) > 0 && missing && strings.Contains(t.source, echo+discount) {
		for _, value := range echoed {
			if strings.Contains(t.source, echo+value) {
				calls = append(calls, scripted.Edit("cart.sh", echo+value, printf+value))
			}
		}
		calls = append(calls, scripted.Edit("cart.sh", echo+discount, printf+newDiscount))
		points = append(points, "- `echo` is not portable, so I'll use `printf` throughout.")
	}
	if missing {
		points = append(points, "- `format.sh` is missing, so I'll write it.")
		calls = append(calls, scripted.Write("format.sh", formatter))
	}
	return calls, points
}

func propose(t turn) scripted.Reply {
	calls, points := edits(t, meddled)
	if len(calls) == 0 {
		return scripted.Reply{Text: "This failure is not one that my script knows, so I'll change nothing."}
	}
	return scripted.Reply{Text: "## What is wrong\n\n" + strings.Join(points, "\n"), Calls: calls}
}

var commentMark = regexp.MustCompile(`(\[c\d+\]) The user commented`)

// answerComments has the one answer that the script knows for each comment in a text.
func answerComments(text string) (answers string) {
	for _, match := range commentMark.FindAllStringSubmatch(text, -1) {
		answers += match[1] + " A script has one answer: the discount is back at 90%.\n\n"
	}
	return answers
}

func afterEdits(t turn) scripted.Reply {
	if answers := answerComments(t.results); answers != "" && strings.Contains(t.results, "The user sent back") && t.rounds == 1 {
		calls, _ := edits(t, discount)
		return scripted.Reply{Text: answers + "Here is all of it again.", Calls: calls}
	}
	text := acknowledge(t.results)
	rejected := strings.Count(t.results, "[permission]")
	amended := strings.Contains(t.results, "changed your proposal")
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
			words = append(words, line)
			inComment = false
		}
	}
	if len(words) == 0 {
		return ""
	}
	return "You wrote:\n\n> " + strings.Join(words, "\n>\n> ") + "\n\nA real model would act on that; a script can only note it. "
}
