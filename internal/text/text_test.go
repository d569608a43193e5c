package text

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var jumble = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{" ", "  ", "\n", "\n\n", ". ", "_", "/", "getUserByID", "zebra", "'s", "缓存", "🦓", "16GB", "C++"}))
	return strings.Join(rapid.SliceOfN(piece, 0, 60).Draw(t, "pieces"), "")
})

func TestSpellingsMeet(t *testing.T) {
	for query, document := range map[string]string{
		"retrying": "retried", "bought": "buying", "user_id": "getUserID", "dry-run": "DryRun", "http server": "HTTPServer",
		"github": "GitHub", "resume": "RÉSUMÉ", "ｔｍｐｆｓ": "tmpfs", "16 GB": "16GB", "api/main.go": `C:\src\api\main.go`, "猫": "小猫咪", "url": "URLs",
	} {
		held := TermsOf(document)
		require.NotEmpty(t, Tokens(query))
		for _, token := range Tokens(query) {
			assert.True(t, held[token.Term], "%q in %q", query[token.Start:token.End], document)
		}
	}
	assert.Empty(t, Tokens("it isn't what they won't do"))
	assert.NotEqual(t, TermsOf("C"), TermsOf("C++"))
}

func TestTokensLieWithinTheirText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := jumble.Draw(t, "s")
		for _, token := range Tokens(s) {
			require.Less(t, token.Start, token.End)
			require.True(t, utf8.ValidString(s[token.Start:token.End]))
		}
	})
}

func TestSplitLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, size := jumble.Draw(t, "s"), rapid.IntRange(40, 200).Draw(t, "size")
		var joined strings.Builder
		for _, span := range Split(s, size) {
			piece := s[span.Start:span.End]
			require.True(t, piece != "" && len(piece) <= size && utf8.ValidString(piece))
			joined.WriteString(piece)
		}
		require.Equal(t, s, joined.String())
	})
}

func TestExcerptsFitAndHoldTheMatch(t *testing.T) {
	weights := map[Term]float64{Tokens("quagga")[0].Term: 1}
	rapid.Check(t, func(t *rapid.T) {
		s, size := jumble.Draw(t, "before")+" quagga "+jumble.Draw(t, "after"), rapid.IntRange(40, 200).Draw(t, "size")
		excerpt := Excerpt(s, Span{0, len(s)}, size, weights)
		require.LessOrEqual(t, len(excerpt), size+2*len(Ellipsis))
		require.Contains(t, excerpt, "quagga")
		require.True(t, utf8.ValidString(excerpt))
	})
}

func TestCountingInPiecesIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := jumble.Draw(t, "s")
		s = strings.ToValidUTF8(s[:min(len(s), maxPieceBytes)], "")
		require.Len(t, counter().encoding.EncodeOrdinary(s), CountTokens(s))
	})
	assert.Equal(t, 125_000, CountTokens(strings.Repeat("a", 1_000_000)))
	assert.Positive(t, CountTokens("<|endoftext|>"))
}
