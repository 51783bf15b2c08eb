package gate

import (
	"cmp"
	"context"

	"sayso/agent/event"
	"sayso/agent/wording"
	"sayso/diffview/diff"
	"sayso/tools/gitattr"
)

// ask opens a review and waits for its verdict, passing the reviewer's work to save as it grows.
// A review that is interrupted or put off gives Later. The caller logs the ReviewClose, as only it knows what came of the answer.
func (g *Gate) ask(ctx context.Context, review event.Review, save func(event.Work)) event.Verdict {
	g.markGenerated(review.Files)
	g.warnOfWeakening(&review)
	g.offerTrial(&review)
	g.offerDraft(&review)
	review.ID = g.o.Reviewer.Open(review)
	g.announce(ctx, review)
	trial := &sideline{spawn: g.o.Go}
	defer trial.stop()
	answer := &sideline{spawn: g.o.Go}
	defer answer.stop()
	checks := g.Watch(review)
	defer checks.Close()
	var tried trialReport

	unanswered := review.Answer(event.Later)
	for {
		switch command := g.o.Reviewer.Next(ctx).(type) {
		case event.SaveWork:
			unanswered.Work = command.Work
			save(command.Work)
			checks.Handle(command)
		case event.RunChecks:
			checks.Handle(command)
		case event.Try:
			g.try(trial, review, command, &tried)
		case event.Ask:
			g.answer(answer, command)
		case event.Verdict:
			verdict := g.take(ctx, review, command)
			g.passOnEvidence(verdict, checks.Report(verdict.Files), tried.text())
			return verdict
		default:
			return unanswered
		}
	}
}

// markGenerated notes what .gitattributes says of each file, for the review to fold by.
func (g *Gate) markGenerated(files []event.ReviewFile) {
	changes := make([]diff.Change, len(files))
	for i, file := range files {
		changes[i] = file.Change
	}
	for i, generated := range gitattr.Generated(g.o.Workspace, changes) {
		files[i].Generated = cmp.Or(files[i].Generated, generated)
	}
}

// take returns the verdict to act on, and keeps any rule that it grants.
func (g *Gate) take(ctx context.Context, review event.Review, verdict event.Verdict) event.Verdict {
	if ctx.Err() != nil || verdict.Choice == event.InDraft && !review.OffersDraft {
		verdict.Choice = event.Later
	}
	if verdict.Choice == event.Apply && verdict.Grant != "" {
		if err := g.o.Permissions.grant(review.Rules, verdict.Grant); err != nil {
			g.log.Warn("%v", err)
		}
	}
	return verdict
}

// Confirm asks for a yes or no to a review's Request.
func (g *Gate) Confirm(ctx context.Context, review event.Review) event.Verdict {
	verdict := g.ask(ctx, review, func(event.Work) {})
	closing := event.ReviewClose{ID: verdict.ID, Decision: event.Accepted, Message: verdict.Message}
	if verdict.Choice != event.Apply && verdict.Choice != event.InDraft {
		closing.Decision = event.TurnedDown
		closing.Declined = []string{review.Request.Text}
	}
	g.log.Record(closing)
	return verdict
}

// offerDraft withdraws the offer of a draft while there is one, and points it out once when the prompts that it would spare mount up.
func (g *Gate) offerDraft(review *event.Review) {
	const tiresome = 3
	review.OffersDraft = review.OffersDraft && !g.HasDraft()
	if !review.OffersDraft {
		return
	}
	g.asks++
	review.SuggestsDraft = g.asks >= tiresome && !g.suggestedDraft
	g.suggestedDraft = g.suggestedDraft || review.SuggestsDraft
}

// answer streams the model's answer to a question about some lines.
func (g *Gate) answer(side *sideline, ask event.Ask) {
	side.stop()
	if ask.Question.Text == "" {
		return
	}
	request := g.log.Context.Aside(g.mask(wording.Question(ask.Question)))
	request.CacheKey = g.log.ID()
	side.start(func(ctx context.Context) {
		report := func(update event.AnswerUpdate) {
			if ctx.Err() == nil {
				update.Review = ask.Review
				g.log.Emit(update)
			}
		}
		end := event.AnswerUpdate{Done: true}
		if err := g.o.Model.Answer(ctx, request, func(text string) { report(event.AnswerUpdate{Text: text}) }); err != nil {
			end.Error = err.Error()
		}
		report(end)
	})
}

// sideline runs one piece of work at a time beside an open review.
type sideline struct {
	spawn  func(func(context.Context))
	cancel context.CancelFunc
	done   chan struct{}
}

// start stops the work under way, and begins other work once that has ended.
func (s *sideline) start(work func(context.Context)) {
	s.stop()
	ctx, cancel := context.WithCancel(context.Background())
	previous := s.done
	done := make(chan struct{})
	s.cancel = cancel
	s.done = done
	s.spawn(func(context.Context) {
		defer close(done)
		if previous != nil {
			<-previous
		}
		work(ctx)
	})
}

func (s *sideline) stop() {
	if s.cancel != nil {
		s.cancel()
	}
}
