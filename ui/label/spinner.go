package label

import "time"

// Spinner returns the frame of the busy sign for something that has run this long.
func Spinner(running time.Duration) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[int(running/(125*time.Millisecond))%len(frames)])
}
