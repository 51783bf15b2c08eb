package cli

import (
	"errors"
	"slices"
	"strings"

	"sayso/agent"
	"sayso/agent/event"
	"sayso/agent/evidence"
	"sayso/agent/session"
	"sayso/config/crash"
	"sayso/diffview/diff/phrase"
	"sayso/tools/blob"
	"sayso/tools/diffsource"
	"sayso/ui"
	"sayso/ui/headless"
	"sayso/ui/terminal"
)

// reviewOf returns the review that shows a diff.
func (a *app) reviewOf(set diffsource.Set) event.Review {
	review := event.Review{Purpose: event.ForViewing, Title: set.Title, Warnings: set.Warnings}
	if set.State != diffsource.ReadOnly && slices.ContainsFunc(set.Files, func(f diffsource.File) bool { return f.StandIn == "" }) {
		review.Purpose = event.ForEdits
		if set.State == diffsource.OnDisk {
			review.Purpose = event.ForKeeping
		}
	}
	for _, f := range set.Files {
		file := event.ReviewFile{Change: f.Change, Generated: f.Generated}
		if f.StandIn != "" && review.Purpose != event.ForViewing {
			review.Warnings = append(review.Warnings, f.Path+" has changed too, and stays as it is: it is "+f.StandIn+".")
			continue
		} else if f.StandIn != "" {
			file.Warnings = []string{"This is " + f.StandIn + "."}
		}
		review.Files = append(review.Files, file)
	}
	review.Notes = evidence.Warn(review, a.settings.Checks)
	return review
}

// checkBeside stores the work in a review, runs its checks and sends what comes of them to the screen, until stop is called.
func (a *app) checkBeside(lone *session.LoneReview, term *terminal.Terminal) (checks *agent.Agent, stop func()) {
	checks = agent.New(agent.Options{Dirs: a.dirs, Workspace: a.ws, Rules: a.rules(), Shell: a.newShell()})
	term.Go(func() { checks.RunBeside(lone.Review, lone.Save) })
	notices := make(chan []string)
	term.Go(func() {
		var texts []string
		for e := range checks.Events() {
			if notice, ok := e.(event.Notice); ok {
				texts = append(texts, notice.Text)
			} else {
				term.Send(e)
			}
		}
		notices <- texts
	})
	return checks, func() {
		checks.Send(event.Quit{})
		for _, text := range <-notices {
			complain("%s", text)
		}
	}
}

// showReview takes the user through a review, writes what they chose, and returns their comments.
func (a *app) showReview(review event.Review) ([]event.Note, error) {
	detach, err := terminal.Attach()
	if err != nil {
		return nil, usagef("%w. --outline prints a summary without one", err)
	}
	defer detach()
	term, err := a.newTerminal()
	if err != nil {
		return nil, err
	}
	ask := func(review event.Review) (event.Verdict, error) { return a.askAlone(term, review) }
	verdict, err := ask(review)
	if err != nil || !writes(review, verdict) {
		return verdict.Notes, err
	}
	// Only now is there a session, as undo needs one. Just looking leaves nothing behind.
	return a.carryOut(event.Offer{Review: review, Answer: &verdict}, ask)
}

// askAlone shows a review. The work in it outlives a kill or a signal, but not the user's leaving.
func (a *app) askAlone(term *terminal.Terminal, review event.Review) (event.Verdict, error) {
	key := review.Title
	if a.prompt() == "-" { // All patches from stdin have one title.
		for _, f := range review.Files {
			key += f.Change.Path + blob.Hash(f.Change.After.Data)
		}
	}
	lone, storeErr := session.In(a.dirs.Data, a.ws.Root()).Lone(key, review)
	if storeErr != nil {
		lone.Review.Warnings = append(lone.Review.Warnings, "Your work in this review will not outlive a kill: "+storeErr.Error()+".")
	}
	defer lone.Close()
	checks, stop := a.checkBeside(lone, term)
	verdict, err := ui.ReviewAlone(term, a.settings.Theme, a.keys, lone.Review, checks.Send)
	stop()
	if err == nil {
		_ = lone.Drop() // What is left comes back next time, and says so.
	}
	return verdict, err
}

// writes reports whether a verdict asks for anything other than what is on disk.
func writes(review event.Review, verdict event.Verdict) bool {
	return verdict.Choice == event.Apply && slices.ContainsFunc(review.Files, func(f event.ReviewFile) bool {
		onDisk := f.Change.Before
		if review.Purpose == event.ForKeeping {
			onDisk = f.Change.After
		}
		wanted, ticked := verdict.Files[f.Change.Path]
		return ticked && !wanted.Equal(onDisk)
	})
}

// carryOut has the agent write an answered offer. If a file was saved meanwhile, the user is asked again.
func (a *app) carryOut(offer event.Offer, ask func(event.Review) (event.Verdict, error)) ([]event.Note, error) {
	notes := offer.Answer.Notes
	running, err := a.start(withoutModel)
	if err != nil {
		return notes, err
	}
	defer running.close()
	ctx, stop := interruptible()
	defer stop()
	crash.Go(running.Run)

	var changed []event.FilesChanged
	var failures []string
	headless.Drive(ctx, running, offer, func(e event.Event) {
		switch e := e.(type) {
		case event.ReviewOpen:
			var verdict event.Verdict
			verdict, err = ask(e.Review)
			verdict.ID = e.ID
			notes = verdict.Notes
			running.Send(verdict)
		case event.FilesChanged:
			changed = append(changed, e)
		case event.Notice:
			if e.Warning {
				failures = append(failures, e.Text)
			}
		}
	})
	paths := changedPaths(changed)
	if len(paths) == 0 && len(failures) > 0 {
		return notes, errors.Join(err, errors.New(strings.Join(failures, "\n")))
	}
	for _, failure := range failures {
		complain("%s", failure)
	}
	if len(paths) > 0 {
		complain("changed %s; `sayso undo` takes that back", phrase.Count(len(paths), "file"))
	}
	return notes, err
}
