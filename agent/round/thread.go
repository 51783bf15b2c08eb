package round

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sayso/agent/event"
)

// Send returns the comments that go to the model now, and the files with those marked as sent. Comments that are
// new get the numbers after last. With again, every open comment goes, and else only those with something new.
func Send(files []File, last int, again bool) (marked []File, sent []event.Note) {
	marked = slices.Clone(files)
	for i, f := range marked {
		marked[i].Notes = mapNotes(f.Notes, func(note event.Note) event.Note {
			if !note.Unsent() && (!again || !note.Open()) {
				return note
			}
			if note.Number == 0 {
				last++
				note.Number = last
			}
			note.Changed = false
			sent = append(sent, note)
			return withRepliesSent(note)
		})
	}
	return marked, sent
}

// SendQuestions returns the answered questions that are not yet in the model's history, and the files with those marked as sent.
func SendQuestions(files []File) (marked []File, sent []event.Note) {
	unsent := func(reply event.Reply) bool { return reply.Model && !reply.Sent && reply.Text != "" }
	marked = slices.Clone(files)
	for i, f := range marked {
		marked[i].Notes = mapNotes(f.Notes, func(note event.Note) event.Note {
			if note.Kind != event.Question || !slices.ContainsFunc(note.Replies, unsent) {
				return note
			}
			sent = append(sent, note)
			return withRepliesSent(note)
		})
	}
	return marked, sent
}

func withRepliesSent(note event.Note) event.Note {
	note.Replies = slices.Clone(note.Replies)
	for i := range note.Replies {
		note.Replies[i].Sent = true
	}
	return note
}

// answers returns the paragraphs of a reply that start with marks such as [c1], by the marks' numbers.
// Models often dress a mark as a list item or in bold, and put one answer on each line.
func answers(reply string) map[int]string {
	if !strings.Contains(reply, "[c") {
		return nil
	}
	marks := regexp.MustCompile(`^\s*(?:[-*+]\s+|\d+[.)]\s+|#+\s+)?((?:[*_` + "`" + `]*\[c\d+\][*_` + "`" + `,:\s]*)+)(?:[-–—]\s+)?`)
	digits := regexp.MustCompile(`\d+`)
	found := map[int]string{}
	var numbers []string
	for line := range strings.Lines(reply) {
		if match := marks.FindStringSubmatch(line); match != nil {
			numbers = digits.FindAllString(match[1], -1)
			line = line[len(match[0]):]
		} else if strings.TrimSpace(line) == "" {
			numbers = nil
		}
		for _, text := range numbers {
			number, _ := strconv.Atoi(text) // one that overflows names no comment
			found[number] += line
		}
	}
	return found
}
