package splice

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxVotes bounds the places that one common line, such as "}", can vote for.
	maxVotes = 50
	// minLikeness is the share of letter pairs that makes a line worth showing.
	minLikeness = 0.4
)

// MissError says that the text to replace is not in the file, and what comes nearest.
type MissError struct {
	// Nearest holds the most similar lines, from line number First. It is empty if nothing is similar.
	Nearest []string
	First   int
	// Differs is the index in Nearest of the first line that differs, and Sent what was asked for there.
	Differs int
	Sent    string
	// LookAlike, if set, is the text as the file has it from line First, with other quotes, dashes or spaces.
	LookAlike string
}

func (e *MissError) Error() string { return "the text is not in the file" }

// miss is advice only: similarity never decides what is changed.
func (d *document) miss(wanted []draftLine) error {
	if e := d.lookAlike(wanted); e != nil {
		return e
	}
	first, found := d.nearestByLines(wanted)
	if !found {
		first, found = d.nearestByLetters(wanted)
	}
	e := &MissError{First: max(first, 0) + 1, Differs: -1}
	if !found {
		return e
	}
	inText := false
	for i, line := range wanted {
		if first+i < 0 || first+i >= d.lineCount() {
			continue
		}
		actual := d.lineText(first + i)
		// The first and last lines of a text may be parts of the file's.
		partial := i == 0 && strings.HasSuffix(actual, line.body) || i == len(wanted)-1 && strings.HasPrefix(actual, line.body)
		// A line that differs only in space is named if no other differs.
		if textDiffers := trim(actual) != trim(line.body); actual != line.body && !partial && (e.Differs < 0 || textDiffers && !inText) {
			e.Differs = len(e.Nearest)
			e.Sent = line.body
			inText = textDiffers
		}
		e.Nearest = append(e.Nearest, actual)
	}
	return e
}

// plainPunctuation turns each typographic quote, dash and space into its ASCII twin.
func plainPunctuation(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case r >= '‘' && r <= '‛':
			return '\''
		case r >= '“' && r <= '‟':
			return '"'
		case r >= '‐' && r <= '―' || r == '−':
			return '-'
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, s)
}

// lookAlike finds the text with other punctuation, even as a small part of a long line.
func (d *document) lookAlike(wanted []draftLine) *MissError {
	var bodies []string
	for _, line := range wanted {
		bodies = append(bodies, line.body)
	}
	sent := strings.Join(bodies, "\n")
	plain := plainPunctuation(d.text)
	at := strings.Index(plain, plainPunctuation(sent))
	if at < 0 || strings.Contains(d.text, sent) {
		return nil
	}
	start := charactersLength(d.text, utf8.RuneCountInString(plain[:at]))
	actual := d.text[start : start+charactersLength(d.text[start:], utf8.RuneCountInString(sent))]
	return &MissError{First: d.lineAt(start) + 1, Differs: -1, LookAlike: actual}
}

// charactersLength returns the bytes of the first n characters of s.
func charactersLength(s string, n int) int {
	for at := range s {
		if n--; n < 0 {
			return at
		}
	}
	return len(s)
}

// nearestByLines lets each line that is in the file vote, by its length, for where the text would start.
func (d *document) nearestByLines(wanted []draftLine) (first int, found bool) {
	indexes := map[string][]int{}
	size := 0
	for i, line := range wanted {
		if body := trim(line.body); body != "" && len(indexes[body]) < maxVotes {
			indexes[body] = append(indexes[body], i)
			size += len(body)
		}
	}
	votes := map[int]int{}
	most := 0
	for at := range d.lineCount() {
		body := trim(d.lineText(at))
		for _, i := range indexes[body] {
			if votes[at-i] += len(body); votes[at-i] > most {
				first = at - i
				most = votes[at-i]
			}
		}
	}
	// A brace or two in common says nothing.
	return first, most > min(size/5, 20)
}

// nearestByLetters places the text by the line that shares most pairs of letters with its longest line.
func (d *document) nearestByLetters(wanted []draftLine) (first int, found bool) {
	longest := 0
	key := ""
	for i, line := range wanted {
		if body := trim(line.body); len(body) > len(key) {
			longest = i
			key = body
		}
	}
	// seenOn holds, for each pair in key, the last line that had it, from 2; 1 is no line yet.
	seenOn := make([]int, 1<<16)
	pairs := 0
	for i := 1; i < len(key); i++ {
		if pair := int(key[i-1])<<8 | int(key[i]); seenOn[pair] == 0 {
			seenOn[pair] = 1
			pairs++
		}
	}
	best := minLikeness
	for at := range d.lineCount() {
		line := trim(d.lineText(at))
		shared := 0
		for i := 1; i < len(line); i++ {
			if pair := int(line[i-1])<<8 | int(line[i]); seenOn[pair] != 0 && seenOn[pair] != at+2 {
				seenOn[pair] = at + 2
				shared++
			}
		}
		// Extra length counts only a little against a line, as the text may be a part of it.
		if likeness := float64(shared) / (float64(pairs) + 0.1*float64(max(len(line)-len(key), 1))); likeness > best {
			first = at - longest
			found = true
			best = likeness
		}
	}
	return first, found
}
