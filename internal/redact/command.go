package redact

import "strings"

// maxCommandLen is how far after a program's name its password flag is looked for.
const maxCommandLen = 400

// passwordFlags are the flags too short to mean anything without their program.
var passwordFlags = []struct {
	program  string
	flags    []string
	withUser bool // the value is user:password
}{
	{program: "curl ", flags: []string{" -u ", " --user ", " --user=", " --proxy-user "}, withUser: true},
	{program: "mysql", flags: []string{" -p"}},
	{program: "mariadb", flags: []string{" -p"}},
	{program: "mongo", flags: []string{" -p "}},
	{program: "sshpass ", flags: []string{" -p "}},
	{program: " login ", flags: []string{" -p "}},
	{program: "redis-cli ", flags: []string{" -a "}},
	{program: "identified ", flags: []string{" by ", " BY "}},
}

// findCommandPasswords finds passwords given on a command line or in SQL.
func findCommandPasswords(v *view) []span {
	var spans []span
	for _, command := range passwordFlags {
		spans = append(spans, findAfter(v, func(v *view, program span) (span, bool) {
			line := restOfCommand(v, program.end-1)
			for _, flag := range command.flags {
				if i := strings.Index(line, flag); i >= 0 {
					return readFlagPassword(v, program.end-1+i+len(flag), command.withUser)
				}
			}
			return span{}, false
		}, command.program)...)
	}
	return spans
}

// restOfCommand returns the text from start to the end of the command, which a backslash continues over lines.
func restOfCommand(v *view, start int) string {
	line := v.text[start:min(len(v.text), start+maxCommandLen)]
	for i := range len(line) {
		continued := i > 0 && (line[i-1] == '\\' || line[i-1] == '\n') || strings.HasPrefix(v.raw[start+i:], `\\\n`)
		if line[i] == '\n' && !continued || strings.HasPrefix(line[i:], " && ") || strings.HasPrefix(line[i:], " | ") {
			return line[:i]
		}
	}
	return line
}

func readFlagPassword(v *view, i int, withUser bool) (span, bool) {
	if !withUser {
		return secretAt(v, i, passwordValue, func(val value) bool {
			isPorts := strings.Contains(val.text, ":") && !letters.hasAny(val.text)
			isSQL := strings.EqualFold(v.text[i-len("by "):i], "by ")
			return !isPorts && val.text[0] != '-' && (!isSQL || val.quoted && v.at(val.start-1) == '\'')
		})
	}
	pair := readValue(v, i, passwordValue, maxURLPasswordLen)
	user, password, _ := strings.Cut(pair.text, ":")
	if password == "" {
		return span{pair.start, pair.start + len(user)}, isRandom(user)
	}
	return span{pair.end - len(password), pair.end}, !isPlaceholder(password)
}
