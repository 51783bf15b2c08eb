package safefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrNewer marks a file in a format that this sayso does not know yet.
var ErrNewer = errors.New("written by a newer sayso")

// ReadJSON reads a JSON object whose "version" is at most newest. A missing file gives the zero value.
func ReadJSON[T any](path string, newest int) (T, error) {
	var value, zero T
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return zero, nil
	}
	if err != nil {
		return zero, err
	}
	// The version is read alone, as a newer format may not fit T.
	var header struct {
		Version int `json:"version"`
	}
	if err = json.Unmarshal(data, &header); err == nil {
		if header.Version > newest {
			return zero, fmt.Errorf("%s was %w (format %d; this one reads up to %d) and is left untouched: upgrade sayso",
				path, ErrNewer, header.Version, newest)
		}
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return zero, fmt.Errorf("%s is damaged (%w): fix or delete it", path, err)
	}
	return value, nil
}

// WriteJSON is Write for a value that people may want to read.
func WriteJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(data, '\n'))
}
