package observe

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestOverlapIsTheLongest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SliceOfN(rapid.IntRange(1, 2), 0, 10)
		tail, next := list.Draw(t, "tail"), list.Draw(t, "next")
		longest := min(len(tail), len(next))
		for !slices.Equal(tail[len(tail)-longest:], next[:longest]) {
			longest--
		}
		require.Equal(t, longest, overlap(tail, next))
	})
}
