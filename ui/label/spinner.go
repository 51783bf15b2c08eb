package label

import "time"

// SpinnerStep is how often the spinner turns, and so how often a busy screen is worth drawing.
const SpinnerStep = 125 * time.Millisecond

// Spinner returns the frame of the busy sign for something that has run this long.
func Spinner(running time.Duration) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[int(running/SpinnerStep)%len(frames)])
}
