package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession"
)

var serializer = gzipSerializer{inner: springsession.JDK{}}

func TestOnlyLongValuesAreCompressedInRedis(t *testing.T) {
	server := miniredis.RunT(t)
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr()})
	defer rdb.Close()
	var out strings.Builder
	if err := run(t.Context(), rdb, &out); err != nil || !strings.HasPrefix(out.String(), "15000 characters") {
		t.Fatalf("run printed %q, %v", out.String(), err)
	}

	key := server.Keys()[0]
	var timeout int32
	if err := javaser.Unmarshal([]byte(server.HGet(key, "maxInactiveInterval")), &timeout); err != nil || timeout != 1800 {
		t.Errorf("the timeout, as a plain JDK stream, is %d, %v", timeout, err)
	}
	r, err := gzip.NewReader(strings.NewReader(server.HGet(key, "sessionAttr:draft")))
	if err != nil {
		t.Fatal(err)
	}
	got, err := io.ReadAll(r)
	if want, _ := javaser.Marshal(strings.Repeat("Dear customer, ", 1000)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the draft unpacks to %d other bytes, %v", len(got), err)
	}
}

func TestEditKeepsTheJavaClass(t *testing.T) {
	long, _ := serializer.Marshal(int64(1))
	edited, err := serializer.Edit(long, 2)
	var got any
	if err := errors.Join(err, serializer.Unmarshal(edited, &got)); err != nil || got != int64(2) {
		t.Errorf("a Long edited with an int is %#v, %v", got, err)
	}

	packed, _ := serializer.Marshal(strings.Repeat("a", 5000))
	edited, err = serializer.Edit(packed, "short")
	if err := errors.Join(err, serializer.Unmarshal(edited, &got)); err != nil || got != "short" {
		t.Errorf("a compressed String edited is %#v, %v", got, err)
	}
	if _, err := serializer.Edit(packed, 2); err == nil {
		t.Error("a number replaced a compressed String")
	}
}

func TestBadDataIsAnError(t *testing.T) {
	var huge bytes.Buffer
	w, _ := gzip.NewWriterLevel(&huge, gzip.BestSpeed)
	_, _ = w.Write(make([]byte, maxSize+1))
	_ = w.Close()
	var text string
	if err := serializer.Unmarshal(huge.Bytes(), &text); !errors.Is(err, errTooLarge) {
		t.Errorf("a value over the limit gave %v", err)
	}
	if err := serializer.Unmarshal(huge.Bytes()[:50], &text); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a cut value gave %v", err)
	}
}
