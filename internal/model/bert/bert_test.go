package bert

import (
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestCompileNamesWhatIsWrongWithACheckpoint(t *testing.T) {
	config := Config{Task: Classify, Layers: 1, Heads: 1}
	_, err := Compile([]byte("<html>not a model</html>"), config)
	require.ErrorContains(t, err, "read checkpoint")

	tensor, err := safetensors.NewTensorView(safetensors.F32, []uint64{1, 1}, make([]byte, 4))
	require.NoError(t, err)
	partial, err := safetensors.Serialize(map[string]safetensors.TensorView{"bert.embeddings.word_embeddings.weight": tensor}, nil)
	require.NoError(t, err)
	_, err = Compile(partial, config)
	require.ErrorContains(t, err, "embeddings.token_type_embeddings.weight")
}

func TestQuantizeIsWithinHalfALevelOfEachRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := matrix{rows: 3, columns: 4, data: rapid.SliceOfN(rapid.Float32Range(-50, 50), 12, 12).Draw(t, "data")}
		levels, scales := m.quantize()
		for i, v := range m.data {
			scale := float64(scales[i/m.columns])
			require.InDelta(t, v, float64(levels[i])*scale, 0.501*scale)
		}
	})
}
