package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Shorter text gains too little from compression to pay for reading it back.
const compressFrom = 1024

// The options are constants, so neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return d
	})
)

// Hash stands for some text. It is the first half of a SHA-256.
type Hash [16]byte

// HashOf hashes a list of strings, whose boundaries count.
func HashOf(fields ...string) Hash {
	var data []byte
	for _, field := range fields {
		data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
	}
	sum := sha256.Sum256(data)
	return Hash(sum[:len(Hash{})])
}

// Content is text made ready for storing, ahead of the write that others wait on.
type Content struct {
	Hash       Hash
	compressed bool
	body       []byte
}

// NewContent hashes text, and compresses it if it is long.
func NewContent(text string) Content {
	c := Content{Hash: HashOf(text), compressed: len(text) >= compressFrom, body: []byte(text)}
	if c.compressed {
		c.body = encoder().EncodeAll(c.body, nil)
	}
	return c
}

func textOf(compressed bool, body []byte) (text string, err error) {
	if compressed {
		body, err = decoder().DecodeAll(body, nil)
	}
	return string(body), err
}

// saveContent returns the id of c, which is newID unless c was stored before.
func (tx *Tx) saveContent(ctx context.Context, c Content, newID int64) (id int64, err error) {
	added, err := tx.insert(ctx, `INSERT INTO contents VALUES ($1, $2, $3, $4)`, newID, c.Hash[:], c.compressed, c.body)
	if err != nil || added {
		return newID, err
	}
	_, err = tx.one(ctx, []any{&id}, `SELECT id FROM contents WHERE hash = $1`, c.Hash[:])
	return id, err
}
