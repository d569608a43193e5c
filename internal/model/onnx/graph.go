// Package onnx writes ONNX graphs and runs them with ONNX Runtime.
//
// A graph needs only a dozen fields of onnx.proto, so they are written directly
// instead of through generated types. The runtime is a shared library that is
// opened with the first session: a build needs no part of it, and a process
// that runs no model pays nothing.
package onnx

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers and constants of onnx.proto.
const (
	modelIRVersion, modelGraph, modelOpset                          = 1, 7, 8
	opsetDomain, opsetVersion                                       = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOp, nodeAttribute, nodeDomain        = 1, 2, 4, 5, 7
	attrName, attrFloat, attrInt, attrType                          = 1, 2, 3, 20
	attrTypeFloat, attrTypeInt                                      = 1, 2
	tensorDims, tensorType, tensorName, tensorData                  = 1, 2, 8, 9
	valueName, valueType, typeTensor, typeElement, typeShape        = 1, 2, 1, 1, 2
	shapeDim, dimValue, dimName                                     = 1, 1, 2

	irVersion       = 8
	standardOpset   = 18
	microsoftDomain = "com.microsoft"
	outputName      = "output"
)

// Value names a tensor in a graph. The zero Value is an optional input left out.
type Value string

// Attribute is a setting of an operator.
type Attribute message

// Int makes an integer attribute.
func Int(name string, v int) Attribute {
	return Attribute(message{}.text(attrName, name).number(attrInt, v).number(attrType, attrTypeInt))
}

// Float makes a floating-point attribute.
func Float(name string, v float32) Attribute {
	m := protowire.AppendTag(message{}.text(attrName, name), attrFloat, protowire.Fixed32Type)
	m = protowire.AppendFixed32(m, math.Float32bits(v))
	return Attribute(message(m).number(attrType, attrTypeFloat))
}

// Graph is a model under construction. The same calls always give the same bytes.
type Graph struct {
	body   message
	values int
}

// Input declares a row of int32, of shape [1, length].
func (g *Graph) Input(name string) Value {
	shape := message{}.
		bytes(shapeDim, message{}.number(dimValue, 1)).
		bytes(shapeDim, message{}.text(dimName, "length"))
	tensor := message{}.number(typeElement, ort.TensorElementDataTypeInt32).bytes(typeShape, shape)
	g.body = g.body.bytes(graphInput, valueInfo(name, tensor))
	return Value(name)
}

// Floats adds a float32 constant.
func (g *Graph) Floats(data []float32, shape ...int) Value {
	return constant(g, ort.TensorElementDataTypeFloat, data, shape)
}

// Int8s adds an int8 constant.
func (g *Graph) Int8s(data []int8, shape ...int) Value {
	return constant(g, ort.TensorElementDataTypeInt8, data, shape)
}

// Indices adds a list of int64, the form in which operators take axes and bounds.
func (g *Graph) Indices(data ...int64) Value {
	return constant(g, ort.TensorElementDataTypeInt64, data, []int{len(data)})
}

// Op adds an operator with one output. The runtime's fused operators are named
// with their domain, as in "com.microsoft.BiasGelu".
func (g *Graph) Op(op string, inputs []Value, attributes ...Attribute) Value {
	output := g.newValue()
	g.node(op, inputs, output, attributes)
	return output
}

// ToFloat adds a conversion to float32.
func (g *Graph) ToFloat(v Value) Value {
	return g.Op("Cast", []Value{v}, Int("to", ort.TensorElementDataTypeFloat))
}

// Finish returns the model file whose result is the float32 tensor output.
func (g *Graph) Finish(output Value) []byte {
	g.node("Identity", []Value{output}, outputName, nil)
	result := valueInfo(outputName, message{}.number(typeElement, ort.TensorElementDataTypeFloat))
	return message{}.
		number(modelIRVersion, irVersion).
		bytes(modelOpset, message{}.number(opsetVersion, standardOpset)).
		bytes(modelOpset, message{}.text(opsetDomain, microsoftDomain).number(opsetVersion, 1)).
		bytes(modelGraph, g.body.text(graphName, "model").bytes(graphOutput, result))
}

func (g *Graph) node(op string, inputs []Value, output Value, attributes []Attribute) {
	op, fused := strings.CutPrefix(op, microsoftDomain+".")
	node := message{}.text(nodeOp, op).text(nodeOutput, string(output))
	if fused {
		node = node.text(nodeDomain, microsoftDomain)
	}
	for _, input := range inputs {
		node = node.text(nodeInput, string(input))
	}
	for _, attribute := range attributes {
		node = node.bytes(nodeAttribute, attribute)
	}
	g.body = g.body.bytes(graphNode, node)
}

func (g *Graph) newValue() Value {
	g.values++
	return Value("v" + strconv.Itoa(g.values))
}

func constant[T float32 | int8 | int64](g *Graph, elementType int, data []T, shape []int) Value {
	name := g.newValue()
	tensor := message{}.text(tensorName, string(name)).number(tensorType, elementType)
	for _, size := range shape {
		tensor = tensor.number(tensorDims, size)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, data) // fails only for types that T rules out
	g.body = g.body.bytes(graphInitializer, tensor.bytes(tensorData, raw))
	return name
}

func valueInfo(name string, tensor message) message {
	return message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, tensor))
}

// message is an encoded protocol buffer, to which each method appends a field.
type message []byte

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message {
	return m.bytes(field, []byte(v))
}

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}
