package scope

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/files/project"
	"report/engine/internal/files/read"
	"report/engine/internal/lang/expr"
)

// Input is a data file as it was when it was read.
type Input struct {
	File project.File
	Rows int
	// Account says what was left out of it.
	Account []string
	// Checksum gives its SHA-256 in hexadecimal.
	Checksum func() (string, error)

	version fs.FileInfo
}

func (in *Input) unchanged() bool {
	info, err := in.File.Stat()
	return err == nil && project.SameVersion(in.version, info)
}

// mayRead reports whether a file is in this document's project, or was given to this build.
func (r *Resolver) mayRead(file project.File) bool {
	return file.Project == r.set.Project || slices.Contains(slices.Collect(maps.Values(r.data)), file)
}

// readShared reads a file once for all the reports that use it, whatever their steps.
func (r *Resolver) readShared(d *Definition, file project.File, options read.Options) *Result {
	r.Files = append(r.Files, file)
	// The key names the data set and not the file, so that a batch with a file
	// for each report keeps only the last few.
	key := fmt.Sprintf("read %s %v", d.Name.Value, options)
	return r.Remember(key, diag.Pos{File: file.Name()}, func(env expr.Env, result *Result) {
		info, err := file.Stat()
		result.Err = err
		if err != nil {
			return
		}
		input := &Input{File: file, version: info}
		input.Checksum = sync.OnceValues(func() (string, error) { return checksum(file) })
		if r.EarlyChecksums {
			go input.Checksum() //nolint:errcheck // whoever shows it asks again, and gets the same error
		}
		data, err := readFile(env.Context, file, options)
		result.Err = err
		if err == nil {
			input.Rows, input.Account = data.Rows(), data.Account
			origin := fmt.Sprint([]any{file.Name(), options.Sheet, options.Object, options.Skip, options.Header})
			result.Value, result.Input = data.WithOrigin(origin), input
		}
	})
}

func readFile(ctx context.Context, file project.File, options read.Options) (*frame.Frame, error) {
	return withFile(file, func(opened read.File) (*frame.Frame, error) { return read.Read(ctx, opened, options) })
}

// withFile keeps a file open while use reads it.
func withFile[T any](file project.File, use func(read.File) (T, error)) (none T, err error) {
	opened, size, err := file.Open()
	if err != nil {
		return none, err
	}
	defer opened.Close()
	content, ok := opened.(io.ReaderAt)
	if !ok {
		return none, fmt.Errorf("cannot read %s: the file system's files must have a ReadAt method", file.Name())
	}
	result, err := use(read.File{Name: file.Name(), Data: content, Size: size})
	if _, changed := file.Stat(); changed != nil { // while it was read
		return none, changed
	}
	return result, err
}

func checksum(file project.File) (string, error) {
	return withFile(file, func(opened read.File) (string, error) {
		hash := sha256.New()
		_, err := io.Copy(hash, io.NewSectionReader(opened.Data, 0, opened.Size))
		return hex.EncodeToString(hash.Sum(nil)), err
	})
}
