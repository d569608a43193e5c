package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3" // The driver.
)

// fts is the baseline that peers use: SQLite FTS5 with Porter stemming, asked
// for any of a prompt's first 25 words.
type fts struct{ *sql.DB }

func openFTS(ctx context.Context, dir, name string) (fts, error) {
	db, err := sql.Open("sqlite3", filepath.Join(dir, name+".db")+"?_journal_mode=WAL&_synchronous=FULL&_cache_size=-262144")
	if err != nil {
		return fts{}, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, `CREATE VIRTUAL TABLE messages USING fts5(content, tokenize = porter); CREATE TABLE bare (content TEXT)`); err != nil {
		return fts{}, fmt.Errorf("%w; run the benchmark with -tags sqlite_fts5", err)
	}
	return fts{db}, nil
}

func (f fts) add(ctx context.Context, s session) error { return f.insert(ctx, "messages", s) }

// commit is the least that a durable store can do with some messages.
func (f fts) commit(ctx context.Context, s session) error { return f.insert(ctx, "bare", s) }

func (f fts) insert(ctx context.Context, table string, s session) error {
	contents := make([]any, len(s.Messages))
	for i, m := range s.Messages {
		contents[i] = m.Content
	}
	_, err := f.ExecContext(context.WithoutCancel(ctx), `INSERT INTO `+table+` VALUES (?)`+strings.Repeat(`, (?)`, len(contents)-1), contents...)
	return err
}

func (f fts) search(ctx context.Context, prompt string) error {
	first := words(prompt)
	match := `"` + strings.Join(first[:min(len(first), 25)], `" OR "`) + `"`
	var size sql.NullInt64
	return f.QueryRowContext(ctx, `SELECT sum(length(content)) FROM (SELECT content FROM messages WHERE messages MATCH ? ORDER BY rank LIMIT 10)`, match).Scan(&size)
}
