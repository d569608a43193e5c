package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// statements keeps queries prepared, since preparing costs more than running most of them.
type statements struct {
	db interface {
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	prepared sync.Map
}

func (s *statements) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	known, ok := s.prepared.Load(query)
	if !ok {
		statement, err := s.db.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if known, ok = s.prepared.LoadOrStore(query, statement); ok {
			_ = statement.Close()
		}
	}
	statement, _ := known.(*sql.Stmt)
	return statement, nil
}

func (s *statements) exec(ctx context.Context, query string, args []any) (sql.Result, error) {
	statement, err := s.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (s *statements) close() (err error) {
	for _, known := range s.prepared.Range {
		statement, _ := known.(*sql.Stmt)
		err = errors.Join(err, statement.Close())
	}
	return err
}
