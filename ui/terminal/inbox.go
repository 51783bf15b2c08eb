package terminal

import (
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// inbox queues messages in front of Bubble Tea, whose own Send blocks.
type inbox struct {
	mu     sync.Mutex
	queue  []tea.Msg
	filled chan struct{}
}

func (i *inbox) put(msgs ...tea.Msg) {
	i.mu.Lock()
	i.queue = append(i.queue, msgs...)
	i.mu.Unlock()
	select {
	case i.filled <- struct{}{}:
	default:
	}
}

func (i *inbox) take() (msg tea.Msg, ok bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if len(i.queue) == 0 {
		return nil, false
	}
	msg, i.queue[0] = i.queue[0], nil
	i.queue = i.queue[1:]
	return msg, true
}

func (i *inbox) empty() bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return len(i.queue) == 0
}

// forward hands the messages to program until done is closed.
func (i *inbox) forward(program *tea.Program, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		default:
		}
		if msg, ok := i.take(); ok {
			program.Send(msg)
			continue
		}
		select {
		case <-done:
		case <-i.filled:
		}
	}
}
