package redact

import (
	"math"
	"slices"
	"strings"
)

var (
	constantBytes   = setOf(upperChars + digitChars + "_")
	hexBytes        = setOf(digitChars + "abcdefABCDEF-")
	selectorBytes   = setOf(alnumChars + "_.?:->")
	pathBytes       = setOf(alnumChars + "_-./")
	passwordSymbols = setOf("!@#$%^&*+~")

	// secretWords name a secret, so a value that holds one usually refers to a secret kept elsewhere.
	secretWords = []string{"pass", "pw", "secret", "token", "key", "cred", "auth"}

	codeWords = strings.Fields("Auth Token Secret Password Credential Key _AUTH _TOKEN _SECRET _PASSWORD _KEY")

	placeholderParts = []string{"example", "placeholder", "your", "changeme", "change-me", "change_me", "dummy", "redacted", "xxxx", "***", "...", "…"}
	placeholderWords = strings.Fields("test fake mock sample todo tbd here foo bar replace insert xxx")

	// vocabulary is what stands in a value's place in code, schemas and messages.
	vocabulary = strings.Fields(`
		true false null nil none undefined yes no on off empty unset set default hidden masked required optional
		enabled disabled missing invalid incorrect wrong expired unknown error value input env file prompt
		string str text varchar bytes bool boolean number any object int32 int64 uint32 uint64
		base64 base64-encoded sha1 sha256 sha-256 sha512 md5 utf8 utf-8 argon2 argon2id pbkdf2 aes-256 ed25519 oauth2
		password passwd passphrase pass pwd secret token`)
	sentenceWords = strings.Fields("is are must should be not the to of for enter required invalid")
)

// isPlaceholder reports whether s stands in for a secret: a variable, a template, a mark or an example.
func isPlaceholder(s string) bool {
	if s == "" || isTemplate(s) || strings.Count(s, s[:1]) == len(s) {
		return true
	}
	lower := strings.ToLower(s)
	if slices.Contains(vocabulary, lower) || containsAny(lower, placeholderParts) {
		return true
	}
	return digits.count(s) <= 1 && !isRandom(s) && hasWord(lower, placeholderWords)
}

func isTemplate(s string) bool {
	if strings.HasPrefix(s, secretMark) || strings.HasPrefix(s, privateMark) || strings.HasPrefix(s, "${") ||
		!isRandom(s) && containsAny(s, []string{"${", "$(", "{{", "#{", "%(", "<%"}) {
		return true
	}
	inner := strings.TrimRight(s[1:], ">}]%")
	switch s[0] {
	case '$':
		name, _, _ := strings.Cut(strings.TrimPrefix(inner, "env:"), "/")
		return selectorBytes.hasAll(name) && (constantBytes.hasAll(name) || kindChanges(name) <= 2 && digits.count(name) <= 1)
	case '<', '{', '[', '%':
		return kindChanges(inner) <= 2 && !passwordSymbols.hasAny(inner)
	}
	return strings.HasSuffix(s, "%s") && !digits.hasAny(s)
}

// isReference reports whether s names where a secret is kept: a variable, a file or an address.
func isReference(s string) bool {
	switch {
	case strings.Contains(s, "://"), strings.HasPrefix(s, "arn:"):
		return true
	case isRandom(s):
		return false
	case s[0] == '/', strings.HasPrefix(s, "./"), strings.HasPrefix(s, "../"), strings.HasPrefix(s, "~/"):
		return pathBytes.hasAll(s[1:])
	}
	return constantBytes.hasAll(s) && strings.Contains(s, "_") && digits.count(s) <= 1
}

// namesSecret reports whether s reads like the name of a secret, as newPassword and tls-secret do.
func namesSecret(s string) bool {
	return pathBytes.hasAll(s) && digits.count(s) <= 1 && !isRandom(s) && containsAny(strings.ToLower(s), secretWords)
}

// isExpression reports whether unquoted s is code: a call, an index, a field or a long identifier.
func isExpression(s string) bool {
	s = strings.TrimLeft(strings.Replace(s, ".#", ".", 1), "&*!@+([")
	head := s
	if i := strings.IndexAny(s, "([{<"); i >= 0 {
		head = s[:i]
	}
	switch {
	case head == "":
		return true
	case !selectorBytes.hasAll(head), digits.has(head[0]):
		return false
	case isCodeName(head):
		return true
	case isRandom(s) && wordShare(s) < 0.25:
		return false
	case head != s:
		return !strings.ContainsAny(s, "@#^~")
	}
	last := strings.LastIndexAny(s, ".:>")
	return last > 0 && last+1 < len(s) && !digits.has(s[last+1]) && digits.count(s) <= 2 &&
		(lowerCase.has(s[0]) || !digits.has(s[len(s)-1]))
}

// isCodeName reports whether s is an identifier such as X509Credential, which digits and capitals make look random.
func isCodeName(s string) bool {
	numbers := strings.FieldsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
	return len(numbers) <= 2 && !digits.has(s[len(s)-1]) && containsAny(s, codeWords)
}

// isRandom reports whether s looks machine-made: it changes kind of character more often than camel case does.
func isRandom(s string) bool {
	const minLen = 12
	if len(s) < minLen {
		return false
	}
	changes := kindChanges(s)
	if digits.hasAny(s) {
		return changes*4 >= len(s) || changes >= 4 && wordShare(s) < 0.5
	}
	return changes >= 3 && wordShare(s) < 0.5 && upperCase.count(s)*4 >= len(s) && lowerCase.count(s)*4 >= len(s)
}

// wordShare returns the part of s that lies in runs of small letters long enough to be words.
func wordShare(s string) float64 {
	const minWordLen = 4
	inWords, run := 0, 0
	for i := range len(s) {
		switch run++; {
		case !lowerCase.has(s[i]):
			run = 0
		case run == minWordLen:
			inWords += run
		case run > minWordLen:
			inWords++
		}
	}
	return float64(inWords) / float64(len(s))
}

// isMixed reports whether s has a digit or a symbol among its letters, as chosen passwords do and words do not.
func isMixed(s string) bool {
	return letters.hasAny(s) && (digits.hasAny(s) || passwordSymbols.hasAny(strings.Trim(s, "*&!")))
}

// kindChanges counts the places where a letter meets a digit, or a capital follows a small letter.
func kindChanges(s string) int {
	n := 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		if lowerCase.has(a) && upperCase.has(b) || letters.has(a) && digits.has(b) || digits.has(a) && letters.has(b) {
			n++
		}
	}
	return n
}

// entropy returns the Shannon entropy of s in bits per byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasWord(lower string, words []string) bool {
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return strings.ContainsRune(" _-.", r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}
