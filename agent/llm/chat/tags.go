package chat

import (
	"strings"

	"sayso/agent/llm/wire"
)

const (
	openTag  = "<think>"
	closeTag = "</think>"
	space    = " \t\r\n"
)

type tagState int

const (
	undecided tagState = iota
	thinking
	afterThinking
	answering
)

// tagSplitter takes reasoning in <think> tags out of the content. Only tags that open
// the reply count: later ones are the model writing about tags.
type tagSplitter struct {
	out   *wire.Builder
	state tagState
	found bool
	// indent is the white space that opens the reply, which is text unless a tag follows.
	indent strings.Builder
	// held may be the beginning of a tag.
	held string
}

func (t *tagSplitter) write(piece string) {
	text := t.held + piece
	t.held = ""
	if t.state == undecided {
		trimmed := strings.TrimLeft(text, space)
		t.indent.WriteString(text[:len(text)-len(trimmed)])
		switch {
		case strings.HasPrefix(trimmed, openTag):
			t.state = thinking
			t.found = true
			text = trimmed[len(openTag):]
		case strings.HasPrefix(openTag, trimmed):
			t.out.Count(len(piece))
			t.held = trimmed
			return
		default:
			t.state = answering
			text = t.indent.String() + trimmed
		}
		t.indent.Reset()
	}
	if t.state == thinking {
		thought, rest, closed := strings.Cut(text, closeTag)
		if at := strings.LastIndexByte(text, '<'); !closed && at >= 0 && strings.HasPrefix(closeTag, text[at:]) {
			thought = text[:at]
			t.held = text[at:]
		}
		t.out.Reasoning(thought)
		if !closed {
			return
		}
		t.state = afterThinking
		text = rest
	}
	if t.state == afterThinking {
		if text = strings.TrimLeft(text, "\r\n"); text == "" {
			t.out.Count(len(piece))
			return
		}
		t.state = answering
	}
	t.out.Text(text)
}

func (t *tagSplitter) flush() {
	if t.state == thinking {
		t.out.Reasoning(t.held)
	} else {
		t.out.Text(t.indent.String() + t.held)
	}
}
