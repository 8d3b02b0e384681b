package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/web"
)

// watchEvery is how often an instructor's folders are looked at. Looking, unlike a
// notification, works on every file system and with every editor's way of saving.
const watchEvery = 500 * time.Millisecond

// watch returns what is built in and in the folders, and reloads it at each change until ctx ends.
func watch(ctx context.Context, folders []string, complaints io.Writer) (web.Library, <-chan web.Library) {
	load := func() web.Library {
		var targets []target
		for _, dir := range folders {
			targets = append(targets, findIn(dir, true)...)
		}
		lib := newLibrary(targets)
		for _, mistake := range lib.Mistakes {
			fmt.Fprintln(complaints, printable(mistake.Error()))
		}
		for _, sc := range slices.Concat(lib.Scenarios, lib.Tasks) {
			warn(complaints, sc.Warnings)
		}
		for _, l := range lib.Course.Lessons {
			warn(complaints, l.Warnings)
		}
		return lib.Library
	}
	loaded := fingerprint(folders)
	first := load()
	if len(folders) == 0 {
		return first, nil
	}
	reloads := make(chan web.Library)
	go func() {
		for ticks, seen := time.Tick(watchEvery), loaded; ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			// A change must hold for two looks, so that a file is not read half saved.
			before := seen
			if seen = fingerprint(folders); seen == loaded || seen != before {
				continue
			}
			loaded = seen
			select {
			case <-ctx.Done():
			case reloads <- load():
			}
		}
	}()
	return first, reloads
}

// fingerprint changes when a file that could be part of a course does.
func fingerprint(folders []string) string {
	var b strings.Builder
	for _, dir := range folders {
		walk(dir, true, func(file string, _ fs.DirEntry, _ error) {
			switch extension(file) {
			case ".md", ".yaml", ".yml", ".txt", ".go", ".py", ".js", ".out":
				if info, err := os.Stat(file); err == nil {
					fmt.Fprintln(&b, file, info.Size(), info.ModTime().UnixNano())
				}
			}
		})
	}
	return b.String()
}
