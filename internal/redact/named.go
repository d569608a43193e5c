package redact

import "strings"

const (
	minPasswordLen        = 4
	minProseLen           = 6
	minCredentialLen      = 8
	minPlainCredentialLen = 16
	minDoubtfulLen        = 20
)

var (
	dottedName = setOf(alnumChars + "_-.")
	linePrefix = setOf(" \t+-→" + digitChars) // indentation, a diff's sign or a line number
)

// assignment is a name that suggests a secret, and the way it leads to a value.
type assignment struct {
	view *view
	name span
	kind nameKind
	link link
}

// findNamed finds values that their name gives away, in settings, code, flags and sentences.
func findNamed(v *view) []span {
	return findAfter(v, readNamed, nameKeywords...)
}

func readNamed(v *view, keyword span) (span, bool) {
	name := span{v.skipBack(keyword.start, wordBytes, maxNameLen), v.skip(keyword.end, wordBytes, maxNameLen)}
	how, start := readLink(v, name)
	if how == noLink {
		return span{}, false
	}
	a := assignment{view: v, name: name, link: how}
	if a.kind = kindOfName(nameWords(v, a.qualifiedName())); a.kind == harmlessName {
		return span{}, false
	}
	if how == codeLink {
		if below, ok := startBelow(v, start); ok {
			return secretAt(v, below, a.valueBytes(), a.isSecretBelow)
		}
		start = skipLiteralPrefix(v, start)
	}
	secret, ok := secretAt(v, start, a.valueBytes(), a.isSecret)
	if end := v.skip(secret.end, closers, maxQuoteRun); ok && how == literalLink && a.startsLine() && v.endsLine(end) {
		secret.end = end // on a line of an env file, punctuation is part of the value
	}
	return secret, ok
}

// qualifiedName takes in the word before a lone "key", as in "API key" and "cache.key".
func (a assignment) qualifiedName() span {
	v := a.view
	if before := v.at(a.name.start - 1); v.lower[a.name.start:a.name.end] == "key" && (before == ' ' || before == '.') {
		return span{v.skipBack(a.name.start-1, letters, maxNameLen), a.name.end}
	}
	return a.name
}

func (a assignment) valueBytes() *byteSet {
	switch before := a.view.at(a.name.start - 1); {
	case before == '?', before == '&':
		return queryValue
	case before == ';':
		return listValue
	case before == '<':
		return elementValue
	case a.kind == passwordName, a.link == literalLink && a.isConstant():
		return passwordValue
	}
	return tokenValue
}

func (a assignment) isConstant() bool {
	return !lowerCase.hasAny(a.view.text[a.name.start:a.name.end])
}

func (a assignment) startsLine() bool {
	start := a.view.skipBack(a.name.start, dottedName, maxNameLen)
	return lineBreaks.has(a.view.at(a.view.skipBack(start, linePrefix, maxIndent) - 1))
}

func (a assignment) isSecret(val value) bool {
	switch {
	case !isOneWord(val):
		return a.kind == passwordName && isPassphrase(val.text)
	case a.view.at(a.name.end) == '>' && a.view.at(val.end) != '<' && val.end-val.start < sampleLen:
		return false // a <password> in a usage line, not an element
	case val.text[0] == '-' && !isRandom(val.text):
		return false // the next flag
	case !val.quoted && (a.link != literalLink || strings.IndexByte(`)"'`, a.view.at(val.end)) >= 0 && strings.Contains(val.text, "(")) && isExpression(val.text):
		return false
	case a.kind == doubtfulName:
		return a.isDoubtfulSecret(val)
	case a.link == proseLink:
		return a.isProseSecret(val)
	case a.kind == credentialName:
		return a.isCredential(val)
	}
	return a.isPassword(val)
}

