package agent

import (
	"cmp"
	"context"
	"strings"

	"sayso/agent/event"
	"sayso/config"
)

// receive acts on a command at once, or puts it in the backlog if it is a job of its own. It touches nothing that a job owns.
func (a *Agent) receive(command event.Command) {
	switch command := command.(type) {
	case event.Verdict:
		a.desk.deliver(command.ID, command)
	case event.SaveWork:
		a.desk.deliver(command.Review, command)
	case event.Try:
		a.desk.deliver(command.Review, command)
	case event.RunChecks:
		a.desk.deliver(command.Review, command)
	case event.Ask:
		a.desk.deliver(command.Review, command)
	case event.Quit:
		a.quit()
	case event.Interrupt:
		if a.stop != nil {
			a.stop()
		}
		a.restore(a.inbox.TakePrompts())
	case event.TakeBack:
		if prompt, ok := a.inbox.takeLastPrompt(); ok {
			a.restore([]event.Prompt{prompt})
		}
	case event.SetMode:
		a.setMode(command)
	case event.SetModel:
		a.setModel(command)
	case event.AddDir:
		a.addDir(command.Path)
	case event.Revoke:
		a.revoke(command.Rule)
	default:
		a.enqueue(command)
	}
}

func (a *Agent) enqueue(command event.Command) {
	current := a.current.Load()
	inTurn, _ := current.Log.Progress()
	if inspect, ok := command.(event.Inspect); ok && inTurn {
		a.spawn(func(context.Context) { current.Gate.View(inspect.Files) })
		return
	}
	a.inbox.add(command)
	if !inTurn {
		a.desk.putOff() // to ask for something else is to leave the review that waits for later
	} else if _, isPrompt := command.(event.Prompt); !isPrompt {
		a.outbox.tell("That will be done when this turn ends; esc stops the turn now.")
	}
}

// restore hands back prompts to be typed again, as the turn that they were written for has gone another way.
func (a *Agent) restore(prompts []event.Prompt) {
	var texts []string
	for _, prompt := range prompts {
		texts = append(texts, prompt.Text)
	}
	if len(texts) > 0 {
		a.outbox.emit(event.Restore{Text: strings.Join(texts, "\n\n")})
	}
}

func (a *Agent) setMode(command event.SetMode) {
	if a.stop == nil && command.Mode != config.ModeDraft && a.current.Load().Gate.HasDraft() {
		a.inbox.add(command)
		a.outbox.update(func(s *event.State) { s.Busy = true }) // so that the new mode is never seen as idle
	}
	a.permissions.SetMode(command.Mode)
}

func (a *Agent) setModel(choice event.SetModel) {
	current := a.inbox.Model()
	model, err := a.options.Connect(cmp.Or(choice.Provider, current.Provider), cmp.Or(choice.Model, current.Name), choice.Effort)
	if err != nil {
		a.outbox.warn("%v", err)
		return
	}
	if choice.Provider == "" && choice.Model == "" { // Only the effort changes, so what was learned still holds.
		model.Window = current.Window
	}
	if model.Effort == "" {
		a.outbox.tell("Using %s from %s.", model.Name, model.Provider)
	} else {
		a.outbox.tell("Using %s from %s, with effort %s.", model.Name, model.Provider, model.Effort)
	}
	a.inbox.setModel(model)
}

func (a *Agent) addDir(path string) {
	if err := a.options.Workspace.AddDir(path); err != nil {
		a.outbox.warn("%v", err)
		return
	}
	reach := "The tools can now reach " + strings.Join(a.options.Workspace.Dirs(), ", ") + "."
	a.outbox.tell("%s", reach)
	a.inbox.addNote("The user widened the workspace. " + reach)
}

func (a *Agent) revoke(rule string) {
	a.outbox.tell("Removed the rule %s.", rule)
	if err := a.permissions.Revoke(rule); err != nil {
		a.outbox.warn("%s will be back at the next start: %v", rule, err)
	}
}
