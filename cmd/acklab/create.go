package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

type newFile struct {
	name string
	text []byte
}

// createAll makes dir and the files in it. It overwrites nothing, and if it fails it
// removes what it has made.
func createAll(dir string, files []newFile) (err error) {
	var made []string
	defer func() {
		if err != nil {
			for _, name := range slices.Backward(made) {
				_ = os.Remove(name) // fails only for what was never made, or is no longer ours alone
			}
		}
	}()
	for _, file := range files {
		name := filepath.Join(dir, file.name)
		made = append(made, missingFolders(filepath.Dir(name))...)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return fmt.Errorf("cannot make the folder %s: %w", filepath.Dir(name), err)
		}
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s already exists, so nothing was written; move it away, or choose another place", name)
		} else if err != nil {
			return err
		}
		made = append(made, name)
		_, err = f.Write(file.text)
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// missingFolders lists those of dir and its parents that do not exist, outermost first.
func missingFolders(dir string) []string {
	dir = filepath.Clean(dir)
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}
