package redact

import "strings"

const (
	maxArmourLen = 48
	// minKeyLine is the shortest run of base64 that shows a real key rather than talk of one.
	minKeyLine = 32
	// maxKeyGap is the room between two lines of a key for line numbers, quotes and indentation.
	maxKeyGap = 48
	// maxKeyHeaders is the room before the first line for headers such as Proc-Type and Comment.
	maxKeyHeaders = 256
)

var (
	base64Bytes = setOf(alnumChars + "+/=")
	notBase64   = allBut(alnumChars + "+/=")
	armourBytes = setOf(upperChars + digitChars + " ")
	dashes      = setOf("-")
)

// findPrivateKeys finds PEM and PGP private keys, even when the output that shows them was cut short.
func findPrivateKeys(v *view) []span {
	spans := findAfter(v, readPrivateKey, "-----begin ")
	// A whole key file is often kept in base64, where this is "-----BEGIN".
	return append(spans, findAfter(v, readEncodedKey, "ls0tls1crudjti")...)
}

func readPrivateKey(v *view, begin span) (span, bool) {
	labelEnd := v.skip(begin.end, armourBytes, maxArmourLen)
	if !strings.Contains(v.text[begin.end:labelEnd], "PRIVATE KEY") {
		return span{}, false
	}
	end := 0
	for i, gap := labelEnd, maxKeyHeaders; i < len(v.text) && i-max(end, labelEnd) <= gap; {
		start := v.skip(i, notBase64, gap)
		i = v.skip(start, base64Bytes, len(v.text))
		switch word := v.text[start:i]; {
		case word == "BEGIN":
			return span{begin.start, end}, end > 0
		case word == "END" && v.at(start-1) == '-':
			return span{begin.start, v.skip(v.skip(i, armourBytes, maxArmourLen), dashes, len("-----"))}, end > 0
		case len(word) >= minKeyLine, end > 0 && isRandom(word) && v.startsLine(start):
			if end > 0 || !hexBytes.hasAll(word) {
				end, gap = i, maxKeyGap
			}
		}
	}
	return span{begin.start, end}, end > 0
}

func readEncodedKey(v *view, begin span) (span, bool) {
	// "PRIVATE KEY" at each of the three offsets that base64 can give it.
	head := v.text[begin.start:v.skip(begin.start, base64Bytes, sampleLen)]
	if !containsAny(head, []string{"UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"}) {
		return span{}, false
	}
	return span{begin.start, v.skip(begin.start, base64Bytes, len(v.text))}, true
}
