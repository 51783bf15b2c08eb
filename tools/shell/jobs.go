package shell

import (
	"fmt"
	"slices"
	"time"

	"sayso/config/crash"
)

// jobPoll is how often a job is looked at: its processes are no children of ours, so their end is not signalled.
const jobPoll = time.Second

// Job is what a finished command left running.
type Job struct {
	ID      int
	Command string
	Started time.Time
}

type job struct {
	Job
	output *capture
	stop   chan struct{}
	ended  chan struct{}
}

// Jobs lists the running jobs, oldest first.
func (r *Runner) Jobs() []Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	var jobs []Job
	for _, j := range r.jobs {
		jobs = append(jobs, j.Job)
	}
	return jobs
}

// Output returns the end of what a job has printed, if it still runs.
func (r *Runner) Output(id int) (output string, running bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.jobs, func(j *job) bool { return j.ID == id })
	if i < 0 {
		return "", false
	}
	return r.jobs[i].output.latest(), true
}

// Stop ends a job, and returns when its processes have gone.
func (r *Runner) Stop(id int) error {
	j := r.remove(id)
	if j == nil {
		return fmt.Errorf("there is no job %d", id)
	}
	close(j.stop)
	<-j.ended
	return nil
}

func (r *Runner) remove(id int) *job {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.jobs, func(j *job) bool { return j.ID == id })
	if i < 0 {
		return nil
	}
	j := r.jobs[i]
	r.jobs = slices.Delete(r.jobs, i, i+1)
	return j
}

// keep makes a job of p, and returns its id.
func (r *Runner) keep(p *process, command string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastJob++
	j := &job{Job{r.lastJob, command, p.started}, p.output, make(chan struct{}), make(chan struct{})}
	r.jobs = append(r.jobs, j)
	r.busy.Go(func() {
		defer crash.Catch()
		r.watch(j, p)
		p.end()
		p.output.flush(true)
		r.remove(j.ID)
		close(j.ended)
	})
	return j.ID
}

// watch returns when the job has ended or is to be stopped.
func (r *Runner) watch(j *job, p *process) {
	drained, tick := p.drained, time.Tick(jobPoll)
	for p.group.Alive() {
		select {
		case <-drained:
			drained = nil
		case <-tick:
			p.output.flush(false)
		case <-j.stop:
			return
		case <-r.closing:
			return
		}
	}
}
