package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"remnic/internal/model/bert"
	"remnic/internal/private"
)

const (
	defaultHub = "https://huggingface.co"
	lockPoll   = 100 * time.Millisecond
)

// Progress is the state of one step of Pull.
type Progress struct {
	// Step says what is being done, in words for the user.
	Step string
	// Done and Total count bytes. Total is zero for a step of unknown length.
	Done, Total int64
}

// Pull installs the runtime and both models in dir, and replaces any file that
// is damaged. With nothing to do it needs no network and reports no progress.
// An interrupted Pull resumes, and a concurrent one waits its turn. HF_ENDPOINT
// names a mirror of Hugging Face. progress may be nil.
func Pull(ctx context.Context, dir string, progress func(Progress)) (err error) {
	if progress == nil {
		progress = func(Progress) {}
	}
	library, err := runtimeLibrary()
	if err != nil {
		return err
	}
	p := puller{dir: dir, hub: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultHub), "/"), progress: progress}
	lock, err := p.lock(ctx)
	if err != nil {
		return fmt.Errorf("lock the model folder: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	if err := p.pullRuntime(ctx, library); err != nil {
		return fmt.Errorf("install ONNX Runtime: %w", err)
	}
	for _, model := range []bertModel{embedderModel, rerankerModel} {
		if err := p.pullModel(ctx, model); err != nil {
			return fmt.Errorf("install %s: %w", model.repository, err)
		}
	}
	return nil
}

type puller struct {
	dir, hub string
	progress func(Progress)
}

func (p puller) lock(ctx context.Context) (*flock.Flock, error) {
	if err := private.MkdirAll(p.dir); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(p.dir, "pull.lock"), flock.SetPermissions(private.FileMode))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		p.progress(Progress{Step: "waiting for another pull"})
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	return lock, err
}

func (p puller) pullModel(ctx context.Context, model bertModel) error {
	source := p.hub + "/" + model.repository + "/resolve/" + model.revision + "/"
	if err := p.download(ctx, source, model.vocabulary()); err != nil {
		return err
	}
	if model.graph().intact(p.dir) {
		return nil
	}
	if err := p.download(ctx, source, model.checkpoint()); err != nil {
		return err
	}
	p.progress(Progress{Step: "compiling " + model.name()})
	checkpoint, err := os.ReadFile(model.checkpoint().in(p.dir))
	if err != nil {
		return err
	}
	graph, err := bert.Compile(checkpoint, model.config)
	if err != nil {
		return err
	}
	if err := model.graph().write(p.dir, graph); err != nil {
		return fmt.Errorf("write %s: %w", model.graph(), err)
	}
	// The checkpoint is four times the size of the graph, and has served.
	return os.Remove(model.checkpoint().in(p.dir))
}
