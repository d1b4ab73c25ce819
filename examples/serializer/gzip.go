package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/springsessiongo/spring-session-go/springsession"
)

const (
	// Shorter values are stored as they are. That takes in the members of Redis sets,
	// which must match Java's byte for byte, as two gzip libraries' output need not.
	compressFrom = 1024
	// maxSize stops a small stored value from unpacking into a huge one.
	maxSize = 16 << 20
)

// gzipMagic starts gzip data, and never a JDK stream or JSON.
var gzipMagic = []byte{0x1f, 0x8b}

var errTooLarge = errors.New("gzip serializer: the value is over 16 MiB")

// gzipSerializer compresses the long values of another serializer.
type gzipSerializer struct{ inner springsession.Serializer }

func (g gzipSerializer) Marshal(v any) ([]byte, error) {
	data, err := g.inner.Marshal(v)
	if err != nil {
		return nil, err
	}
	return compress(data)
}

func (g gzipSerializer) Unmarshal(data []byte, v any) error {
	data, err := decompress(data)
	if err != nil {
		return err
	}
	return g.inner.Unmarshal(data, v)
}

// Edit hands the old value on, so that its Java classes and other fields are kept.
func (g gzipSerializer) Edit(stored []byte, v any) ([]byte, error) {
	stored, err := decompress(stored)
	if err != nil {
		return nil, err
	}
	data, err := g.inner.Edit(stored, v)
	if err != nil {
		return nil, err
	}
	return compress(data)
}

func compress(data []byte) ([]byte, error) {
	if len(data) < compressFrom {
		return data, nil
	}
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, fmt.Errorf("gzip serializer: %w", err)
	}
	return out.Bytes(), nil
}

func decompress(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, gzipMagic) {
		return data, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, maxSize+1))
	}
	if err != nil {
		return nil, fmt.Errorf("gzip serializer: %w", err)
	}
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	return data, nil
}
