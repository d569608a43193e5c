package redact

import (
	"slices"
	"strings"
)

const (
	maxCookieLen      = 4096
	maxUserLen        = 128
	maxURLPasswordLen = 2048
)

var (
	authSchemes = strings.Fields("bearer basic token bot apikey api-key key digest negotiate ntlm oauth ssws splunk")

	userBytes     = allBut(spaceChars + quoteChars + ":/?#<>")
	urlBytes      = allBut(spaceChars + "\"`<>")
	cookieGap     = setOf("; ")
	dsnPassword   = allBut(spaceChars + quoteChars + ":")
	sessionCookie = []string{"sess", "sid", "token", "auth", "jwt"}
)

// findAuthorization finds the credential after a scheme such as Bearer or Basic.
func findAuthorization(v *view) []span {
	return append(findAfter(v, readAuthorization, "authorization"), findAfter(v, readBearer, "bearer ")...)
}

func readAuthorization(v *view, name span) (span, bool) {
	how, i := readLink(v, name)
	if how == noLink || how == proseLink {
		return span{}, false
	}
	i = v.skip(i, nameClosers, maxQuoteRun)
	end := v.skip(i, wordBytes, maxNameLen)
	if v.at(end) != ' ' || quotes.has(v.at(end+1)) || !slices.Contains(authSchemes, v.lower[i:end]) {
		return span{}, false
	}
	return secretAt(v, v.skip(end, blanks, maxIndent), tokenValue, func(val value) bool {
		isWord := lowerCase.hasAll(val.text) && len(val.text) < minDoubtfulLen
		isParameter := strings.HasSuffix(val.text, "=") && !isRandom(val.text) && !upperCase.hasAny(val.text)
		isVariable := namesSecret(val.text) && !strings.Contains(val.text, "-")
		return len(val.text) >= minProseLen && !isWord && !isParameter && !isVariable && !isExpression(val.text)
	})
}

func readBearer(v *view, word span) (span, bool) {
	return secretAt(v, word.end, tokenValue, func(val value) bool {
		return !val.quoted && isRandom(val.text)
	})
}

// findCookies finds the values in Cookie and Set-Cookie headers that could open a session.
func findCookies(v *view) []span {
	var spans []span
	i := 0
	for at := range v.occurrences("cookie") {
		if at < i {
			continue
		}
		how, start := readLink(v, span{at, at + len("cookie")})
		if how == noLink {
			continue
		}
		for i = v.skip(start, quotes, maxQuoteRun); ; {
			nameEnd := v.skip(i, dottedName, maxNameLen)
			if v.at(nameEnd) != '=' {
				break
			}
			val := readValue(v, escapeEnd(v, nameEnd), listValue, maxCookieLen)
			isSession := containsAny(v.lower[i:nameEnd], sessionCookie) && isMixed(val.text) && len(val.text) >= minCredentialLen
			if !val.quoted && (isSession || isRandom(val.text)) && !isPlaceholder(val.text) {
				spans = append(spans, val.span)
			}
			i = v.skip(val.end, cookieGap, maxIndent)
		}
	}
	return spans
}

// findURLPasswords finds the password in scheme://user:password@host and in user:password@tcp(host).
func findURLPasswords(v *view) []span {
	return append(findAfter(v, readUserInfo, "://"), findAfter(v, readDSN, "@tcp(", "@unix(")...)
}

func readUserInfo(v *view, separator span) (span, bool) {
	user := v.skip(separator.end, slashes, maxQuoteRun)
	colon := v.skip(user, userBytes, maxUserLen)
	if v.at(colon) != ':' {
		// A token may stand alone in the user's place.
		token, _, ok := strings.Cut(v.text[user:colon], "@")
		return span{user, user + len(token)}, ok && len(token) >= minDoubtfulLen && isRandom(token)
	}
	start := colon + 1
	if port := v.skip(start, digits, len("65535")); port > start && strings.IndexByte("/?,", v.at(port)) >= 0 {
		return span{}, false
	}
	end := passwordEnd(v, start)
	password := v.text[start:end]
	if token := v.text[user:colon]; password == "x-oauth-basic" || password == "" && v.at(end) == '@' {
		return span{user, colon}, isRandom(token)
	}
	return span{start, end}, !isPlaceholder(password) && !strings.Contains(v.text[user:colon], "[")
}

// passwordEnd returns the "@" before the host, or start if there is none. People leave "@" and "/" unescaped in
// passwords, so it is the last "@" before the path.
func passwordEnd(v *view, start int) int {
	end := start
	for i := start; i < start+maxURLPasswordLen && urlBytes.has(v.at(i)); i++ {
		switch c := v.text[i]; {
		case c == '@':
			end = i
		case c == '/' && end > start, c == ':' && strings.HasPrefix(v.text[i:], "://"):
			return end
		}
	}
	return end
}

func readDSN(v *view, network span) (span, bool) {
	start := v.skipBack(network.start, dsnPassword, sampleLen)
	ok := v.at(start-1) == ':' && dottedName.has(v.at(start-2)) && !isPlaceholder(v.text[start:network.start])
	return span{start, network.start}, ok
}
