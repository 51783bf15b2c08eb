package acp

import (
	"context"
	"encoding/base64"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/diffview/paint"
)

// handle shows an event as it happens.
func (s *session) handle(e event.Event) {
	switch e := e.(type) {
	case event.State:
		s.follow(e)
	case event.ModelStart:
		if s.job != nil {
			s.job.reason = sdk.StopReasonEndTurn
		}
	case event.ModelEnd:
		if s.job != nil && e.Truncated {
			s.job.reason = sdk.StopReasonMaxTokens
		}
	case event.MessageUpdate:
		s.think(e.Reasoning)
		s.speak(e.Text)
	case event.MessageReset:
		// The protocol cannot take text back.
		s.remark("The reply above broke off and was discarded.")
	case event.Notice:
		s.notice(e)
	case event.ToolStart:
		s.startCall(e)
	case event.ToolOutput:
		s.showOutput(e)
	case event.TaskStep:
		s.showOutput(e.Output())
	case event.ToolEnd:
		s.endCall(e)
	case event.FilesChanged:
		s.showChanged(e)
	case event.ReviewOpen:
		if e.Purpose == event.ForAnswer {
			s.askQuestion(e.Review)
		} else {
			s.ask(e.Review)
		}
	case event.ReviewClose:
		s.closeReview(e)
	case event.RunEnd:
		s.finishTurn(e)
	}
}

// replay shows a saved conversation.
func (s *session) replay(history []event.Event) {
	for _, e := range history {
		switch e := e.(type) {
		case event.UserMessage:
			s.replayPrompt(e)
		case event.ModelEnd:
			for _, part := range e.Message.Parts {
				if part.Type == llm.ReasoningPart {
					s.think(part.Text)
				}
			}
			s.speak(e.Message.Text())
		case event.Notice:
			s.remark(e.Text)
		case event.RunEnd:
			if e.Error != "" {
				s.remark(e.Error)
			}
		case event.FilesChanged:
			s.showChanged(e)
			s.replayDecision(e)
		case event.ToolStart, event.ToolEnd:
			s.handle(e)
		}
	}
	s.speech = nil
}

func (s *session) replayPrompt(message event.UserMessage) {
	switch message.Source {
	case event.FromSayso:
		return
	case event.FromShell:
		message.Text = fenced("console", message.Text)
	}
	s.send(sdk.UpdateUserMessageText(message.Text))
	for _, attached := range message.Attachments {
		if image := attached.Part.Image; image != nil {
			s.send(sdk.UpdateUserMessage(sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType)))
		}
	}
}

// send delivers an update that ends the model's text.
func (s *session) send(update sdk.SessionUpdate) {
	s.speech = nil
	s.deliver(update)
}

func (s *session) deliver(update sdk.SessionUpdate) {
	if err := s.editor.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: s.id, Update: update}); err != nil {
		s.log.Warn("an update did not reach the editor", "error", err)
	}
}

func (s *session) think(text string) {
	if text != "" {
		s.send(sdk.UpdateAgentThoughtText(text))
	}
}

func (s *session) speak(text string) {
	if text != "" {
		s.speech = append(s.speech, text...)
		s.deliver(sdk.UpdateAgentMessageText(text))
	}
}

// remark puts sayso's own words into the conversation, set apart from the model's.
func (s *session) remark(text string) {
	text = "> **sayso:** " + strings.ReplaceAll(paint.Clean(text), "\n", "\n> ") + "\n\n"
	if len(s.speech) > 0 {
		text = closingFence(string(s.speech)) + "\n\n" + text
	}
	s.send(sdk.UpdateAgentMessageText(text))
}

func (s *session) notice(notice event.Notice) {
	if s.job == nil {
		s.held = append(s.held, notice.Text)
		if notice.Warning {
			s.log.Warn(notice.Text)
		}
		return
	}
	s.remark(notice.Text)
}

// announce sends what could not be sent before the editor knew of the session.
func (s *session) announce() {
	s.announced = true
	s.deliver(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: s.offeredCommands()}})
	s.tellMode()
}

func (s *session) tellMode() {
	if s.announced && s.state.Mode != s.toldMode {
		s.toldMode = s.state.Mode
		s.deliver(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: sdk.SessionModeId(s.toldMode)}})
	}
}

func (s *session) tellUsage() {
	usage := &sdk.SessionUsageUpdate{Used: int64(s.state.Context.Tokens), Size: int64(s.state.Context.Window)}
	if cost := s.state.Usage.Cost; cost > 0 {
		usage.Cost = &sdk.Cost{Amount: cost, Currency: "USD"}
	}
	s.deliver(sdk.SessionUpdate{UsageUpdate: usage})
}
