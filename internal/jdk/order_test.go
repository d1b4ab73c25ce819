package jdk

import (
	"strings"
	"testing"
)

func TestHashOfAgreesWithTheHashByUnits(t *testing.T) {
	const letters = "The quick brown fox"
	for n := range len(letters) {
		for _, odd := range []string{"", "é", "\xC0\x80", strings.Repeat("€", 2)} {
			if text := letters[:n] + odd + letters[:n%5]; hashOf(text) != hashOfUnits(text) {
				t.Errorf("%q: got %d, want %d", text, hashOf(text), hashOfUnits(text))
			}
		}
	}
	if got := hashOf("hello"); got != 99162322 {
		t.Errorf("got %d for hello, which is not what Java gives", got)
	}
}
