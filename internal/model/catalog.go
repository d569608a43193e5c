package model

import (
	"fmt"
	"path"
	"runtime"

	"remnic/internal/model/bert"
)

var (
	embedderModel = bertModel{
		role:       "embedder",
		repository: "intfloat/e5-small-v2",
		revision:   "ffb93f3bd4047442299a41ebb6fa998a38507c52",
		license:    "MIT",
		config:     bert.Config{Task: bert.Embed, Layers: 12, Heads: 12},
		weights:    pin{"45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1", 133466304},
		vocab:      uncasedVocabulary,
		compiled:   pin{"02b9b35371986f290bb0d9261fe8160155a35ff0ba7ae3b33db2ecaeb82f4892", 34289634},
	}
	rerankerModel = bertModel{
		role:       "reranker",
		repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
		revision:   "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		license:    "Apache-2.0",
		config:     bert.Config{Task: bert.Classify, Layers: 6, Heads: 12},
		weights:    pin{"821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae", 90870598},
		vocab:      uncasedVocabulary,
		compiled:   pin{"589c98d6902fd66f77ed981ff645b47b01e859b045622b8d25878c01c7c11b4a", 24055740},
	}
	uncasedVocabulary = pin{"07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3", 231508}
)

// bertModel is a model on Hugging Face, and the graph that is compiled from it.
// A change to the compiler changes the compiled pin, and with it the name of the
// graph's file and the embedder's ID.
type bertModel struct {
	role, repository, revision, license string
	config                              bert.Config
	weights, vocab, compiled            pin
}

func (m bertModel) name() string { return path.Base(m.repository) }

func (m bertModel) checkpoint() file { return file{m.name(), "model.safetensors", m.weights} }
func (m bertModel) vocabulary() file { return file{m.name(), "vocab.txt", m.vocab} }

func (m bertModel) graph() file {
	return file{m.name(), fmt.Sprintf("int8-%.12s.onnx", m.compiled.sha256), m.compiled}
}

// Take care when moving on from this release: the Linux library of 1.31 uploads
// telemetry unless told not to, that package has none for Intel Macs, and its
// layer norm is slower. The binding in go.mod must ask for no newer an API.
const (
	runtimeVersion = "1.23.2"
	runtimePackage = "onnxruntime-node"
	runtimeFolder  = "onnxruntime-" + runtimeVersion
)

// runtimeLibraries are the libraries of runtimePackage, by GOOS/GOARCH.
var runtimeLibraries = map[string]file{
	"linux/amd64":   {runtimeFolder, "libonnxruntime.so.1", pin{"733854c3d7ce45256cc1c22cd4a30373247e1f7b7de8f40beab24211ef8e2a76", 32735928}},
	"linux/arm64":   {runtimeFolder, "libonnxruntime.so.1", pin{"648ffa64fbe027ae27139109410900cf776a030dec2dbbac51053318cc44c286", 18693384}},
	"darwin/amd64":  {runtimeFolder, "libonnxruntime.1.23.2.dylib", pin{"0576e3f8dd16833c291fddd037444672ae20cdc6797db00928cc7527541c5a4a", 40009968}},
	"darwin/arm64":  {runtimeFolder, "libonnxruntime.1.23.2.dylib", pin{"7d5ac8528f16a5d157c53eadb4c766bc23f0dbf02c994fb900303e27806e372c", 35715416}},
	"windows/amd64": {runtimeFolder, "onnxruntime.dll", pin{"63168d83986667a1d3b3af081dffe4afc3f3ffbc6235e5862c4bae51b411adaf", 23595552}},
	"windows/arm64": {runtimeFolder, "onnxruntime.dll", pin{"97a5a838d8ccb66dd8d4e1d2b1da2ae6461cc63de772808b3810e72acc23d486", 25115168}},
}

func runtimeLibrary() (file, error) {
	const platform = runtime.GOOS + "/" + runtime.GOARCH
	library, ok := runtimeLibraries[platform]
	if !ok {
		return file{}, fmt.Errorf("ONNX Runtime has no build for %s: use an embedding endpoint instead", platform)
	}
	return library, nil
}

// Info describes one of the things that Pull installs.
type Info struct {
	Name      string `json:"name"`
	Role      string `json:"role"` // embedder, reranker or runtime
	License   string `json:"license"`
	Bytes     int64  `json:"bytes"` // on disk, once installed
	Installed bool   `json:"installed"`
}

// List says what Pull installs, and which of it is in dir. It trusts a file of
// the right size; Pull is what reads them.
func List(dir string) []Info {
	var list []Info
	for _, m := range []bertModel{embedderModel, rerankerModel} {
		list = append(list, Info{
			Name: m.repository, Role: m.role, License: m.license,
			Bytes: m.vocab.size + m.compiled.size, Installed: allPresent(dir, m.vocabulary(), m.graph()),
		})
	}
	library, err := runtimeLibrary()
	return append(list, Info{
		Name: runtimeFolder, Role: "runtime", License: "MIT",
		Bytes: library.size, Installed: err == nil && allPresent(dir, library),
	})
}
