package agent

import (
	"context"
	"slices"
	"strings"

	"sayso/agent/event"
)

// receive acts on a command at once, or puts it in the backlog if it is a job of its own.
func (a *Agent) receive(command event.Command) {
	switch command := command.(type) {
	case event.Verdict:
		a.answer(command)
		return
	case event.Try:
		a.try(command)
		return
	case event.Quit:
		a.quit()
	case event.Interrupt:
		a.interrupt()
	case event.TakeBack:
		a.takeBack()
	case event.SetMode:
		a.setMode(command.Mode)
	case event.SetModel:
		a.setModel(command)
	case event.AddDir:
		a.addDir(command.Path)
	case event.Revoke:
		a.revoke(command.Rule)
	case event.Inspect:
		if a.log.Running {
			a.view(command.Files)
			return
		}
		a.enqueue(command)
	default:
		a.enqueue(command)
	}
	a.publish()
}

func (a *Agent) enqueue(command event.Command) {
	a.backlog = append(a.backlog, command)
	if _, isPrompt := command.(event.Prompt); a.log.Running && !isPrompt {
		a.tell("That will be done when this turn ends; esc stops the turn now.")
	}
	// Outside a turn, asking for something else puts off the review that waits.
	if a.question != nil && !a.log.Running {
		a.answer(event.Verdict{ID: a.question.ID, Choice: event.Unattended})
	}
}

// runJob does one command that takes time and can be interrupted.
func (a *Agent) runJob(command event.Command) {
	ctx, stop := context.WithCancel(a.life)
	a.stop = stop
	a.publish()
	switch command := command.(type) {
	case event.Prompt:
		a.converse(ctx, command)
	case event.Shell:
		a.runUserCommand(ctx, command.Command)
	case event.Undo:
		a.undo(ctx)
	case event.Redo:
		a.redo(ctx)
	case event.Inspect:
		a.inspect(ctx, command.Files)
	case event.Rewind:
		a.rewind(ctx, command)
	case event.Compact:
		a.compactNow(ctx)
	case event.Open:
		a.open(command.Session)
	case event.SetMode:
		a.leaveDraft(ctx)
	}
	a.stop()
	a.stop = nil
	a.publish()
}

func (a *Agent) interrupt() {
	if a.stop != nil {
		a.stop()
	}
	a.restoreQueued()
}

// takePrompts removes the queued prompts from the backlog.
func (a *Agent) takePrompts() (prompts []event.Prompt) {
	a.backlog = slices.DeleteFunc(a.backlog, func(command event.Command) bool {
		prompt, ok := command.(event.Prompt)
		if ok {
			prompts = append(prompts, prompt)
		}
		return ok
	})
	return prompts
}

// restoreQueued hands back the prompts that were written for a turn that has now gone another way.
func (a *Agent) restoreQueued() {
	var texts []string
	for _, prompt := range a.takePrompts() {
		texts = append(texts, prompt.Text)
	}
	if len(texts) > 0 {
		a.emit(event.Restore{Text: strings.Join(texts, "\n\n")})
	}
}

func (a *Agent) takeBack() {
	for i, command := range slices.Backward(a.backlog) {
		if prompt, ok := command.(event.Prompt); ok {
			a.backlog = slices.Delete(a.backlog, i, i+1)
			a.emit(event.Restore{Text: prompt.Text})
			return
		}
	}
}

func (a *Agent) setModel(choice event.SetModel) {
	if choice.Provider == "" {
		choice.Provider = a.model.Provider
	}
	if choice.Model == "" {
		choice.Model = a.model.Name
	}
	model, err := a.options.Connect(choice.Provider, choice.Model, choice.Effort)
	if err != nil {
		a.warn("%v", err)
		return
	}
	a.model, a.warnedOfCut = model, false
	if model.Effort == "" {
		a.tell("Using %s from %s.", model.Name, model.Provider)
	} else {
		a.tell("Using %s from %s, with effort %s.", model.Name, model.Provider, model.Effort)
	}
}

func (a *Agent) addDir(path string) {
	if err := a.ws.AddDir(path); err != nil {
		a.warn("%v", err)
		return
	}
	dirs := strings.Join(a.ws.Dirs(), ", ")
	a.tell("The tools can now reach %s.", dirs)
	if a.log.Context.Prefix != nil {
		a.inform("The user widened the workspace. The tools can now reach " + dirs + ".")
	}
}
