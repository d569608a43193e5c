package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"remnic/internal/private"
)

// pin is the only content that a file may have.
type pin struct {
	sha256 string
	size   int64
}

func (p pin) check(content io.Reader) error {
	hash := sha256.New()
	size, err := io.Copy(hash, content)
	if err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != p.sha256 || size != p.size {
		return fmt.Errorf("wrong checksum: got SHA-256 %s (%d bytes), want %s (%d bytes)", sum, size, p.sha256, p.size)
	}
	return nil
}

func (p pin) checkFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return p.check(f)
}

// file is a pinned file of the model folder. It appears there whole or not at all.
type file struct {
	folder, name string
	pin
}

func (f file) String() string { return f.folder + "/" + f.name }

func (f file) in(dir string) string { return filepath.Join(dir, f.folder, f.name) }

func (f file) intact(dir string) bool { return f.checkFile(f.in(dir)) == nil }

func (f file) makeFolder(dir string) error {
	return private.MkdirAll(filepath.Join(dir, f.folder))
}

func (f file) write(dir string, content []byte) error {
	if err := f.check(bytes.NewReader(content)); err != nil {
		return err
	}
	return private.WriteFile(f.in(dir), content)
}

// allPresent looks only at sizes, so that it is cheap enough for every recall.
func allPresent(dir string, files ...file) bool {
	for _, f := range files {
		if info, err := os.Stat(f.in(dir)); err != nil || info.Size() != f.size {
			return false
		}
	}
	return true
}
