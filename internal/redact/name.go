package redact

import (
	"slices"
	"strings"
)

// nameKind is what a name says about its value, from least to most telling.
type nameKind int

const (
	harmlessName   nameKind = iota
	doubtfulName            // FOO_KEY: only a machine-made value is a secret
	credentialName          // api_key, token: so is anything unlike a word
	passwordName            // even a plain word may be
)

const maxNameLen = 48

var (
	nameKeywords = []string{"pass", "pw", "secret", "token", "key", "auth", "cred", "_pat", "_sk", "salt"}

	// stageWords may follow the telling word of a name without changing its meaning.
	stageWords = strings.Fields("prod production staging stage dev local test live old new value base b64 base64 confirmation")
	// aboutWords end the name of a fact about a secret.
	aboutWords = strings.Fields("id ids name path file dir url uri endpoint hash sha sha256 digest fingerprint type ref commit version prefix arn at")

	secretKeyWords  = strings.Fields("api secret private access auth signing encryption master license licence account client app admin service subscription shared preshared hmac jwt deploy")
	plainKeyWords   = strings.Fields("cache session public pub primary foreign partition sort row object idempotency dedupe lookup map host site publishable")
	plainTokenWords = strings.Fields("page next continuation cursor sync cancellation idempotency")
)

// nameWords splits snake, kebab and camel case into lower-case words, and drops digits.
func nameWords(v *view, name span) []string {
	words := make([]string, 0, 8)
	for i := name.start; i < name.end; {
		end := v.skip(i, upperCase, name.end-i)
		if end-i > 1 && end < name.end && lowerCase.has(v.text[end]) {
			end-- // the K of APIKey
		} else {
			end = v.skip(end, lowerCase, name.end-end)
		}
		if end > i {
			words = append(words, v.lower[i:end])
		}
		i = max(end, i+1)
	}
	return words
}

func kindOfName(words []string) nameKind {
	for len(words) > 1 && slices.Contains(stageWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	previous, kind := "", harmlessName
	for i, word := range words {
		own := kindOfWord(previous, word)
		switch last := i == len(words)-1; {
		case last && own != harmlessName:
			return own
		case last && slices.Contains(aboutWords, word) && previous+word != "secretid":
			return harmlessName
		case own >= credentialName:
			kind = doubtfulName
		}
		previous = word
	}
	return kind
}

func kindOfWord(previous, word string) nameKind {
	switch word {
	case "pass", "pw", "pwd":
		// Alone, these are more often a test's result or the working directory.
		if previous == "" {
			return credentialName
		}
		return passwordName
	case "sshpass", "requirepass", "storepass", "keypass", "masterauth":
		return passwordName
	case "auth", "authorization", "credential", "credentials", "creds":
		return credentialName
	case "pat", "sk", "salt":
		return doubtfulName
	case "key", "keys":
		return kindOfKey(previous)
	}
	switch {
	case strings.HasSuffix(word, "password"), strings.HasSuffix(word, "passwd"), word == "passphrase", word == "passcode":
		return passwordName
	case strings.HasSuffix(word, "token") && slices.Contains(plainTokenWords, previous):
		return harmlessName
	case strings.HasSuffix(word, "token"), strings.HasSuffix(word, "secret"):
		return credentialName
	case strings.HasSuffix(word, "key") && slices.Contains(secretKeyWords, strings.TrimSuffix(word, "key")):
		return credentialName
	}
	return harmlessName
}

func kindOfKey(qualifier string) nameKind {
	switch {
	case slices.Contains(secretKeyWords, qualifier):
		return credentialName
	case slices.Contains(plainKeyWords, qualifier):
		return harmlessName
	}
	return doubtfulName
}
