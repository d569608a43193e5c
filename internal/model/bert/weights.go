package bert

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"
)

// weights reads a checkpoint. It keeps its first error and answers with empty
// matrices, so that the compiler reads like the network that it describes.
type weights struct {
	tensors safetensors.SafeTensors
	err     error
}

func (w *weights) read(name string) matrix {
	tensor, ok := w.tensors.Tensor(name)
	if !ok { // a checkpoint with a head nests the encoder
		tensor, ok = w.tensors.Tensor("bert." + name)
	}
	if !ok || tensor.DType() != safetensors.F32 || len(tensor.Shape()) == 0 || tensor.DataLen() == 0 {
		w.err = cmp.Or(w.err, fmt.Errorf("checkpoint has no float32 tensor %s", name))
		return matrix{}
	}
	data := make([]float32, tensor.DataLen()/safetensors.F32.Size())
	_, err := binary.Decode(tensor.Data(), binary.LittleEndian, data)
	w.err = cmp.Or(w.err, err)
	rows := int(tensor.Shape()[0])
	return matrix{data: data, rows: rows, columns: len(data) / rows}
}

// matrix is stored by rows. In a linear layer a row is one output channel.
type matrix struct {
	data          []float32
	rows, columns int
}

// quantize rounds each row to levels of its own scale, symmetric about zero.
func (m matrix) quantize() (levels []int8, scales []float32) {
	levels, scales = make([]int8, 0, len(m.data)), make([]float32, m.rows)
	for i := range m.rows {
		row := m.data[i*m.columns:][:m.columns]
		var peak float32
		for _, v := range row {
			peak = max(peak, v, -v)
		}
		// The floor keeps an all-zero row from dividing by zero.
		scales[i] = max(peak/math.MaxInt8, 1e-20)
		for _, v := range row {
			levels = append(levels, int8(math.Round(float64(v/scales[i]))))
		}
	}
	return levels, scales
}

func transpose[T any](data []T, rows, columns int) []T {
	out := make([]T, len(data))
	for i, v := range data {
		out[i%columns*rows+i/columns] = v
	}
	return out
}
