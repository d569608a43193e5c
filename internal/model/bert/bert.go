// Package bert compiles a BERT checkpoint into an int8 ONNX graph.
//
// Compiling the publisher's own weights, rather than fetching somebody's
// export, lets the graph fit its use. It reads one text at a time, so it has no
// padding and no mask, and a result cannot depend on a batch. Attention, layer
// norm and GELU are fused operators. Weights are int8 with a scale per channel;
// activations are quantised as they come.
package bert

import (
	"fmt"

	"github.com/nlpodyssey/safetensors"

	"remnic/internal/model/onnx"
)

// The inputs of every compiled graph.
const (
	InputIDs      = "ids"
	InputSegments = "segments"
)

const layerNormEpsilon = 1e-12

// Task is what a graph makes of the encoder's last layer.
type Task int

const (
	// Embed gives the mean of the tokens, at unit length.
	Embed Task = iota
	// Classify gives the logits of a sequence classifier, such as a cross-encoder.
	Classify
)

// Config is what a checkpoint's tensors do not say about the model.
type Config struct {
	Task   Task
	Layers int
	Heads  int
}

// Compile turns a float32 safetensors file into an ONNX file. The result is the
// same, byte for byte, on every machine.
func Compile(checkpoint []byte, config Config) ([]byte, error) {
	tensors, err := safetensors.Deserialize(checkpoint)
	if err != nil {
		return nil, fmt.Errorf("read checkpoint: %w", err)
	}
	c := compiler{weights: weights{tensors: tensors}, heads: config.Heads}
	x := c.embeddings()
	for i := range config.Layers {
		kept := x
		// A classifier reads only [CLS], so its last layer computes no other token.
		if config.Task == Classify && i == config.Layers-1 {
			kept = c.leadingTokens(x, c.Indices(1))
		}
		x = c.layer(fmt.Sprintf("encoder.layer.%d.", i), kept, x)
	}
	if config.Task == Classify {
		x = c.exactLinear("classifier", c.op("Tanh", c.exactLinear("pooler.dense", x)))
	} else {
		x = c.op("LpNormalization", c.op("ReduceMean", x, c.Indices(tokenAxis)))
	}
	if c.weights.err != nil {
		return nil, c.weights.err
	}
	return c.Finish(x), nil
}

// Activations have the shape [1, tokens, width].
const tokenAxis = 1

type compiler struct {
	onnx.Graph
	weights weights
	heads   int
}

func (c *compiler) embeddings() onnx.Value {
	ids, segments := c.Input(InputIDs), c.Input(InputSegments)

	// The word table is half of the model, so it is int8 too.
	table := c.weights.read("embeddings.word_embeddings.weight")
	levels, scales := table.quantize()
	words := c.op("Mul",
		c.ToFloat(c.op("Gather", c.Int8s(levels, table.rows, table.columns), ids)),
		c.op("Gather", c.Floats(scales, table.rows, 1), ids))

	table = c.weights.read("embeddings.token_type_embeddings.weight")
	words = c.op("Add", words, c.op("Gather", c.Floats(table.data, table.rows, table.columns), segments))

	table = c.weights.read("embeddings.position_embeddings.weight")
	length := c.Op("Shape", []onnx.Value{ids}, onnx.Int("start", tokenAxis))
	positions := c.leadingTokens(c.Floats(table.data, 1, table.rows, table.columns), length)

	return c.addAndNorm("embeddings.LayerNorm", words, positions)
}

// layer computes one encoder layer for the tokens x, which attend to context.
func (c *compiler) layer(name string, x, context onnx.Value) onnx.Value {
	attended := c.Op("com.microsoft.MultiHeadAttention", []onnx.Value{
		c.linear(name+"attention.self.query", x),
		c.linear(name+"attention.self.key", context),
		c.linear(name+"attention.self.value", context),
	}, onnx.Int("num_heads", c.heads))
	x = c.addAndNorm(name+"attention.output.LayerNorm", c.linear(name+"attention.output.dense", attended), x)

	inner := c.op("com.microsoft.BiasGelu",
		c.product(name+"intermediate.dense", x, ""), c.vector(name+"intermediate.dense.bias"))
	return c.addAndNorm(name+"output.LayerNorm", c.linear(name+"output.dense", inner), x)
}

func (c *compiler) linear(name string, x onnx.Value) onnx.Value {
	return c.product(name, x, c.vector(name+".bias"))
}

func (c *compiler) product(name string, x, bias onnx.Value) onnx.Value {
	w := c.weights.read(name + ".weight")
	levels, scales := w.quantize()
	// Only weights with an explicit zero point get the runtime's overflow guard.
	zeroPoint := c.Int8s([]int8{0})
	return c.op("com.microsoft.DynamicQuantizeMatMul", x,
		c.Int8s(transpose(levels, w.rows, w.columns), w.columns, w.rows), c.Floats(scales, w.rows), zeroPoint, bias)
}

// exactLinear stays in float32, for the layers that see a single token.
func (c *compiler) exactLinear(name string, x onnx.Value) onnx.Value {
	w := c.weights.read(name + ".weight")
	product := c.op("MatMul", x, c.Floats(transpose(w.data, w.rows, w.columns), w.columns, w.rows))
	return c.op("Add", product, c.vector(name+".bias"))
}

func (c *compiler) addAndNorm(name string, a, b onnx.Value) onnx.Value {
	return c.Op("com.microsoft.SkipLayerNormalization",
		[]onnx.Value{a, b, c.vector(name + ".weight"), c.vector(name + ".bias")},
		onnx.Float("epsilon", layerNormEpsilon))
}

func (c *compiler) leadingTokens(x, count onnx.Value) onnx.Value {
	return c.op("Slice", x, c.Indices(0), count, c.Indices(tokenAxis))
}

func (c *compiler) vector(name string) onnx.Value {
	data := c.weights.read(name).data
	return c.Floats(data, len(data))
}

func (c *compiler) op(name string, inputs ...onnx.Value) onnx.Value {
	return c.Op(name, inputs)
}
