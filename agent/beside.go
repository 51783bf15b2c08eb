package agent

import (
	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/session"
	"sayso/config/crash"
)

// RunBeside is Run for a review that a front end shows by itself: it only runs that review's checks, and stores no session.
// It takes SaveWork, RunChecks and Quit.
func (a *Agent) RunBeside(review event.Review) {
	crash.Go(a.outbox.drain)
	watch := gate.New(a.gateOptions(), session.NewRecorder(a.sessions().New(), a.outbox.emit)).Watch(review)
	for {
		command, _ := a.commands.pop(a.life)
		if _, quit := command.(event.Quit); quit {
			break
		}
		watch.Handle(command)
	}
	watch.Close()
	a.quit()
	a.background.Wait()
	a.options.Shell.Close()
	a.outbox.close()
}
