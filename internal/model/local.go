package model

import (
	"fmt"
	"os"
	"time"

	"remnic/internal/model/bert"
	"remnic/internal/model/onnx"
	"remnic/internal/model/wordpiece"
)

// local is a model of the catalog, in a folder.
type local struct {
	dir     string
	model   bertModel
	network *lazy[*network]
}

func newLocal(dir string, model bertModel, idleAfter time.Duration) local {
	load := func() (*network, error) {
		n, err := loadNetwork(dir, model)
		if err != nil {
			return nil, fmt.Errorf("%s: %w (`remnic models pull` repairs damaged files)", model.name(), err)
		}
		return n, nil
	}
	return local{dir: dir, model: model, network: &lazy[*network]{load: load, idleAfter: idleAfter}}
}

func (l local) installed() bool {
	library, err := runtimeLibrary()
	return err == nil && allPresent(l.dir, library, l.model.vocabulary(), l.model.graph())
}

// network is a loaded model.
type network struct {
	*wordpiece.Tokenizer
	*onnx.Session
}

func loadNetwork(dir string, model bertModel) (*network, error) {
	library, err := runtimeLibrary()
	if err != nil {
		return nil, err
	}
	vocabulary, err := os.ReadFile(model.vocabulary().in(dir))
	if err != nil {
		return nil, err
	}
	tokenizer, err := wordpiece.New(string(vocabulary))
	if err != nil {
		return nil, err
	}
	session, err := onnx.Open(library.in(dir), model.graph().in(dir), []string{bert.InputIDs, bert.InputSegments})
	if err != nil {
		return nil, err
	}
	return &network{tokenizer, session}, nil
}

func (n *network) infer(input wordpiece.Input) ([]float32, error) {
	return n.Run(input.IDs, input.Segments)
}
