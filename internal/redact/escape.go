package redact

import "strings"

const maxColourCode = 24

// flattenEscapes repeats each escaped character over the length of its escape.
func flattenEscapes(s string) string {
	if !strings.Contains(s, `\`) && !strings.Contains(s, "\x1b") {
		return s
	}
	out := []byte(s)
	for i := 0; i < len(s); {
		switch s[i] {
		case '\x1b':
			i = blankColourCode(out, i, i+1)
		case '\\':
			i = flattenEscape(out, i)
		default:
			i++
		}
	}
	return string(out)
}

// flattenEscape overwrites the escape at start and returns its end. A run of backslashes counts as one, since JSON
// is often quoted inside JSON.
func flattenEscape(b []byte, start int) int {
	i := start
	for i < len(b) && b[i] == '\\' {
		i++
	}
	if i == len(b) {
		return i
	}
	switch b[i] {
	case 'n', 'r':
		return fill(b, start, i+1, '\n')
	case 't':
		return fill(b, start, i+1, ' ')
	case '"', '/':
		return fill(b, start, i+1, b[i])
	}
	end := min(i+len("u0000"), len(b))
	switch string(b[i:end]) {
	case "u003c", "u003C":
		return fill(b, start, end, '<')
	case "u003e", "u003E":
		return fill(b, start, end, '>')
	case "u0026":
		return fill(b, start, end, '&')
	case "u0022":
		return fill(b, start, end, '"')
	case "u0027":
		return fill(b, start, end, '\'')
	case "u003d", "u003D":
		return fill(b, start, end, '=')
	case "u001b", "u001B":
		return blankColourCode(b, start, end)
	}
	return i
}

// blankColourCode overwrites a terminal colour code whose escape character is b[start:i], and returns its end.
func blankColourCode(b []byte, start, i int) int {
	if i == len(b) || b[i] != '[' {
		return i
	}
	for j := i + 1; j < min(len(b), i+maxColourCode); j++ {
		if b[j] == 'm' || b[j] == 'K' {
			return fill(b, start, j+1, ' ')
		}
		if !digits.has(b[j]) && b[j] != ';' {
			break
		}
	}
	return i
}

func fill(b []byte, start, end int, c byte) int {
	for i := start; i < end; i++ {
		b[i] = c
	}
	return end
}

// escapeStart returns where the \u escape whose last byte is at i begins.
func escapeStart(v *view, i int) int {
	i -= len("u0000") - 1
	for i > 0 && v.raw[i-1] == '\\' {
		i--
	}
	return i
}

// escapeEnd returns the end of the character that starts at i, escaped or not.
func escapeEnd(v *view, i int) int {
	if v.raw[i] != '\\' {
		return i + 1
	}
	for v.raw[i] == '\\' {
		i++
	}
	if v.raw[i] == 'u' {
		return i + len("u0000")
	}
	return i + 1
}
