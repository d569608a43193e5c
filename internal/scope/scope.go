// Package scope decides, in one place, whose memory a request is about: its
// namespace, its project and its session. Every operation takes a Scope, so no
// door can read from one place and write to another.
package scope

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"remnic/internal/api"
	"remnic/internal/store"
)

// Caller is who sent a request.
type Caller struct {
	// Name is that of the caller's token.
	Name string
	// Model is set for a tool call, which a model wrote and will read.
	Model bool
}

// Scope is a resolved request. Session.Key is empty if it named no session.
type Scope struct {
	Caller    Caller
	Namespace string
	store.Binding
	// Global is the namespace's global scope, which every project also reads.
	Global  store.Project
	Session store.Session
}

// Readable lists the projects whose memories the scope sees.
func (s Scope) Readable() []store.Project {
	if s.Project.IsGlobal() {
		return []store.Project{s.Global}
	}
	return []store.Project{s.Project, s.Global}
}

// RequireSession refuses a request that names no session.
func (s Scope) RequireSession() error {
	if s.Session.Key == "" {
		return api.Invalid("sessionKey", "is required and must not be empty")
	}
	return nil
}

// NamespaceOf is the namespace that a request means.
func NamespaceOf(where api.Where) string { return cmp.Or(name(where.Namespace), api.DefaultNamespace) }

// name makes one string of a name, however its accents were typed.
func name(typed string) string { return norm.NFC.String(strings.TrimSpace(typed)) }

// Resolver turns what requests say into scopes.
type Resolver struct {
	store *store.Store
	// unsaved holds the bindings that are on their way to the store, by session.
	unsaved sync.Map
}

type sessionName struct{ namespace, key string }

// NewResolver makes a resolver over s.
func NewResolver(s *store.Store) *Resolver { return &Resolver{store: s} }

// Resolve finds the scope of a request. It changes nothing.
func (r *Resolver) Resolve(ctx context.Context, caller Caller, where api.Where) (s Scope, err error) {
	s = Scope{Caller: caller, Namespace: NamespaceOf(where)}
	if s.Global, err = r.store.Project(ctx, s.Namespace, ""); err != nil {
		return s, err
	}
	if key := strings.TrimSpace(where.SessionKey); key != "" {
		// Looked up first: it is dropped only after the store has it.
		unsaved, waiting := r.unsaved.Load(sessionName{s.Namespace, key})
		if s.Session, err = r.store.Session(ctx, s.Namespace, key); err != nil {
			return s, err
		}
		if waiting {
			s.Session.Binding, _ = unsaved.(store.Binding)
		}
	}
	s.Binding = choose(where, s.Session.Binding)
	s.Project.Namespace = s.Namespace
	if s.Project.IsGlobal() {
		s.Project = s.Global
	} else if s.Project.ID == 0 {
		s.Project, err = r.stored(ctx, s.Binding)
	}
	return s, err
}

// choose picks a project. One that the client named sticks to the session until
// it names another; one that came from a folder sticks until the session leaves it.
func choose(where api.Where, bound store.Binding) store.Binding {
	tag, cwd := name(where.ProjectTag), strings.TrimSpace(where.Cwd)
	switch {
	case where.CodingContext != nil:
		root := strings.TrimSpace(where.CodingContext.RootPath)
		return store.Binding{Project: store.Project{Key: strings.TrimSpace(where.CodingContext.ProjectID), Name: filepath.Base(root)}, Root: root, Named: true}
	case tag != "":
		return store.Binding{Project: store.Project{Key: tagKey(tag), Name: tag}, Named: true}
	case cwd == "" || bound.Named:
		return bound
	}
	found, isRepository := detect(cwd)
	// A worktree may be removed before its session has said everything.
	removed := !exists(found.Root) && exists(bound.Root)
	if !isRepository && bound.Root != "" && (removed || isWithin(found.Root, bound.Root)) {
		return bound
	}
	return found
}

// stored finds the project that a binding means. A checkout keeps its memory when
// its remote is added, changed or removed, and its other clones then find that too.
func (r *Resolver) stored(ctx context.Context, b store.Binding) (store.Project, error) {
	wanted, checkout := b.Project, b.Project.Aliases[0]
	keys := []string{checkout, wanted.Key}
	if strings.HasPrefix(wanted.Key, originPrefix) {
		keys = append(keys, folderKey(b.Root))
	}
	for i, key := range keys {
		if key == "" {
			continue
		}
		found, err := r.store.Project(ctx, wanted.Namespace, key)
		// A folder whose project has had a remote of its own now holds some other repository.
		var reused bool
		if err == nil && i == 2 {
			reused, err = r.store.HasKeyLike(ctx, found, originPrefix)
		}
		if err != nil || found.ID != 0 && !reused {
			found.Aliases = [2]string{checkout, wanted.Key}
			return found, err
		}
	}
	return wanted, nil
}

// Stick makes the scope's project its session's, so that a later request can
// leave the project out. A read must not wait for a disk, so neither does this.
func (r *Resolver) Stick(s Scope) {
	// One tool call about another project must not move the session that made it.
	if s.Session.Key == "" || s.Session.Same(s.Binding) || s.Caller.Model && !s.Session.Project.IsGlobal() {
		return
	}
	session := sessionName{s.Namespace, s.Session.Key}
	r.unsaved.Store(session, s.Binding)
	r.store.WriteLater(func(ctx context.Context, tx *store.Tx) error {
		if latest, _ := r.unsaved.Load(session); latest != s.Binding {
			return nil
		}
		_, err := tx.BindSession(ctx, s.Session.Key, s.Binding)
		return err
	}, func(err error) {
		if err == nil {
			r.unsaved.CompareAndDelete(session, s.Binding)
		}
	})
}

// Bind is Stick for a client that asks for it, and so waits for the disk.
func (r *Resolver) Bind(ctx context.Context, s Scope, request api.BindRequest) (api.BindReply, error) {
	named := request.CodingContext != nil || strings.TrimSpace(request.ProjectTag+request.Cwd) != ""
	if !named && !request.Untie {
		return api.BindReply{}, api.Invalid("codingContext", "is required unless projectTag or cwd is given")
	}
	if err := s.RequireSession(); err != nil {
		return api.BindReply{}, err
	}
	if !named {
		s.Binding = store.Binding{Project: s.Global}
	}
	r.unsaved.Delete(sessionName{s.Namespace, s.Session.Key})
	return api.BindReply{OK: true, Namespace: s.Namespace, Project: s.Project.Wire()}, r.store.Write(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.BindSession(ctx, s.Session.Key, s.Binding)
		return err
	})
}
