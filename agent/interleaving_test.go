package agent_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/agent/event"
	"sayso/agent/llm/scripted"
	"sayso/config"
	"sayso/diffview/diff"
)

// TestInterleavings plays seeded sessions in which the model, the reviewer, their editor, git and kills take turns at random,
// and holds the agent to a ledger of who may have written what. SAYSO_SEEDS sets how many.
func TestInterleavings(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("SAYSO_SEEDS"))
	if err != nil {
		seeds = 16
	}
	chosen := []int{62, 99, 209} // These reach corners that the first seeds do not.
	for seed := range seeds {
		chosen = append(chosen, seed)
	}
	slices.Sort(chosen)
	for _, seed := range slices.Compact(chosen) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, uint64(seed))
			for range 80 {
				s.step()
			}
			s.wantOneResultEach()
		})
	}
}

// simulation plays everyone but the agent. It acts only while the agent waits: for the model, for a verdict, or for a command.
type simulation struct {
	*rig
	ledger
	random *rand.Rand
	made   int
	trace  []string

	requests chan heldRequest
	// otherBranch holds what a checkout would put in some slots.
	otherBranch values
	state       event.State
	// killIn counts down the steps of writes until a kill, and image is then the disk at that instant.
	killIn atomic.Int32
	image  atomic.Pointer[diskImage]
}

type heldRequest struct {
	scripted.Request
	reply chan scripted.Reply
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{random: rand.New(rand.NewPCG(seed, 1)), requests: make(chan heldRequest), otherBranch: values{}, ledger: newLedger()}
	over := make(chan struct{})
	server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
		if strings.Contains(request.Messages[len(request.Messages)-1].Text, "still reviewing") {
			return says("An answer.")
		}
		held := heldRequest{request, make(chan scripted.Reply, 1)}
		select {
		case s.requests <- held:
		case <-over:
		}
		select {
		case reply := <-held.reply:
			return reply
		case <-over:
			return says("Over.")
		}
	})
	must(t, err)
	files := map[string]string{}
	for _, file := range slotFiles {
		for line := range slotsPerFile {
			s.disk[slot{file, line}] = s.fresh("start")
		}
		s.otherBranch[slot{file, 0}] = s.fresh("branch")
		files[file] = render(file, s.disk)
	}
	s.rig = rigOn(t, files, server)
	t.Cleanup(func() {
		close(over)
		if t.Failed() {
			t.Log(strings.Join(s.trace, "\n"))
		}
	})
	s.beforeStep = func(string) error {
		if s.killIn.Add(-1) == 0 {
			s.image.Store(s.takeImage())
		}
		return nil
	}
	s.mode = pickOne(s, config.ModeAsk, config.ModeDraft)
	s.start()
	s.state = last[event.State](s.rig)
	s.idleTurn()
	return s
}

func pickOne[T any](s *simulation, options ...T) T { return options[s.random.IntN(len(options))] }
func (s *simulation) chance(percent int) bool      { return s.random.IntN(100) < percent }

func (s *simulation) fresh(who string) string {
	s.made++
	return fmt.Sprint(who, s.made)
}

func (s *simulation) note(format string, args ...any) {
	s.trace = append(s.trace, fmt.Sprintf(format, args...))
}

// step follows the agent until it waits, checks the ledger, and acts.
func (s *simulation) step() {
	e := s.until("the agent waiting", func(e event.Event) bool {
		s.follow(e)
		switch e := e.(type) {
		case event.State:
			wasBusy := s.state.Busy
			s.state = e
			return wasBusy && !e.Busy
		case event.ModelStart, event.ReviewOpen:
			return true
		}
		return false
	})
	var request heldRequest
	if _, ok := e.(event.ModelStart); ok {
		select {
		case request = <-s.requests:
		case <-time.After(time.Minute):
			s.t.Fatal("the request never came")
		}
	}
	if image := s.image.Swap(nil); image != nil {
		s.note("killed in a write")
		s.rollBack()
		s.kill(image)
		return
	}
	s.checkDisk()
	switch e := e.(type) {
	case event.ModelStart:
		s.modelTurn(request)
	case event.ReviewOpen:
		s.checkReview(e.Review)
		s.reviewerTurn(e.Review)
	default:
		s.checkIdle()
		s.idleTurn()
	}
}

// meddle is what the user may do in other windows at any time.
func (s *simulation) meddle() {
	switch n := s.random.IntN(100); {
	case n < 14:
		at := slot{pickOne(s, slotFiles...), s.random.IntN(slotsPerFile)}
		s.disk[at] = s.fresh("user")
		s.note("save %v %s", at, s.disk[at])
	case n < 20:
		s.note("switch branch")
		for at, value := range s.otherBranch {
			s.otherBranch[at] = s.disk[at]
			s.disk[at] = value
		}
	default:
		return
	}
	clear(s.due)
	for _, file := range slotFiles {
		s.write(file, render(file, s.disk))
	}
}

func (s *simulation) setMode() {
	mode := pickOne(s, config.ModeAsk, config.ModeDraft, config.ModeDraft, config.ModeAuto)
	if mode == s.state.Mode {
		return
	}
	s.note("mode %s", mode)
	s.send(event.SetMode{Mode: mode})
	s.state = s.until("the new mode", func(e event.Event) bool {
		state, ok := e.(event.State)
		return ok && state.Mode == mode
	}).(event.State)
}

