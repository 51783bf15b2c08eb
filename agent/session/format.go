// Package session keeps a conversation as an append-only log on disk, and
// derives the model's context and the transcript's history from it.
package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"sayso/agent/event"
	"sayso/config/crash"
)

// formatVersion changes only when older programs would misread a log. New
// record types and fields do not change it: readers pass over them.
const formatVersion = 1

// header is a log's first line.
type header struct {
	Version   int       `json:"version"`
	ID        string    `json:"id"`
	Workspace string    `json:"workspace"`
	Created   time.Time `json:"created"`
}

// Type makes the header a record like any other.
func (header) Type() string { return "session" }

func (h header) check(path string) error {
	if h.Version > formatVersion {
		return fmt.Errorf("%s is in session format %d, and this sayso reads up to %d: upgrade sayso to open it",
			path, h.Version, formatVersion)
	}
	return nil
}

// decode reads one line. A record of a type that it does not know gives nil.
func decode(line []byte) (event.Event, error) {
	kind, err := typeOf(line)
	if err != nil {
		return nil, err
	}
	switch kind {
	case header{}.Type():
		// Only the version is read, as a newer header may differ in all else.
		var head struct{ Version int }
		err := json.Unmarshal(line, &head)
		return header{Version: head.Version}, err
	case event.RunStart{}.Type():
		return as[event.RunStart](line)
	case event.Prefix{}.Type():
		return as[event.Prefix](line)
	case event.UserMessage{}.Type():
		return as[event.UserMessage](line)
	case event.ModelEnd{}.Type():
		return as[event.ModelEnd](line)
	case event.ToolStart{}.Type():
		return as[event.ToolStart](line)
	case event.TaskStep{}.Type():
		return as[event.TaskStep](line)
	case event.ToolEnd{}.Type():
		return as[event.ToolEnd](line)
	case event.FilesChanged{}.Type():
		return as[event.FilesChanged](line)
	case event.Intent{}.Type():
		return as[event.Intent](line)
	case event.ReviewClose{}.Type():
		return as[event.ReviewClose](line)
	case event.TestRun{}.Type():
		return as[event.TestRun](line)
	case event.Notice{}.Type():
		return as[event.Notice](line)
	case event.Compaction{}.Type():
		return as[event.Compaction](line)
	case event.Rewound{}.Type():
		return as[event.Rewound](line)
	case event.RunEnd{}.Type():
		return as[event.RunEnd](line)
	}
	if !json.Valid(line) {
		return nil, errors.New("not JSON")
	}
	return nil, nil
}

func as[E event.Event](line []byte) (event.Event, error) {
	var record E
	if err := json.Unmarshal(line, &record); err != nil {
		return nil, err
	}
	return record, nil
}

// typeOf spares a second parse of the lines that sayso wrote, where the type comes first.
func typeOf(line []byte) (string, error) {
	if rest, ok := bytes.CutPrefix(line, []byte(`{"type":"`)); ok {
		kind, _, _ := bytes.Cut(rest, []byte(`"`))
		return string(kind), nil
	}
	var record struct{ Type string }
	err := json.Unmarshal(line, &record)
	return record.Type, err
}

// parse reads a whole log on every core, and counts the lines that were damaged.
func parse(data []byte) (records []event.Event, damaged int) {
	var lines [][]byte
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		// A power cut can leave a run of NULs with a whole record behind it.
		if last := bytes.LastIndexByte(line, 0); last >= 0 {
			damaged++
			line = bytes.Trim(line, "\x00\r\n")
			line = line[bytes.LastIndexByte(line, 0)+1:]
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	decoded, failures := make([]event.Event, len(lines)), make([]error, len(lines))
	var workers sync.WaitGroup
	stride := runtime.GOMAXPROCS(0)
	for first := range stride {
		workers.Go(func() {
			defer crash.Catch()
			for i := first; i < len(lines); i += stride {
				decoded[i], failures[i] = decode(lines[i])
			}
		})
	}
	workers.Wait()
	for i, record := range decoded {
		if failures[i] != nil {
			damaged++
		} else if record != nil {
			records = append(records, record)
		}
	}
	return records, damaged
}
