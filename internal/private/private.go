// Package private writes files that only their owner can read, so that no
// caller has to remember modes or the steps of a durable write.
package private

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/natefinch/atomic"
)

// The modes of everything that remnic creates.
const (
	FileMode fs.FileMode = 0o600
	DirMode  fs.FileMode = 0o700
)

// MkdirAll creates dir and its missing parents. Folders that exist keep their mode.
func MkdirAll(dir string) error { return os.MkdirAll(dir, DirMode) }

// Touch creates path if it is missing and makes it private either way.
func Touch(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, FileMode)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(FileMode), file.Close())
}

// WriteFile replaces path with data, durably and all at once. A symbolic link
// at path is followed, not replaced.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
		// The new file inherits the mode of the old one.
		if err := os.Chmod(path, FileMode); err != nil {
			return err
		}
	}
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
