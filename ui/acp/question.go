package acp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/config/crash"
	"sayso/diffview/paint"
)

// The fields of a question's form.
const (
	optionField = "option"
	wordsField  = "words"
)

// askQuestion puts the model's question in the best way that the editor has: a form, buttons, or words that the next prompt answers.
func (s *session) askQuestion(review event.Review) {
	switch {
	case s.job == nil || s.job.cancelled:
		s.putOff(review)
	case s.hasForms:
		s.askInForm(review)
	case len(review.Request.Options) > 0:
		s.ask(review)
	default:
		s.speak(paint.Clean(review.Request.Text))
		s.Agent.Send(review.Answer(event.Later))
	}
}

// optionChoices returns a question's buttons. An editor that approves for its user takes the first that allows, which must not pass for an answer.
func optionChoices(review event.Review) []choice {
	button := func(id string, kind sdk.PermissionOptionKind, name string, verdict event.Verdict) choice {
		return choice{sdk.PermissionOption{OptionId: sdk.PermissionOptionId(id), Kind: kind, Name: name}, verdict}
	}
	offered := []choice{button("decide", sdk.PermissionOptionKindAllowOnce, "Let the model decide", review.Answer(event.Unattended))}
	for i, option := range review.Request.Options {
		answer := event.Verdict{ID: review.ID, Choice: event.Apply, Message: option}
		offered = append(offered, button(fmt.Sprint("option-", i+1), sdk.PermissionOptionKindAllowOnce, reveal(option), answer))
	}
	return append(offered, button("later", sdk.PermissionOptionKindRejectOnce, "Answer in a message", review.Answer(event.Later)))
}

func (s *session) askInForm(review event.Review) {
	card := sdk.ToolCallId(review.Calls[0])
	form := &sdk.CreateElicitationForm{
		Mode:            "form",
		Message:         paint.Clean(review.Request.Text),
		RequestedSchema: sdk.ElicitationSchema{Type: "object", Properties: formFields(review.Request.Options)},
		Session:         &sdk.ElicitationSessionScope{SessionId: s.id, ToolCallId: &card},
	}
	ctx, withdraw := context.WithCancel(context.Background())
	q := &question{review: review, card: card, withdraw: withdraw}
	s.question = q
	go func() {
		defer crash.Catch()
		response, err := s.editor.CreateElicitation(ctx, sdk.CreateElicitationRequest{Form: form})
		s.do(func() { s.answerForm(q, response, err) })
	}()
}

func formFields(options []string) map[string]sdk.ElicitationPropertySchema {
	field := func(title string, values []string) sdk.ElicitationPropertySchema {
		return sdk.ElicitationPropertySchema{String: &sdk.ElicitationPropertySchemaString{Type: "string", Title: &title, Enum: values}}
	}
	fields := map[string]sdk.ElicitationPropertySchema{wordsField: field("Your answer", nil)}
	if len(options) > 0 {
		fields[optionField] = field("Choose", options)
		fields[wordsField] = field("Or in your own words", nil)
	}
	return fields
}

func (s *session) answerForm(q *question, response sdk.CreateElicitationResponse, err error) {
	if s.question != q {
		return
	}
	verdict := q.review.Answer(event.Later)
	if err != nil {
		s.remark(fmt.Sprintf("The editor could not ask you: %v. Answer in a message: %s", err, q.review.Request.Text))
	} else if filled := response.Accept; filled != nil {
		text := func(field string) string {
			return string(*cmp.Or(filled.Content[field].String, new(sdk.ElicitationContentValueString)))
		}
		if verdict.Message = strings.TrimSpace(text(optionField) + "\n" + text(wordsField)); verdict.Message != "" {
			verdict.Choice = event.Apply
		}
	}
	s.Agent.Send(verdict)
}