func (s *simulation) idleTurn() {
	s.meddle()
	if s.chance(20) {
		if s.setMode(); s.state.Busy {
			return // a draft's review comes first
		}
	}
	command := pickOne[event.Command](s, event.Undo{}, event.Undo{}, event.Reopen{})
	switch {
	case s.state.Draft.Files > 0 && s.chance(40):
		command = event.Inspect{}
	case s.prompts == 0 || s.chance(65):
		command = event.Prompt{Text: s.fresh("prompt")}
	}
	s.note("%T", command)
	_, s.undoing = command.(event.Undo)
	s.send(command)
}

func (s *simulation) modelTurn(request heldRequest) {
	s.sent(string(request.Body))
	s.meddle()
	if s.chance(8) {
		s.setMode()
	}
	switch n := s.random.IntN(100); {
	case n < 4:
		s.note("stop")
		s.send(event.Interrupt{})
		return
	case n < 7:
		s.note("killed in a request")
		s.kill(s.takeImage())
		return
	}
	last := request.Messages[len(request.Messages)-1]
	switch {
	case last.Role == "tool" && strings.Contains(last.Text, ": above 0"):
		request.reply <- s.edits(request.Results())
	case last.Role == "tool" && !strings.Contains(last.Text, "sent back") && s.chance(75):
		request.reply <- says("[c1] Done.")
	default:
		request.reply <- calls(read("a"), read("b"), read("sub/c"))
	}
}

// edits changes a few slots from what the model has just read.
func (s *simulation) edits(results []string) (reply scripted.Reply) {
	view := values{}
	for i, file := range slotFiles {
		maps.Copy(view, parse(file, results[len(results)-len(slotFiles)+i]))
	}
	for _, at := range sorted(view) {
		if !s.chance(25) {
			continue
		}
		value := s.fresh("model")
		call := edit(at.file, at.text(view[at]), at.text(value))
		if s.state.Mode == config.ModeAuto {
			s.allowed[transition{at, view[at], value}] = true
			if s.state.Draft.Files == 0 && s.chance(20) {
				call = bash(fmt.Sprintf("sed 's/%s/%s/' %s > next && cat next > %[3]s; rm next", at.text(view[at]), at.text(value), at.file))
			}
		}
		s.note("%s %v %s to %s", call.Name, at, view[at], value)
		s.proposed[value] = at
		reply.Calls = append(reply.Calls, call)
	}
	reply.Text = "Editing."
	s.armKill()
	return reply
}

func (s *simulation) reviewerTurn(review event.Review) {
	work := review.Work()
	if review.Round > 0 {
		s.work(review, &work)
		s.send(event.SaveWork{Review: review.ID, Work: work})
	}
	s.meddle()
	choices := []event.Choice{event.Apply, event.Apply, event.Apply, event.Apply, event.Discard, event.Later}
	if review.Round > 0 {
		choices = append(choices, event.SendBack, event.SendBack, event.SendBack)
	}
	if review.OffersDraft {
		choices = append(choices, event.InDraft)
	}
	switch n := s.random.IntN(100); {
	case n < 5:
		s.note("stop in %s", review.Purpose)
		s.send(event.Interrupt{})
	case n < 10 && review.Round > 0:
		s.note("killed in %s", review.Purpose)
		// The answer to a question shows that the work before it was taken in.
		s.send(event.Ask{Review: review.ID, Question: event.Note{Kind: event.Question, Text: "why?"}})
		s.until("the answer", func(e event.Event) bool {
			update, _ := e.(event.AnswerUpdate)
			return update.Done
		})
		s.kill(s.takeImage())
	default:
		verdict := event.Verdict{ID: review.ID, Choice: pickOne(s, choices...), Work: work}
		if verdict.Choice == event.SendBack {
			verdict.Message = "again"
		}
		s.note("%q in %s %s", verdict.Choice, review.Title, review.ID)
		s.answered(review, verdict)
		s.armKill()
		s.send(verdict)
	}
}

// work unticks, edits and comments on some of a review's hunks.
func (s *simulation) work(review event.Review, work *event.Work) {
	for _, file := range review.Files {
		path := file.Change.Path
		before := valuesOf(path, file.Change.Before)
		shown := shownValues(file)
		ticked := valuesOf(path, file.Final())
		content := func(v values) diff.File {
			return diff.File{Data: []byte(render(path, v)), Mode: file.Change.Before.Mode, Exists: true}
		}
		for _, at := range sorted(shown) {
			if ticked[at] == before[at] {
				continue
			}
			switch n := s.random.IntN(100); {
			case n < 12:
				s.note("untick %v", at)
				s.unticked[shown[at]] = true
				ticked[at] = before[at]
			case n < 24:
				shown[at] = s.fresh("hand")
				ticked[at] = shown[at]
				s.note("hand edit %v %s", at, shown[at])
				s.owed[at] = shown[at]
				work.Edited[path] = content(shown)
			case n < 34:
				text := s.fresh("comment") + "."
				s.note("%s on %v", text, at)
				s.comments[text] = path
				work.Notes = append(slices.Clip(work.Notes), event.Note{Path: path, Line: 3*at.line + 2, EndLine: 3*at.line + 2, Text: text})
			}
		}
		work.Files[path] = content(ticked)
		work.Seen[path] = content(shown)
	}
}
