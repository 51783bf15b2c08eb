package search

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
)

// byFrequency lists bytes from the most to the least common in source code. All others are rarer still.
const byFrequency = " et\t0rnaiosx,lc.udp)(f/1m\"hg=_2bA:SvyT3RE46I}{C8O5PNMLDFw9-7kBV][U*G'\\zHXW;<>&Yq!K+jZ|%Q#$`J@?^~"

// frequency ranks a byte from 0, rare, to 1, common.
func frequency(b byte) float64 {
	rank := strings.IndexByte(byFrequency, b)
	switch {
	case b >= 0xc0:
		return 0.5 // Text beyond ASCII has few different first bytes.
	case rank < 0:
		return 0
	}
	return 1 - float64(rank)/float64(len(byFrequency))
}

// prefilter finds the places where a pattern's required literals stand. It looks for each
// literal's rarest byte with bytes.IndexByte, which is vectorised, and compares the rest there.
type prefilter struct {
	anchors []anchor
	fold    bool
}

// anchor is a byte to look for, with the literals that it stands for.
type anchor struct {
	b       byte
	needles []needle
}

// needle is a literal, with the index of its anchor.
type needle struct {
	text string
	at   int
}

// newPrefilter returns nil if the pattern requires no literal.
func newPrefilter(re *syntax.Regexp) *prefilter {
	var a analysis
	set, _ := a.required(re.Simplify())
	if len(set) == 0 || slices.Contains(set, "") {
		return nil
	}
	if a.fold {
		set = set.folded()
	}
	p := &prefilter{fold: a.fold}
	for _, literal := range set {
		at := 0
		for i := range len(literal) {
			if frequency(literal[i]) < frequency(literal[at]) {
				at = i
			}
		}
		p.add(literal[at], needle{literal, at})
		if b := literal[at]; p.fold && 'a' <= b && b <= 'z' {
			p.add(b-'a'+'A', needle{literal, at})
		}
	}
	return p
}

func (p *prefilter) add(b byte, n needle) {
	i := slices.IndexFunc(p.anchors, func(a anchor) bool { return a.b == b })
	if i < 0 {
		i, p.anchors = len(p.anchors), append(p.anchors, anchor{b: b})
	}
	p.anchors[i].needles = append(p.anchors[i].needles, n)
}

// candidates appends to places, in order, at least one offset in each line of block that holds a literal.
func (p *prefilter) candidates(block []byte, places []int) []int {
	for _, a := range p.anchors {
		for at := 0; at < len(block); at++ {
			i := bytes.IndexByte(block[at:], a.b)
			if i < 0 {
				break
			}
			if at += i; p.standsAt(block, at, a.needles) {
				places, at = append(places, at), lineEnd(block, at)
			}
		}
	}
	slices.Sort(places)
	return places
}

func (p *prefilter) standsAt(block []byte, at int, needles []needle) bool {
	for _, n := range needles {
		start := at - n.at
		if start < 0 || start+len(n.text) > len(block) {
			continue
		}
		i := 0
		for i < len(n.text) && (block[start+i] == n.text[i] || p.fold && toLower(block[start+i]) == n.text[i]) {
			i++
		}
		if i == len(n.text) {
			return true
		}
	}
	return false
}

func toLower(b byte) byte {
	if b-'A' < 26 {
		return b + 'a' - 'A'
	}
	return b
}

// lineEnd returns the offset of the LF at or after at, or else the end of the block.
func lineEnd(block []byte, at int) int {
	if i := bytes.IndexByte(block[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(block)
}
