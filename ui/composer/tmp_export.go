package composer

// Mentions returns the files that a text names with @.
func Mentions(text string) []string { return mentions(text) }
