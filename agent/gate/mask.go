package gate

import (
	"strings"
	"sync"
)

// key returns the model's key if it is one to hide. A short one is a placeholder, such as "ollama", and a word too.
func (g *Gate) key() string {
	const shortest = 16
	if key := g.o.Model.Key(); len(key) >= shortest {
		return key
	}
	return ""
}

// mask keeps the model's key out of a text that is logged or shown.
func (g *Gate) mask(text string) string { return hide(text, g.key()) }

func hide(text, key string) string {
	if key == "" {
		return text
	}
	return strings.ReplaceAll(text, key, "[key]")
}

// liveMask is mask for output that comes in pieces, which may cut the key in two.
type liveMask struct {
	key string
	out func(string)

	mu sync.Mutex
	// held is the end of the output so far, which may be the start of the key.
	held string
}

func (g *Gate) maskLive(out func(string)) *liveMask { return &liveMask{key: g.key(), out: out} }

func (m *liveMask) write(piece string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := hide(m.held+piece, m.key)
	cut := max(0, len(text)-len(m.key))
	for !strings.HasPrefix(m.key, text[cut:]) {
		cut++
	}
	m.held = text[cut:]
	if cut > 0 {
		m.out(text[:cut])
	}
}

func (m *liveMask) flush() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.held != "" {
		m.out(m.held)
		m.held = ""
	}
}
