package watch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// OpenStore takes the state file for this process alone, until lock is closed or the process ends.
func OpenStore(path string) (store *Store, lock io.Closer, err error) {
	fileLock := flock.New(path+".lock", flock.SetPermissions(0o600))
	store, err = openLocked(path, fileLock)
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("the state file %s %w", path, err), fileLock.Close())
	}
	return store, fileLock, nil
}

func openLocked(path string, lock *flock.Flock) (*Store, error) {
	unusable := func(err error) error {
		return fmt.Errorf("cannot be used (%w); give --state a path that this user can write", err)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("is not a regular file; give --state the path of a file")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, unusable(err)
	}
	isLocked, err := lock.TryLock()
	switch {
	case err != nil:
		return nil, unusable(err)
	case !isLocked:
		return nil, errors.New("is in use by another callme watch; stop that one, or give this one its own --state and other repositories")
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unusable(err)
	}
	store, err := NewStore(data, func(data []byte) error { return atomic.WriteFile(path, bytes.NewReader(data)) })
	if err != nil {
		return nil, err
	}
	// Writing it now shows any trouble at the start. Each write keeps the file's mode.
	if err := errors.Join(store.change(func() bool { return true }), os.Chmod(path, 0o600)); err != nil {
		return nil, unusable(err)
	}
	return store, nil
}
