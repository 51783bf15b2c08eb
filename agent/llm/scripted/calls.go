package scripted

import "encoding/json"

// With returns a call of a tool, with its arguments given as names and values in turn.
func With(tool string, pairs ...string) Call {
	arguments := map[string]string{}
	for i := 0; i+1 < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	encoded, _ := json.Marshal(arguments) // strings always encode
	return Call{Name: tool, Arguments: string(encoded)}
}

// Edit returns a call of edit_file.
func Edit(path, from, to string) Call {
	return With("edit_file", "path", path, "old_string", from, "new_string", to)
}

// Write returns a call of write_file.
func Write(path, content string) Call { return With("write_file", "path", path, "content", content) }

// Read returns a call of read_file.
func Read(path string) Call { return With("read_file", "path", path) }

// Bash returns a call of bash.
func Bash(command string) Call { return With("bash", "command", command) }

// Calling returns a reply that only makes calls.
func Calling(calls ...Call) Reply { return Reply{Calls: calls} }

// Saying returns a reply that only has words.
func Saying(text string) Reply { return Reply{Text: text} }
