package vector_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"remnic/internal/vector"
)

// around makes a unit vector near centre.
func around(random *rand.Rand, centre []float32, spread float64) []float32 {
	v := make([]float32, len(centre))
	for i := range v {
		v[i] = centre[i] + float32(random.NormFloat64()*spread/math.Sqrt(float64(len(v))))
	}
	length := float32(math.Sqrt(float64(dot(v, v))))
	for i := range v {
		v[i] /= length
	}
	return v
}

func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func TestCodesKeepTheCosine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		origin := make([]float32, rapid.IntRange(1, 400).Draw(t, "dimensions"))
		a, b := around(random, origin, 1), around(random, origin, 1)
		require.InDelta(t, dot(a, b), vector.Code(vector.Encode(nil, a)).Dot(b), 0.01)
	})
	assert.Zero(t, vector.Code(vector.Encode(nil, []float32{0, 0})).Dot([]float32{1, 0}))
}

func TestTheNearestIsFoundAmongVectorsThatShareMostOfTheirDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	subject := around(random, make([]float32, 200), 1)
	var table vector.Table
	var all [][]float32
	for range 10_000 {
		all = append(all, around(random, subject, 0.3))
		table.Add(vector.Encode(nil, all[len(all)-1]))
	}
	for wanted := 0; wanted < len(all); wanted += 499 {
		near := table.Near(around(random, all[wanted], 0.3), 100)
		require.Len(t, near, 100)
		assert.Contains(t, near, int32(wanted))
	}
	assert.Len(t, slices.Compact(table.Near(subject, 20_000)), len(all))
}
