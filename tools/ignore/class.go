package ignore

import "strings"

// byteSet is a set of bytes. Git matches bytes, not characters.
type byteSet [4]uint64

func (s *byteSet) has(b byte) bool { return s[b>>6]&(1<<(b&63)) != 0 }

func (s *byteSet) add(low, high byte, fold bool) {
	for b := int(low); b <= int(high); b++ {
		s[b>>6] |= 1 << (b & 63)
		if lower := b | 0x20; fold && 'a' <= lower && lower <= 'z' {
			s[b>>6] |= 1 << ((b ^ 0x20) & 63)
		}
	}
}

func (s byteSet) inverse() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// parseClass reads a bracket expression, from just after its "[".
func parseClass(text string, fold bool) (set byteSet, rest string, ok bool) {
	negated := strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")
	if negated {
		text = text[1:]
	}
	// The first member may be "]" itself.
	for first := true; first || !strings.HasPrefix(text, "]"); first = false {
		if text, ok = parseMember(&set, text, fold); !ok {
			return set, "", false
		}
	}
	if negated {
		set = set.inverse()
	}
	return set, text[1:], true
}

// parseMember adds one byte, range or named class to set.
func parseMember(set *byteSet, text string, fold bool) (rest string, ok bool) {
	if inner, opens := strings.CutPrefix(text, "[:"); opens {
		inner, rest, closed := strings.Cut(inner, "]")
		if name, named := strings.CutSuffix(inner, ":"); closed && named {
			ranges := namedClass(name)
			for i := 0; i < len(ranges); i += 2 {
				set.add(ranges[i], ranges[i+1], fold)
			}
			return rest, ranges != ""
		}
	}
	low, rest, ok := unescape(text)
	set.add(low, low, fold)
	if len(rest) > 1 && rest[0] == '-' && rest[1] != ']' {
		var high byte
		high, rest, ok = unescape(rest[1:])
		set.add(low, high, fold)
	}
	return rest, ok
}

// namedClass gives a POSIX class as pairs of first and last bytes.
func namedClass(name string) string {
	return map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
		"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
	}[name]
}
