package session

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"sayso/agent/event"
	"sayso/config/safefile"
)

// Log is an open session. One goroutine owns it.
type Log struct {
	View
	// Damaged counts the lines that could not be read when the log was opened.
	Damaged int

	id, path string
	file     *os.File
	unlock   func()
	// unsaved waits for the session to be worth a file, or for a failed write to be tried again.
	unsaved []byte
	wanted  bool
	// scratch marks a log that is never saved.
	scratch bool
}

// Scratch returns an empty log that goes by this one's name, and is kept only in memory.
func (l *Log) Scratch() *Log { return &Log{id: l.id, path: l.path, scratch: true} }

// ID returns the session's name.
func (l *Log) ID() string { return l.id }

// Path returns the log's file, which may not exist yet.
func (l *Log) Path() string { return l.path }

// Saved reports whether the session has a file to be resumed from.
func (l *Log) Saved() bool { return l.file != nil }

// Append adds a durable event. If the write fails, the views still have the
// event, and it is written with the next one.
func (l *Log) Append(e event.Event) error {
	if end, ok := e.(event.ToolEnd); ok {
		e = end.WithoutDiff()
	}
	l.apply(e)
	if l.scratch {
		return nil
	}
	line, err := event.Line(e)
	if err != nil {
		return err
	}
	l.unsaved = append(l.unsaved, line...)
	switch e.(type) {
	case event.UserMessage, event.Intent, event.FilesChanged:
		l.wanted = true
	}
	if !l.wanted {
		return nil
	}
	if err := l.flush(); err != nil {
		return fmt.Errorf("the session could not be saved: %w", err)
	}
	return nil
}

// Keep gives the session its file, though it has no message yet.
func (l *Log) Keep() error {
	if l.scratch || l.wanted {
		return nil
	}
	l.wanted = true
	return l.flush()
}

func (l *Log) flush() error {
	if l.file == nil {
		if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
			return err
		}
		if err := l.hold(os.O_CREATE | os.O_EXCL); err != nil {
			return err
		}
	}
	written, err := l.file.Write(l.unsaved)
	if err != nil {
		l.unsaved = l.unsaved[written:]
		return err
	}
	l.unsaved = nil
	return nil
}

const locksFolder = "locks"

// hold opens the log's file and keeps other copies of sayso from writing to it.
// The lock is a file of its own, as on Windows a locked file cannot be read either.
func (l *Log) hold(flags int) error {
	unlock, err := safefile.TryLock(filepath.Join(filepath.Dir(l.path), locksFolder, l.id))
	if errors.Is(err, safefile.ErrHeld) {
		return fmt.Errorf("session %s is open in another sayso: go on there, or quit that one first", l.id)
	}
	if err != nil {
		unlock = func() {} // a file system without locks is no reason to save nothing
	}
	file, err := os.OpenFile(l.path, os.O_RDWR|os.O_APPEND|flags, 0o600)
	if err != nil {
		unlock()
		return err
	}
	l.file = file
	l.unlock = unlock
	return nil
}

// read loads the views from the log's file.
func (l *Log) read(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return fmt.Errorf("reading %s: %w", l.path, err)
	}
	records, damaged := parse(data)
	for _, record := range records {
		if head, ok := record.(header); !ok {
			l.apply(record)
		} else if err := head.check(l.path); err != nil {
			return err
		}
	}
	l.Damaged = damaged
	if len(data) > 0 && data[len(data)-1] != '\n' {
		l.unsaved = []byte("\n") // so that the next record does not join the cut one
	}
	return nil
}

// Checkpoint returns where the session keeps the state of the files while a command runs.
func (l *Log) Checkpoint() string { return filepath.Join(filepath.Dir(l.path), checkpoints, l.id) }

// Close tries once more to write what is unsaved, makes the log durable and lets other copies of sayso open it.
func (l *Log) Close() (err error) {
	if l.wanted && len(bytes.TrimSpace(l.unsaved)) > 0 {
		err = l.flush()
	}
	if l.file == nil {
		return err
	}
	defer l.unlock()
	return errors.Join(err, l.file.Sync(), l.file.Close())
}
