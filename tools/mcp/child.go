package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
	"sayso/config/crash"
	"sayso/tools/shell"
	"sayso/tools/shell/group"
)

const (
	maxMessage = 16 << 20
	// maxQuote is how much of a server's stderr or junk is quoted.
	maxQuote = 400
)

// child is a local server, spoken to over its stdin and stdout.
type child struct {
	cmd    *exec.Cmd
	group  *group.Group
	stdin  io.WriteCloser
	stdout *messages
	stderr lastBytes
	// exited is closed when the process has ended, and quit set if it did so unforced.
	exited chan struct{}
	quit   bool
}

func startChild(c config.MCPServer, o Options, onJunk func(string)) (*child, error) {
	cmd := exec.Command(c.Command, c.Args...)
	cmd.Dir, cmd.Env = o.Dir, append([]string{}, o.Env...)
	for name, value := range c.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	group.Detach(cmd)
	// With a pipe of our own, Wait cannot close it before the last message is read.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	p := &child{cmd: cmd, stdout: newMessages(reader, onJunk), exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = writer, &p.stderr, parting
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		p.group, err = group.Start(cmd)
	}
	if err != nil {
		reader.Close()
		return nil, fmt.Errorf("%w; check its command in the settings", err)
	}
	go func() {
		defer crash.Catch()
		_ = cmd.Wait() // ProcessState says how it went.
		close(p.exited)
		p.group.End() // Its children could hold stdout open and hide its end.
	}()
	return p, nil
}

func (p *child) transport() sdk.Transport {
	return &sdk.IOTransport{Reader: p.stdout, Writer: p.stdin, MaxLineLength: -1} // messages has the limit.
}

func (p *child) end() {
	p.stdin.Close()
	select {
	case <-p.exited:
		p.quit = true
	case <-time.After(parting):
	}
	p.group.End()
	p.stdout.Close()
}

func (p *child) explain(err error) string {
	text := oneLine(err.Error())
	if p.quit && !p.cmd.ProcessState.Success() && !errors.Is(err, errTooLong) {
		text = "it ended with " + p.cmd.ProcessState.String()
	}
	if last := oneLine(p.stderr.String()); last != "" {
		text += "; its last words: " + last
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(shell.Clean(text)), " ") }

// lastBytes keeps the end of what is written to it.
type lastBytes struct {
	mu   sync.Mutex
	kept []byte
}

func (l *lastBytes) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = append(l.kept, p[max(0, len(p)-maxQuote):]...)
	l.kept = slices.Delete(l.kept, 0, max(0, len(l.kept)-maxQuote))
	return len(p), nil
}

func (l *lastBytes) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.kept)
}

var errTooLong = fmt.Errorf("it sent a message of more than %d MB", maxMessage>>20)

// messages passes on only the lines that are JSON-RPC. The SDK would end the session at the first banner or log line.
type messages struct {
	io.Closer
	lines   *bufio.Scanner
	pending []byte
	// onJunk hears of the first line that is dropped.
	onJunk func(string)
}

func newMessages(r io.ReadCloser, onJunk func(string)) *messages {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxMessage)
	return &messages{Closer: r, lines: lines, onJunk: onJunk}
}

func (m *messages) Read(p []byte) (int, error) {
	for len(m.pending) == 0 {
		if !m.lines.Scan() {
			if errors.Is(m.lines.Err(), bufio.ErrTooLong) {
				return 0, errTooLong
			}
			return 0, io.EOF
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(m.lines.Bytes(), []byte("\uFEFF")))
		if isMessage(line) {
			m.pending = slices.Concat(line, []byte{'\n'})
		} else if len(line) > 0 && m.onJunk != nil {
			m.onJunk(string(line[:min(len(line), maxQuote)]))
			m.onJunk = nil
		}
	}
	n := copy(p, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

func isMessage(line []byte) bool {
	if !json.Valid(line) {
		return false
	}
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}
