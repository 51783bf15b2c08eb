package headless

import (
	"io"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/diffview/diff"
)

// modelEnd is a ModelEnd without what only the log needs, such as a provider's signatures.
type modelEnd struct {
	Step int    `json:"step"`
	Text string `json:"text"`
	llm.Usage
	DurationMS  int64 `json:"duration_ms"`
	Interrupted bool  `json:"interrupted,omitempty"`
}

func (modelEnd) Type() string { return event.ModelEnd{}.Type() }

type reviewOpen struct {
	ID       string       `json:"id"`
	Calls    []string     `json:"calls"`
	Files    []reviewFile `json:"files,omitempty"`
	Command  string       `json:"command,omitempty"`
	Question string       `json:"question,omitempty"`
	Options  []string     `json:"options,omitempty"`
}

func (reviewOpen) Type() string { return event.ReviewOpen{}.Type() }

type reviewFile struct {
	Path     string   `json:"path"`
	Diff     string   `json:"diff"`
	Warnings []string `json:"warnings,omitempty"`
}

// writeJSON writes an event if it is one of those that scripts are promised.
func writeJSON(out io.Writer, e event.Event) error {
	switch full := e.(type) {
	case event.RunStart, event.ModelStart, event.MessageUpdate, event.MessageReset,
		event.ToolStart, event.TaskStep, event.ReviewClose, event.Notice, event.RunEnd:
	case event.CheckEnd:
		if full.Refused {
			return nil
		}
	case event.ToolEnd:
		full.Images = nil
		e = full
	case event.ModelEnd:
		e = modelEnd{Step: full.Step, Text: full.Message.Text(), Usage: full.Usage, DurationMS: full.DurationMS, Interrupted: full.Interrupted}
	case event.ReviewOpen:
		e = publicReview(full.Review)
	default:
		return nil
	}
	line, err := event.Line(e)
	if err == nil {
		_, err = out.Write(line)
	}
	return err
}

func publicReview(review event.Review) reviewOpen {
	open := reviewOpen{ID: review.ID, Calls: append([]string{}, review.Calls...)}
	if review.Purpose == event.ForAnswer {
		open.Question = review.Request.Text
		open.Options = review.Request.Options
	} else if review.Request != nil {
		open.Command = review.Request.Text
	}
	for _, file := range review.Files {
		open.Files = append(open.Files, reviewFile{Path: file.Change.Path, Diff: diff.Compare(file.Change).Patch(), Warnings: file.Warnings})
	}
	return open
}