// isSecretBelow asks more of a value on the next line, which may as well be the next field or statement.
func (a assignment) isSecretBelow(val value) bool {
	stands := val.quoted && a.view.at(a.view.skip(val.end, quotes, maxQuoteRun)) != ':' ||
		a.view.endsLine(val.end) && !strings.Contains(strings.TrimRight(val.text, "="), "=")
	return stands && isMixed(val.text) && !strings.Contains(val.text, ":") && a.isSecret(val)
}

func isPassphrase(s string) bool {
	lower := strings.ToLower(s)
	return len(s) < sampleLen && alnum.has(s[0]) && !lineBreaks.hasAny(s) && !containsAny(lower, secretWords) && !hasWord(lower, sentenceWords)
}

// isDoubtfulSecret takes hashes and UUIDs for keys into a table, unless an environment variable holds them.
func (a assignment) isDoubtfulSecret(val value) bool {
	s := val.text
	if len(s) < minDoubtfulLen || !isRandom(s) || a.link == proseLink {
		return false
	}
	if a.isConstant() {
		return true
	}
	return upperCase.count(s)*5 >= len(s) && lowerCase.count(s)*5 >= len(s)
}

func (a assignment) isProseSecret(val value) bool {
	s := val.text
	// Without "is", the next word is a value only in netrc files, SQL and the like.
	linked := strings.TrimLeft(a.view.text[a.name.end:val.start], " \t*"+quoteChars) != ""
	switch {
	case a.kind == credentialName && linked:
		return isRandom(s) || len(s) >= minCredentialLen && alnum.hasAll(s) && isMixed(s) && !namesSecret(s)
	case a.kind == credentialName:
		return isRandom(s) && len(s) >= minDoubtfulLen && !isHashOrPath(s)
	case !linked && strings.HasSuffix(a.view.lower[:a.name.end], "_pass") && lowerCase.has(a.view.at(a.name.end-1)):
		return false // nginx's proxy_pass and its kin
	case namesSecret(s), a.view.at(a.name.start-1) == '/', strings.Contains(s, "]("):
		return false
	case val.quoted && a.view.at(val.start-1) != '`':
		return true
	case digits.hasAll(s):
		return linked
	}
	return len(s) >= minProseLen && isMixed(s) && !isMeasure(s)
}

func isHashOrPath(s string) bool {
	const uuidLen, commitLen = 36, 40
	return hexBytes.hasAll(s) && (len(s) == uuidLen || len(s) == commitLen) || strings.Contains(s, "/") && !upperCase.hasAny(s)
}

// isMeasure reports whether s is like "12-character" or "256-bit".
func isMeasure(s string) bool {
	number, unit, ok := strings.Cut(s, "-")
	return ok && digits.hasAll(number) && lowerCase.hasAll(unit)
}

func (a assignment) isCredential(val value) bool {
	s := val.text
	name := a.view.lower[a.name.start:a.name.end]
	switch {
	case len(s) < minCredentialLen, name == "pass" && a.view.at(a.name.end) == ':' && strings.HasPrefix(s, "Test"):
		return false
	case isRandom(s):
		return true
	case val.quoted && len(s) >= minPlainCredentialLen && (lowerCase.hasAll(s) || digits.hasAll(s)):
		return true
	case a.link == literalLink && a.isConstant() && containsAny(name, []string{"secret", "token", "key"}):
		return true
	}
	return isMixed(s) && !namesSecret(s)
}

func (a assignment) isPassword(val value) bool {
	s := val.text
	switch {
	case a.link == literalLink && a.view.at(a.name.end) != ' ':
		return true
	case val.quoted:
		return !namesSecret(s) || lowerCase.hasAll(s) || digits.hasAny(s)
	case namesSecret(s):
		return false
	case isMixed(s), isRandom(s), digits.hasAll(s):
		return true
	}
	// A plain word alone after its name is a line of YAML or INI; in code, punctuation would follow.
	return a.startsLine() && a.view.endsLine(val.end) && (lowerCase.hasAll(s) || strings.Contains(s, "-"))
}
