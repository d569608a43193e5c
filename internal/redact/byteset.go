package redact

// byteSet is a class of bytes with a constant-time test.
type byteSet [256]bool

const (
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digitChars = "0123456789"
	alnumChars = lowerChars + upperChars + digitChars
	spaceChars = " \t\r\n"
	quoteChars = "\"'`"
)

var (
	lowerCase  = setOf(lowerChars)
	upperCase  = setOf(upperChars)
	letters    = setOf(lowerChars + upperChars)
	digits     = setOf(digitChars)
	alnum      = setOf(alnumChars)
	wordBytes  = setOf(alnumChars + "_-")
	blanks     = setOf(" \t")
	lineBreaks = setOf("\r\n")
	spaces     = setOf(spaceChars)
	quotes     = setOf(quoteChars)
)

func setOf(chars string) *byteSet {
	var set byteSet
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return &set
}

func allBut(chars string) *byteSet {
	set := setOf(chars)
	for c := range set {
		set[c] = !set[c]
	}
	return set
}

func (set *byteSet) has(c byte) bool { return set[c] }

// count returns how many bytes of s are in the set.
func (set *byteSet) count(s string) int {
	n := 0
	for i := range len(s) {
		if set[s[i]] {
			n++
		}
	}
	return n
}

func (set *byteSet) hasAll(s string) bool { return set.count(s) == len(s) }

func (set *byteSet) hasAny(s string) bool { return set.count(s) > 0 }
