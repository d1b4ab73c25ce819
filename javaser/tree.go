package javaser

import "bytes"

func marshalTree(v any) ([]byte, error) {
	return nil, typeError("", v, "this type has no Java class")
}

func unmarshalTree(data []byte, v any) error {
	if s, ok := readScalar(data); ok {
		return typeError(kinds[s.kind].class, v, "the value does not fit")
	}
	if !bytes.HasPrefix(data, []byte(header)) {
		return ErrNotStream
	}
	return typeError("object", v, reasonKind)
}

func editTree(stored []byte, v any) ([]byte, error) {
	if len(stored) > 0 && !bytes.HasPrefix(stored, []byte(header)) {
		return nil, ErrNotStream
	}
	return nil, typeError("object", v, reasonKind)
}
