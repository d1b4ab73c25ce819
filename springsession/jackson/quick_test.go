package jackson

import (
	"bytes"
	"math"
	"reflect"
	"testing"
)

func TestQuickPathAgreesWithTheGeneralOne(t *testing.T) {
	for _, s := range []*Serializer{Generic2(nil), Security2(nil), Plain2(nil), UnsafeTyping3(nil), Security3(nil), Plain3(nil)} {
		for _, v := range []any{int64(0), int64(math.MinInt64), int64(1700000000000), int32(-1), int32(1800), "", "expires:<id>", "\n😀\xed\xa0\x80", "\xff"} {
			quick, ok := s.marshalQuickly(v)
			if general, err := s.Edit(nil, v); ok != (err == nil) || !bytes.Equal(quick, general) {
				t.Errorf("%#v: %s, but in general %s, %v", v, quick, general, err)
			}
		}
		taken := 0
		for _, data := range []string{
			"", "0", "01", "-1", "1800", "2147483648", "1700000000000", "9223372036854775808", "1.5", `"`, `""`, `"é"`, `"a"b"`, `"a\"`, "\"\xff\"",
		} {
			for _, typ := range []reflect.Type{reflect.TypeFor[int64](), reflect.TypeFor[int32](), reflect.TypeFor[string]()} {
				quick, general := reflect.New(typ), reflect.New(typ)
				if !unmarshalQuickly([]byte(data), quick.Interface()) {
					continue
				}
				taken++
				if err := s.unmarshal([]byte(data), general.Interface()); err != nil || !quick.Elem().Equal(general.Elem()) {
					t.Errorf("%s: %v, but in general %v, %v", data, quick.Elem(), general.Elem(), err)
				}
			}
		}
		if taken != 6 {
			t.Errorf("the quick path took %d cases", taken)
		}
	}
}
