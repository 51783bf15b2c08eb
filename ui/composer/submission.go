package composer

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// mentionOpeners may stand between a space and the @ of a mention.
	mentionOpeners = "([{"
	// mentionClosers at the end of a mention belong to the sentence.
	mentionClosers = `.,;:!?)]}'"` + "`"
)

// Submission is what the user sent.
type Submission struct {
	// Text is all of it, with pastes in full. It is set for commands too.
	Text string
	// Mentions are the words after an @, once each and without quotes: a path, or
	// path:10-20. Whether there is such a file is not checked. Folded pastes have none.
	Mentions []string
	// Command is the name after a leading slash, known or not, and Arguments is what follows it.
	Command, Arguments string
	// Shell is what follows a leading "!".
	Shell string
}

// parse reads the text with its pastes still folded, so that what they hold is never a command.
func (c *Composer) parse(typed string) *Submission {
	s := &Submission{Text: c.pastes.expand(typed)}
	if typed[0] == '!' {
		s.Shell = strings.TrimSpace(s.Text[1:])
		return s
	}
	s.Mentions = Mentions(typed)
	if rest, ok := strings.CutPrefix(typed, "/"); ok {
		word := rest[:wordEnd(rest)]
		if s.Command = c.commandNamed(word); s.Command != "" {
			s.Arguments = c.pastes.expand(strings.TrimSpace(rest[len(word):]))
		}
	}
	return s
}

// commandNamed returns the command that word is or could be, or "" for a path or other text.
func (c *Composer) commandNamed(word string) string {
	for _, command := range c.completion.commands {
		if strings.EqualFold(command.Name, word) {
			return command.Name
		}
	}
	if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }) {
		return ""
	}
	return word
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || isFold(r) }

func wordEnd(s string) int {
	if end := strings.IndexFunc(s, endsWord); end >= 0 {
		return end
	}
	return len(s)
}

// startsMention reports whether an @ after this text is a mention, and not part of an address.
// Chinese and Japanese put no space before it.
func startsMention(before string) bool {
	before = strings.TrimRight(before, mentionOpeners)
	r, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || endsWord(r) || isCJKPunctuation(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

func isCJKPunctuation(r rune) bool { return strings.ContainsRune("，。、；：！？", r) }

// Mentions finds the mentions in text, as Submission.Mentions has them.
func Mentions(text string) []string {
	var found []string
	seen := map[string]bool{}
	for at := 0; at < len(text); at++ {
		if text[at] != '@' || !startsMention(text[:at]) {
			continue
		}
		mention, size := readMention(text[at+1:])
		if mention != "" && !seen[mention] {
			found, seen[mention] = append(found, mention), true
		}
		at += size
	}
	return found
}

// readMention reads what follows an @: a word, or a quoted path and perhaps a range.
func readMention(s string) (mention string, size int) {
	if quoted, err := strconv.QuotedPrefix(s); err == nil && s[0] == '"' {
		mention, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		if s, size = s[len(quoted):], len(quoted); !strings.HasPrefix(s, ":") {
			return mention, size
		}
	}
	word := s[:wordEnd(s)]
	if end := strings.IndexFunc(word, isCJKPunctuation); end >= 0 {
		word = word[:end]
	}
	return mention + strings.TrimRight(word, mentionClosers), size + len(word)
}

// writeMention is the inverse of readMention: it quotes a path that would not be read back as it is.
func writeMention(path string) string {
	quoted := strconv.Quote(path)
	if read, _ := readMention(path); read != path || quoted[1:len(quoted)-1] != path {
		return "@" + quoted
	}
	return "@" + path
}
