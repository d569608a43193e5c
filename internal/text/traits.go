package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Traits are facts about a text's manner, which its terms do not show.
type Traits uint8

// The traits.
const (
	// Asks marks a text that ends in a question.
	Asks Traits = 1 << iota
	// FirstPerson and SecondPerson mark one that speaks of "I" or of "you".
	FirstPerson
	SecondPerson
	// Inquires marks one that asks how, why or the like, and not just for a yes.
	Inquires
	// Points marks one that refers to "this" or "that".
	Points
	turns
)

var traitWords = func() map[string]Traits {
	traits := map[string]Traits{}
	for trait, words := range map[Traits]string{
		FirstPerson:  "i my mine myself",
		SecondPerson: "you your yours",
		Inquires:     "how what when where which who why",
		Points:       "this that these those",
		// The t is that of "don't".
		turns: `no not never t cannot yes without except unless instead but only off out up down before after until
			above below over under from than more most few all some any both either once must may or`,
	} {
		for word := range strings.FieldsSeq(words) {
			traits[word] = trait
			traits[strings.ToUpper(word[:1])+word[1:]] = trait
			traits[strings.ToUpper(word)] = trait
		}
	}
	return traits
}()

func plainWords(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return r >= 0x80 || !isAlphanumeric(byte(r)) })
}

// TraitsOf reads the traits of English prose.
func TraitsOf(s string) Traits {
	var traits Traits
	if IsQuestion(s) {
		traits |= Asks
	}
	for word := range plainWords(s) {
		traits |= traitWords[word]
	}
	return traits
}

// Has reports whether t includes trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// IsQuestion reports whether s ends in one.
func IsQuestion(s string) bool { return strings.HasSuffix(strings.TrimRight(s, " \r\n\t*_)\"'"), "?") }

// TurningWords lists the small words of s that search ignores but that can reverse its sense.
func TurningWords(s string) string {
	var found []string
	for word := range plainWords(s) {
		if traitWords[word] == turns {
			found = append(found, strings.ToLower(word))
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

// IsMostlyLatin reports whether at least two in three of the letters of s are Latin.
func IsMostlyLatin(s string) bool {
	var latin, others int
	for _, r := range s {
		if unicode.Is(unicode.Latin, r) {
			latin++
		} else if unicode.IsLetter(r) {
			others++
		}
	}
	return latin >= 2*others
}

// IsName reports whether a word is spelt as names and codes are, and not as a plain word.
func IsName(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) })
}
