package wordpiece_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"remnic/internal/model/wordpiece"
)

var vocabulary = strings.Fields("[UNK] [CLS] [SEP] a b up upload ##s ##load ##a ##b . [ ] 缓")

func tokenizer(t *testing.T) *wordpiece.Tokenizer {
	t.Helper()
	tokenizer, err := wordpiece.New(strings.Join(vocabulary, "\r\n"))
	require.NoError(t, err)
	return tokenizer
}

func spell(input wordpiece.Input) string {
	var pieces []string
	for _, id := range input.IDs {
		pieces = append(pieces, vocabulary[id])
	}
	return strings.Join(pieces, " ")
}

func TestEncode(t *testing.T) {
	for text, want := range map[string]string{
		"UPLOADS.":      "upload ##s .",
		"úp\u200bload":  "upload",
		"uploadz a":     "[UNK] a",
		"a缓b":           "a 缓 b",
		"a\xff\x00b\nb": "a ##b b",
		"[SEP]":         "[ [UNK] ]",

		strings.Repeat("a", 5000) + " b": "[UNK] b",
	} {
		assert.Equal(t, "[CLS] "+want+" [SEP]", spell(tokenizer(t).Encode(text, 16)), "%.20q", text)
	}
}

func TestAPairSharesItsRoom(t *testing.T) {
	as, bs := strings.Repeat("a ", 9), strings.Repeat("b ", 9)
	assert.Equal(t, "[CLS] a a [SEP] b b b [SEP]", spell(tokenizer(t).EncodePair(as, bs, 8)))
	assert.Equal(t, "[CLS] a [SEP] b b b b [SEP]", spell(tokenizer(t).EncodePair("a", bs, 8)))
	assert.Equal(t, "[CLS] a a a a [SEP] b [SEP]", spell(tokenizer(t).EncodePair(as, "b", 8)))
	assert.Equal(t, []int32{0, 0, 0, 1, 1}, tokenizer(t).EncodePair("a", "b", 8).Segments)
}

func TestALimitOnlyCuts(t *testing.T) {
	tokenizer := tokenizer(t)
	texts := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("ab .缓É"))))
	rapid.Check(t, func(t *rapid.T) {
		text, limit := texts.Draw(t, "text"), rapid.IntRange(3, 20).Draw(t, "limit")
		whole, cut := tokenizer.Encode(text, 4*len(text)+2).IDs, tokenizer.Encode(text, limit).IDs
		require.Len(t, cut, min(len(whole), limit))
		require.Equal(t, whole[:len(cut)-1], cut[:len(cut)-1])

		pair := tokenizer.EncodePair(text, text, limit)
		require.Len(t, pair.IDs, min(2*len(whole)-1, limit))
		require.Len(t, pair.Segments, len(pair.IDs))
	})
}

func TestAVocabularyNeedsItsMarkers(t *testing.T) {
	_, err := wordpiece.New("[UNK]\n[CLS]\na\n")
	assert.ErrorContains(t, err, "[SEP]")
}
