package store

import (
	"context"
	"database/sql"

	"remnic/internal/api"
)

// Project is a scope within a namespace. The empty Key is the global scope.
// ID is 0 until something is stored in it.
type Project struct {
	ID        int64
	Namespace string
	Key       string
	Name      string
}

// IsGlobal reports whether p is its namespace's global scope.
func (p Project) IsGlobal() bool { return p.Key == "" }

// Wire is p as replies name it.
func (p Project) Wire() api.Project {
	if p.IsGlobal() {
		return api.Project{ID: api.ScopeGlobal, Name: api.ScopeGlobal}
	}
	return api.Project{ID: p.Key, Name: p.Name}
}

// ProjectID returns the id of a project, or 0 if it is not stored.
func (r Reader) ProjectID(ctx context.Context, namespace, key string) (id int64, err error) {
	_, err = r.one(ctx, []any{&id}, `SELECT id FROM projects WHERE namespace = $1 AND key = $2`, namespace, key)
	return id, err
}

// Projects lists a namespace's projects, oldest first.
func (r Reader) Projects(ctx context.Context, namespace string) ([]Project, error) {
	return all(ctx, r, func(rows *sql.Rows, p *Project) error {
		return rows.Scan(&p.ID, &p.Namespace, &p.Key, &p.Name)
	}, `SELECT id, namespace, key, name FROM projects WHERE namespace = $1 ORDER BY id`, namespace)
}

// SaveProject makes sure that p is stored, and fills in its ID. A project that
// has an ID and a key that none has yet takes that key.
func (tx *Tx) SaveProject(ctx context.Context, p *Project) error {
	id, err := tx.ProjectID(ctx, p.Namespace, p.Key)
	switch {
	case err != nil:
		return err
	case id != 0:
		p.ID = id
		return nil
	case p.ID != 0:
		return tx.exec(ctx, `UPDATE projects SET key = $1, name = $2 WHERE id = $3`, p.Key, p.Name, p.ID)
	}
	p.ID = tx.next()
	return tx.exec(ctx, `INSERT INTO projects VALUES ($1, $2, $3, $4)`, p.ID, p.Namespace, p.Key, p.Name)
}
