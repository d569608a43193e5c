package wordpiece

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes is the length beyond which BERT calls a word unknown.
const maxWordRunes = 100

// ideographs are the blocks that BERT was trained to read one character at a
// time. They are not quite unicode.Han.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// words splits folded text at spaces and around punctuation and ideographs.
// A word is valid only until the next one is asked for.
func words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		flush := func() bool {
			more := len(word) == 0 || yield(word)
			word = word[:0]
			return more
		}
		for r := range folded(text) {
			alone := standsAlone(r)
			if (alone || r == ' ') && !flush() {
				return
			}
			// Past this size the word is unknown whatever follows.
			if r != ' ' && len(word) <= maxWordRunes*utf8.UTFMax {
				word = utf8.AppendRune(word, r)
			}
			if alone && !flush() {
				return
			}
		}
		flush()
	}
}

// folded yields text in lower case, without accents or invisible characters,
// and with every kind of space as ' '.
func folded(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		emit := func(r rune) bool {
			switch {
			case isDropped(r):
				return true
			case unicode.IsSpace(r):
				return yield(' ')
			default:
				return yield(unicode.ToLower(r))
			}
		}
		for _, r := range text {
			if r < utf8.RuneSelf {
				if !emit(r) {
					return
				}
				continue
			}
			for _, part := range norm.NFD.String(string(r)) {
				if !emit(part) {
					return
				}
			}
		}
	}
}

func isDropped(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Mn, unicode.Cc, unicode.Cf, unicode.Co)
}

func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.In(r, unicode.P, ideographs)
}
