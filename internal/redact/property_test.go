package redact_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"remnic/internal/redact"
)

// fragments are the pieces that the scanners react to, so that random joins of them reach the edge cases.
var fragments = []string{
	"<private>", "</private>", "</priv", `\u003c`, `\u003e`, `\u0022`, `\u003d`, "private", "<", ">", "password", "DB_PASS", "token", "key",
	"=", ":", ": ", " is ", " ", "\n", `\n`, `\`, `"`, `\"`, "'", "`", "://", "@", "/", "@tcp(", "Authorization: ", "Bearer ",
	"Cookie: ", "sid=", ";", "&", "(", "curl ", " -u ", "mysql", " -p", "value", "-----BEGIN " + "PRIVATE KEY-----", "-----END ",
	"[redacted]", "[private]", "\x1b[0m", "é", "密", "{word:2}", "{alnum:40}", "ghp_{alnum:36}", "AKIA{b32:16}", "$", "--", "：", "b", "|",
}

var jumble = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 40).Draw(t, "pieces")
	return expand(seeded("jumble"), strings.Join(pieces, ""))
})

func TestTextIsIdempotentAndOnlyRemoves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := jumble.Draw(t, "text")
		got := redact.Text(text)
		require.Equal(t, got, redact.Text(got))
		require.Equal(t, got, redact.Text(text))
		require.True(t, utf8.ValidString(got))

		rest := text
		for kept := range strings.SplitSeq(strings.ReplaceAll(got, "[private]", "[redacted]"), "[redacted]") {
			var found bool
			_, rest, found = strings.Cut(rest, kept)
			require.True(t, found, "%q is not in the input", kept)
		}
	})
}

func TestTokenNeverSurvivesItsNeighbours(t *testing.T) {
	names := slices.Sorted(maps.Keys(shapedTokens))
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(names).Draw(t, "kind")
		token := expand(seeded(name), shapedTokens[name])
		got := redact.Text(jumble.Draw(t, "before") + " " + token + " " + jumble.Draw(t, "after"))
		require.NotContains(t, got, token[len(token)-12:])
	})
}

func TestPrivateTextNeverSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := redact.Text(jumble.Draw(t, "before") + " <private> door code </private> " + jumble.Draw(t, "after"))
		require.NotContains(t, got, "door")
	})
}
