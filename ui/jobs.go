package ui

import (
	"time"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/pager"
	"sayso/ui/picker"
)

func (m *model) pickJob() {
	jobs := m.Services.Jobs()
	if len(jobs) == 0 {
		m.flash("No background job is running.")
		return
	}
	show := keymap.Fixed("ctrl+o", "show its output")
	m.openOverlay(choice{
		Picker: picker.New(m.theme, "Background jobs", items(jobs), picker.Other(show),
			picker.Hints(show, keymap.Fixed("enter", "stop the job"), keymap.Fixed("esc", "close"))),
		chosen: func(i int) { m.stopJob(jobs[i]) },
		other:  func(i int) { m.showJob(jobs[i]) },
	})
}

func (m *model) stopJob(job Listed) {
	stop := m.Services.StopJob
	m.later(func() doMsg {
		notice := event.Notice{Text: "Stopped: " + firstLine(job.Label)}
		if err := stop(job.ID); err != nil {
			notice = event.Notice{Text: err.Error(), Warning: true}
		}
		return func(m *model) { m.transcript.Apply(notice) }
	})
}

// showJob follows a job's output until the job ends or the page is closed.
func (m *model) showJob(job Listed) {
	const interval = 500 * time.Millisecond
	var output string
	p := m.openPage(func(theme *paint.Theme, width int) string {
		return pager.Section(theme, width, "$ "+firstLine(job.Label), output)
	})
	p.Follow = true
	var refresh doMsg
	refresh = func(m *model) {
		if m.overlay != p {
			return
		}
		latest, running := m.Services.JobOutput(job.ID)
		if running {
			m.after(interval, refresh)
		} else {
			latest = output + "\n(the job has ended)"
		}
		if latest != output {
			output = latest
			p.Changed()
		}
	}
	refresh(m)
}
