package onnx

import (
	"errors"
	"fmt"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Session runs one graph. Run uses only the calling thread and may be called
// concurrently, so callers decide how many cores to spend and no pool of
// threads spins between calls.
type Session struct {
	session *ort.DynamicAdvancedSession
}

// Open loads a graph that was written by Graph, with its inputs in the order
// in which Run will get them. All sessions share the first one's library.
func Open(library, graph string, inputs []string) (*Session, error) {
	if err := startRuntime(library); err != nil {
		return nil, fmt.Errorf("load ONNX Runtime: %w", err)
	}
	defer trimHeap() // the parsed file is garbage once the weights are packed
	session, err := newSession(graph, inputs)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", graph, err)
	}
	return &Session{session}, nil
}

func newSession(graph string, inputs []string) (*ort.DynamicAdvancedSession, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer destroy(options)
	err = errors.Join(
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		// A memory plan is kept per input length, and lengths seldom repeat.
		options.SetMemPattern(false),
		// On x86 without VNNI, the fastest int8 product overflows on weights
		// that use all eight bits. This picks an exact one on those CPUs alone.
		options.AddSessionConfigEntry("session.x64quantprecision", "1"),
	)
	if err != nil {
		return nil, err
	}
	return ort.NewDynamicAdvancedSession(graph, inputs, []string{outputName}, options)
}

// Run feeds one row to each input and returns the output, flattened.
func (s *Session) Run(rows ...[]int32) ([]float32, error) {
	inputs := make([]ort.Value, len(rows))
	for i, row := range rows {
		tensor, err := ort.NewTensor(ort.NewShape(1, int64(len(row))), row)
		if err != nil {
			return nil, err
		}
		defer destroy(tensor)
		inputs[i] = tensor
	}
	outputs := []ort.Value{nil}
	if err := s.session.Run(inputs, outputs); err != nil {
		return nil, err
	}
	defer destroy(outputs[0])
	output, ok := outputs[0].(*ort.Tensor[float32])
	if !ok {
		return nil, fmt.Errorf("graph gave %T instead of float32", outputs[0])
	}
	return output.GetData(), nil // already a copy in Go's memory
}

// Close hands the session's memory back to the system. No Run may be under way.
func (s *Session) Close() error {
	defer trimHeap()
	return s.session.Destroy()
}

// destroy frees a tensor or a set of options, which cannot fail.
func destroy(v interface{ Destroy() error }) { _ = v.Destroy() }

// starting guards the binding, which keeps the library in globals.
var starting sync.Mutex

// startRuntime opens the library for good: it does not unmap when closed.
func startRuntime(library string) error {
	starting.Lock()
	defer starting.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	mapLargeBlocks()
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return err
	}
	return ort.DisableTelemetry()
}
