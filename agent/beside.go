package agent

import (
	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/session"
	"sayso/config/crash"
)

// RunBeside is Run for a review that a front end shows by itself: it runs that review's checks and hands the user's work to save,
// but stores no session. It takes SaveWork, RunChecks and Quit.
func (a *Agent) RunBeside(review event.Review, save func(event.Work) error) {
	crash.Go(a.outbox.drain)
	watch := gate.New(a.gateOptions(), session.NewRecorder(a.sessions().New(), a.outbox.emit)).Watch(review)
	var unsaved error
	for {
		command, _ := a.commands.pop(a.life)
		if _, quit := command.(event.Quit); quit {
			break
		}
		if work, ok := command.(event.SaveWork); ok {
			unsaved = save(work.Work)
		}
		watch.Handle(command)
	}
	if unsaved != nil {
		a.outbox.warn("your work in the review could not be stored: %v", unsaved)
	}
	watch.Close()
	a.quit()
	a.background.Wait()
	a.options.Shell.Close()
	a.outbox.close()
}
