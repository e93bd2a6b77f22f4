package cli

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"driftscope/internal/render/text"
)

// usualPermissions are those of a new file, before the umask.
const usualPermissions = 0o666

// writeFile writes a file whole or not at all.
func writeFile(path string, write func(io.Writer) error) error {
	if isStream(path) {
		return cannotWrite(path, appendTo(path, write))
	}
	return cannotWrite(path, replace(path, write, usualPermissions))
}

// contents writes these bytes.
func contents(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// checkWritable finds out, before a long run, whether writeFile would be allowed.
func checkWritable(path string) error {
	if isStream(path) {
		return nil
	}
	draft, _, err := draftFor(path, usualPermissions)
	if err == nil {
		err = errors.Join(draft.Close(), os.Remove(draft.Name()))
	}
	return cannotWrite(path, err)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// isStream reports whether path is a device, a pipe or an open descriptor, which cannot be replaced.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/dev/std")
}

func appendTo(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func replace(path string, write func(io.Writer) error, ifNew fs.FileMode) error {
	draft, target, err := draftFor(path, ifNew)
	if err != nil {
		return err
	}
	if err = errors.Join(write(draft), draft.Sync(), draft.Close()); err == nil {
		err = atomic.ReplaceFile(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error says more
	}
	return err
}

// draftFor creates a file beside the target, which is path with its links followed. The draft has
// the target's permissions, or else ifNew; os.CreateTemp's would hide it from the group.
func draftFor(path string, ifNew fs.FileMode) (draft *os.File, target string, err error) {
	target = followLinks(path)
	old, err := os.Stat(target)
	switch {
	case err == nil && old.IsDir(), strings.HasSuffix(filepath.ToSlash(path), "/"):
		return nil, "", errors.New("it names a folder")
	case err == nil:
		if err := appendTo(target, contents(nil)); err != nil { // renaming would get round a read-only file
			return nil, "", err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, "", err
	}
	dir, _ := filepath.Split(target)
	draft, err = os.OpenFile(dir+".driftscope-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, ifNew)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", fmt.Errorf("there is no folder %s", filepath.Dir(target))
	}
	if err == nil && old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return draft, target, err
}

// followLinks gives the file that writing to path would reach, whether it exists yet or not. It
// leaves a loop of links for the system to refuse.
func followLinks(path string) string {
	const mostLinks = 255
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target // Join would resolve ".." before the links in dir
		}
		path = target
	}
	return path
}

// cannotWrite names the user's path, in place of the draft's, in an error. It keeps nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// backupSuffix and a number follow the name of a file in that of its copy.
const backupSuffix = ".bak"

// backUp copies the file at path, which may have been edited by hand, unless it already holds what
// is to replace it. It returns the copy's name, or "" if there is nothing to lose.
func backUp(path string, replacement []byte) (backup string, err error) {
	if !isFile(path) || isStream(path) {
		return "", nil
	}
	info, errStat := os.Stat(path)
	old, errRead := os.ReadFile(path)
	err = cmp.Or(errStat, errRead)
	if err == nil && len(old) > 0 && !bytes.Equal(old, replacement) {
		backup = unusedName(path+backupSuffix, "")
		err = cannotWrite(backup, replace(backup, contents(old), info.Mode().Perm()))
	}
	if err != nil {
		return "", fmt.Errorf("%s is left as it was, since it cannot be backed up: %w", path, err)
	}
	return backup, nil
}

// writeWithBackup is writeFile for a scenario. It tells log where the file that it replaces has gone.
func writeWithBackup(log io.Writer, path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return cannotWrite(path, err)
	}
	backup, err := backUp(path, content.Bytes())
	if err != nil {
		return err
	}
	if backup != "" {
		fmt.Fprintln(log, text.Safe("The file that was "+path+" is now "+backup))
	}
	return writeFile(path, func(w io.Writer) error {
		_, err := content.WriteTo(w)
		return err
	})
}
